//! Tells of failures while the other cases are still running.
//!
//! They go to stderr, so the report on stdout is the same however long the check takes.

use std::collections::HashSet;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use super::output::remark;
use crate::model::Judgement;
use crate::report::human;

/// A line in a log cannot be taken back, so it is written only if the report has not come by then.
const PATIENCE: Duration = Duration::from_millis(300);
const MOST_SHOWN: usize = 5;

/// Hears of a case's judgement, with the case's name.
pub type FailureListener<'a> = &'a (dyn Fn(&str, &Judgement) + Sync);

/// Runs `grade`, and shows the first failure of each cause that it tells of.
pub fn follow<T>(bar: &ProgressBar, columns: usize, grade: impl FnOnce(FailureListener) -> T) -> T {
    let (sender, found) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(|| announce(found, bar));
        grade(&move |name, judgement| {
            if judgement.verdict.is_failure() {
                let lines = human::in_brief(name, judgement, columns);
                let _ = sender.send((judgement.cause().to_owned(), lines));
            }
        })
    })
}

/// On a terminal the failures stand above the progress bar, and the report takes their place.
fn announce(found: Receiver<(String, String)>, bar: &ProgressBar) {
    let (mut causes, mut unsaid, mut due) = (HashSet::new(), String::new(), None::<Instant>);
    loop {
        let wait = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
        match found.recv_timeout(wait) {
            Ok((cause, lines)) if causes.len() < MOST_SHOWN && !causes.contains(&cause) => {
                causes.insert(cause);
                unsaid += &lines;
                match bar.is_hidden() {
                    true => due = due.or(Some(Instant::now() + PATIENCE)),
                    false => bar.set_message(anstream::adapter::strip_str(&unsaid).to_string()),
                }
            }
            Ok(_) => {}
            Err(RecvTimeoutError::Timeout) => {
                remark(std::mem::take(&mut unsaid).trim_end());
                due = None;
            }
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}
