//! Joins the stdin and stdout of two jobs, through the threads that serve their pipes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, panic, thread};

use super::Portable;
use crate::model::{Counterpart, End, Job, Outcome};

/// One job's end of it.
pub struct Line {
    pub outgoing: Sender<Vec<u8>>,
    pub incoming: Receiver<Vec<u8>>,
}

impl Portable {
    pub fn run_joined(&self, job: &Job, other: &Counterpart) -> io::Result<[Outcome; 2]> {
        let ((to_other, from_own), (to_own, from_other)) = (mpsc::channel(), mpsc::channel());
        let is_refused = AtomicBool::new(false);
        let interact = || {
            let line = Line { outgoing: to_own, incoming: from_own };
            let said = self.run_on(&other.job, Some(line), &|| false);
            // If it saw the end of the output, the submission may be crashing, and is left to.
            let lets_it_end =
                |said: &Outcome| said.end == End::Exit(other.accepts) || said.read_past_end;
            is_refused.store(!said.as_ref().is_ok_and(lets_it_end), Ordering::Relaxed);
            said
        };
        thread::scope(|scope| {
            let interactor = thread::Builder::new().spawn_scoped(scope, interact)?;
            let line = Line { outgoing: to_other, incoming: from_other };
            let own = self.run_on(job, Some(line), &|| is_refused.load(Ordering::Relaxed));
            Ok([own?, interactor.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?])
        })
    }
}
