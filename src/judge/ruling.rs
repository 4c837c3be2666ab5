//! What an interactor, or a Kattis output validator, has decided.

use bstr::ByteSlice;

use super::explain;
use crate::base::fault::{Fault, Result};
use crate::base::text::clip;
use crate::model::{End, Outcome, Runnable, Written};

const LONGEST_MESSAGE: usize = 500;

/// The file in which an interactor says why it rejects.
pub const REASON: &str = "reason.txt";
/// The folder in which a Kattis validator says anything.
pub const FEEDBACK: &str = "feedback";

/// The exit statuses with which the program accepts and rejects.
pub fn statuses(program: &Runnable) -> [i32; 2] {
    if let Runnable::Kattis { .. } = program { [42, 43] } else { [0, 1] }
}

/// The sentence with which it rejects, or `None` if it accepts. `role` is for errors.
pub fn rejection(program: &Runnable, said: &Outcome, role: &str) -> Result<Option<String>> {
    let text = |name: &str| match said.files.get(name)? {
        Written::Regular { bytes, .. } => Some(bytes.trim()).filter(|text| !text.is_empty()),
        Written::NotRegular => None,
    };
    let feedback = |name: &str| text(&format!("{FEEDBACK}/{name}"));
    let reason = match program {
        // The message for the judges is often a log, which ends with the reason.
        Runnable::Kattis { .. } => feedback("teammessage.txt")
            .and_then(|text| text.lines().next())
            .or_else(|| feedback("judgemessage.txt")?.lines().next_back())
            .or(Some(b"The validator rejected the output, and gave no reason.")),
        // Python also exits with 1 when it fails by accident.
        _ if explain::has_traceback(&said.stderr) => None,
        _ => text(REASON).and_then(|text| text.lines().next()),
    };
    let [accepts, rejects] = statuses(program).map(End::Exit);
    if said.end == accepts {
        return match ["score.txt", "score_multiplier.txt"].into_iter().find_map(feedback) {
            Some(_) => {
                Err(Fault::new(format!("the {role} gave a score, which Fairmark cannot use")))
            }
            None => Ok(None),
        };
    }
    let reason = reason.filter(|_| said.end == rejects).ok_or_else(|| {
        let last_words = said.stderr.trim().lines().next_back();
        let last_words = last_words.map(|line| format!(": {}", clip(line, LONGEST_MESSAGE)));
        let (end, last_words) = (said.end, last_words.unwrap_or_default());
        Fault::new(format!("the {role} {end} and gave no verdict{last_words}"))
    })?;
    Ok(Some(clip(reason.trim(), LONGEST_MESSAGE)))
}
