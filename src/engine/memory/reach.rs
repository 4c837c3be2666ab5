//! Whether a line that the compiler warns of can be the cause of a failure.
//!
//! It can only if it runs, and runs before the output has gone wrong. A build that exits on
//! reaching the line shows both.

use bstr::ByteSlice;

use super::tools::{CaseTrial, CheckingTools};
use crate::build::Subject;
use crate::judge::{Run, explain};
use crate::model::{End, Location};

/// No beginner's program is likely to exit with this by itself.
const REACHED: i32 = 97;
/// `exit` under another name, since the student's file may declare its own names as it likes.
const STOP: &str = match cfg!(target_os = "macos") {
    true => "void fairmark_stop(int) __asm__(\"_exit\");",
    false => "void fairmark_stop(int) __asm__(\"exit\");",
};

impl CheckingTools<'_> {
    /// It is false too if that cannot be found out, and the warning then stays a note.
    pub fn runs_in_time(&self, place: &Location, trial: CaseTrial) -> bool {
        let Some(actual) = self.stopping_at(place).and_then(|built| self.run(&built, trial, &[]))
        else {
            return false;
        };
        let CaseTrial { case, expected, .. } = trial;
        let run = Run { case, expected, actual: &actual, sources: &[] };
        let is_reached = case.runs(&actual).any(|(_, run)| run.end == End::Exit(REACHED));
        tracing::debug!(case = case.name, line = place.line, is_reached, "tried a warning's line");
        is_reached && !explain::has_gone_astray(&run)
    }

    fn stopping_at(&self, place: &Location) -> Option<Subject> {
        let index = self.subject.sources.iter().position(|file| file.path == place.file)?;
        let lines: Vec<_> = self.subject.sources[index].bytes.lines_with_terminator().collect();
        let (before, [line, after @ ..]) = lines.split_at_checked(place.line.checked_sub(1)?)?
        else {
            return None;
        };
        let stop = format!("fairmark_stop({REACHED})");
        // The compiler says which of these suits the line: a condition, a statement or a declaration.
        let attempts = [
            line.replacen("if (", format!("if ({stop}, "), 1),
            line.replacen("if(", format!("if({stop}, "), 1),
            [format!("if ({stop}, 0) {{}} else ").as_bytes(), line].concat(),
            [format!("{stop}; ").as_bytes(), line].concat(),
        ];
        attempts.iter().filter(|changed| changed != line).find_map(|changed| {
            let mut subject = self.subject.clone();
            subject.sources[index].bytes =
                [STOP.as_bytes(), b"\n", &before.concat(), changed, &after.concat()].concat();
            self.engine.builder().rebuild(&self.plan.exercise, &subject, &["-Wno-error"]).0
        })
    }
}
