//! A run that did not end as it should: a crash, a wrong status, a limit, or a wait for input.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::limit::{CHECK_FOR_END, exceeded};
use super::naming::sentence;
use super::source::pattern;
use super::traceback::Traceback;
use super::transcript::Transcript;
use crate::base::text::quote;
use crate::judge::Run;
use crate::model::{Channel, End, Judgement, Verdict};

const BAD_MEMORY: &str = "it used memory that is not its own";
pub const ON_ITS_OWN: &str = "Each case runs in a new folder, with only the files that the exercise \
    asks for. To let it reach another, use that file's full path and add --allow-read PATH.";

/// Whether an error's words are about a file or a module that is out of reach.
pub fn lacks_file(error: &[u8]) -> bool {
    ["No such file", "No module named", "Cannot find module", "Could not find", "Permission denied"]
        .iter()
        .any(|words| error.contains_str(words))
}

pub fn explain(run: &Run, transcript: &Transcript) -> Judgement {
    let mut judgement = match run.actual.end {
        End::Exceeded(limit) => exceeded(run, limit),
        End::WaitingForInput => Judgement::advised(
            Verdict::WaitingForInput,
            "Your program asked for more input after the last line; it should have ended here.",
            "Look for a loop that goes round once too often, or a read that is not needed.",
        ),
        End::Exit(status) => exited(run, status),
        End::Signal(signal) => crashed(run, signal),
    };
    if let Some(traceback) = Traceback::read(run) {
        if matches!(run.actual.end, End::Exit(_) | End::Signal(_)) {
            judgement = uncaught(&traceback);
        }
        judgement.evidence.details = traceback.lines(run);
        judgement.evidence.location = traceback.location();
    }
    if judgement.verdict == Verdict::Timeout
        && let Some(turn) = transcript.turn_before(Channel::Stdout, run.actual.stdout.len())
    {
        judgement.evidence.cause.clone_from(&judgement.message);
        judgement.message.pop();
        judgement.message += &format!("; its last input was {}.", quote(turn.typed));
    }
    judgement
}

fn uncaught(traceback: &Traceback) -> Judgement {
    let Traceback { name, text, .. } = traceback;
    let place = traceback.location().map_or_else(String::new, |at| format!(" on line {}", at.line));
    let error = match (name.as_str(), text.trim_end_matches('.')) {
        ("Assertion", text) => format!("the assertion {} failed", quote(text)),
        (_, "") => name.clone(),
        (_, text) => format!("{name}: {text}"),
    };
    let crashed = sentence(&format!("Your program crashed{place}: {error}"));
    match name.as_str() {
        "EOFError" | "NoSuchElementException"
            if name == "EOFError" || matches!(text.as_str(), "" | "No line found") =>
        {
            let asked = "Your program asked for more input after the last line";
            Judgement::advised(
                Verdict::Crash,
                format!("{asked}, and crashed{place} with {name}."),
                CHECK_FOR_END,
            )
        }
        _ if name == "RecursionError"
            || name == "StackOverflowError"
            || text.contains("call stack size") =>
        {
            Judgement::advised(
                Verdict::Crash,
                crashed,
                "A function kept calling itself. Check that every path reaches a case that stops.",
            )
        }
        _ if lacks_file(text.as_bytes()) => Judgement::advised(Verdict::Crash, crashed, ON_ITS_OWN),
        _ => Judgement::new(Verdict::Crash, crashed),
    }
}

fn exited(run: &Run, status: i32) -> Judgement {
    let wanted = if let End::Exit(wanted) = run.expected.end { wanted } else { 0 };
    let message = format!("Your program ended with exit status {status}, where {wanted} belongs");
    if wanted == 0 && has_void_main(run) {
        let mut judgement = Judgement::advised(
            Verdict::WrongStatus,
            message + "; its main is declared void.",
            "A void main leaves the status to chance. Write int main(void), and end it with return 0.",
        );
        judgement.evidence.cause = "void main".to_owned();
        return judgement;
    }
    let advice = match wanted {
        0 => "Status 0 means success. Check what main returns, and each call of exit.",
        _ => {
            "For this input the exit status reports a problem. Pass it to exit, or return it from main."
        }
    };
    Judgement::advised(Verdict::WrongStatus, message + ".", advice)
}

fn has_void_main(run: &Run) -> bool {
    static VOID_MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*void\s+main\s*\("));
    run.sources.iter().any(|file| file.path.ends_with(".c") && VOID_MAIN.is_match(&file.bytes))
}

fn crashed(run: &Run, signal: i32) -> Judgement {
    let said = |words: &[&str]| words.iter().any(|words| run.actual.stderr.contains_str(words));
    let bus_error = if cfg!(target_os = "linux") { 7 } else { 10 };
    let (what, advice) = match signal {
        _ if said(&["has overflowed its stack"]) => {
            ("a stack overflow: its calls went too deep".to_owned(), None)
        }
        11 => (
            format!("a segmentation fault: {BAD_MEMORY}"),
            Some(
                "Look for an index outside its array, a null pointer, a missing & in scanf, or endless recursion.",
            ),
        ),
        _ if signal == bus_error => (format!("a bus error: {BAD_MEMORY}"), None),
        8 => ("an arithmetic error, most often a whole number divided by zero".to_owned(), None),
        6 if said(&["stack smashing", "buffer overflow"]) => {
            ("an abort: it wrote past the end of an array".to_owned(), None)
        }
        6 if said(&["free()", "double free", "malloc", "corrupted", "munmap_chunk"]) => (
            "an abort: it freed memory wrongly, or wrote outside memory from malloc".to_owned(),
            None,
        ),
        6 => ("an abort (SIGABRT)".to_owned(), None),
        4 | 5 => (
            "an illegal instruction".to_owned(),
            Some("Look for a function that reaches its end without returning a value."),
        ),
        9 | 15 => {
            return Judgement::new(
                Verdict::Crash,
                format!("Your program was killed by signal {signal}."),
            );
        }
        13 => ("a broken pipe: it wrote to something that was closed".to_owned(), None),
        _ => (format!("signal {signal}"), None),
    };
    let mut judgement =
        Judgement::new(Verdict::Crash, format!("Your program crashed with {what}."));
    judgement.evidence.advice = advice.map(str::to_owned);
    judgement
}
