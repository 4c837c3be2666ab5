//! Learns whether a failure comes of output that was not flushed, by a run in which none is held
//! back.

use super::Engine;
use super::evaluate::Candidate;
use crate::base::text::quote;
use crate::build::Subject;
use crate::judge::{Run, flushing};
use crate::model::{Action, End, Judgement, Program, Verdict};
use crate::run::Tool;

impl Engine {
    pub(super) fn with_unflushed(
        &self,
        &Candidate { plan, subject, .. }: &Candidate,
        run: &Run,
        judgement: Judgement,
    ) -> Judgement {
        let Run { case, expected, actual, .. } = *run;
        let is_stuck = actual.end == End::WaitingForInput || actual.remarks.stall.is_some();
        let is_worth_a_run = match case.action {
            Action::Interact(_) => is_stuck,
            Action::Run if case.statistics().is_none() && !actual.is_of_script_runs() => {
                is_stuck
                    || judgement.verdict == Verdict::WrongOutput && may_be_buffering(run, subject)
            }
            _ => false,
        };
        let again = || {
            let mut subject = subject.clone();
            subject.program = unbuffered(&subject.program);
            self.run(&subject, case, Some(expected)).ok()
        };
        let Some(second) = is_worth_a_run.then(again).flatten() else { return judgement };
        let more = second.stdout.strip_prefix(&actual.stdout[..]).filter(|more| !more.is_empty());
        let mut later = self.judge(plan, subject, case, expected, &second);
        let is_cause = match case.action {
            Action::Interact(_) => more.is_some(),
            _ => later.verdict == Verdict::Pass && second.stdout != actual.stdout,
        };
        match more {
            _ if is_cause => flushing::unflushed(run, &second.stdout, judgement),
            Some(more) if is_stuck && later.verdict == judgement.verdict => {
                let advice = later.evidence.advice.map(|own| own + " ").unwrap_or_default();
                later.evidence.advice =
                    Some(format!("{advice}It also printed {}, and never flushed it.", quote(more)));
                later
            }
            _ => judgement,
        }
    }
}

/// It reaches Python, and a native program's C streams where `stdbuf` is installed.
fn unbuffered(program: &Program) -> Program {
    let mut program = Program { forkable_python: false, ..program.clone() };
    program.env.push(("PYTHONUNBUFFERED".into(), "1".into()));
    let is_own = program.name().is_relative() && program.launcher.is_empty();
    if let Some(tool) = is_own.then(|| Tool::find(&["stdbuf"])).flatten() {
        program.launcher = vec![tool.path.into(), "-o0".into()];
        program.readable.extend(tool.readable);
    }
    program
}

/// A buffer can delay text, lose it or repeat it. It cannot change it. An interpreter flushes as
/// it ends, so only a delay is worth starting one for.
fn may_be_buffering(Run { case, expected, actual, .. }: &Run, subject: &Subject) -> bool {
    let mut surplus = [0_isize; 256];
    for (text, sign) in [(&actual.stdout, 1), (&expected.stdout, -1)] {
        for &byte in text {
            surplus[usize::from(byte)] += sign;
        }
    }
    let (has_more, has_less) = (surplus.iter().any(|n| *n > 0), surplus.iter().any(|n| *n < 0));
    match subject.program.name().is_relative() {
        _ if case.compare.stdout.after_input > 0 => true,
        true => !(has_more && has_less),
        false => !has_more && !has_less,
    }
}
