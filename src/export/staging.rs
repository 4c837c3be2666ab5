//! Lays out one case as files and commands, so that it can be run outside the sandbox.

use crate::base::fault::{Fault, Result};
use crate::build::{Subject, overlay};
use crate::engine::Engine;
use crate::language::Language;
use crate::language::debugging::{DEBUGGING, Debuggee, Session};
use crate::model::{Case, Exercise, File, Program, protocol};
use crate::run::STEADY_VARIABLES;

/// All that one case needs, in a debugging build.
pub struct StagedCase {
    pub files: Vec<File>,
    /// The one of those that holds the standard input.
    pub input: String,
    /// Runs the case with no debugger.
    pub command: Vec<String>,
    pub env: Vec<(String, String)>,
    /// The file in which that command leaves a call's result.
    pub answer: Option<&'static str>,
    /// There is none for a language, or a suite's own `run`, that no debugger takes.
    pub session: Option<Session>,
}

impl StagedCase {
    /// `debugger` is the one that the user asked for. Builds are confined, and nothing else is run.
    pub fn new(
        engine: &Engine,
        exercise: &Exercise,
        subject: &Subject,
        case: &Case,
        debugger: Option<&str>,
    ) -> Result<Self> {
        let debugging = subject.source_language().and_then(Language::debugging);
        let flags = debugging.map_or(&[][..], |own| own.flags());
        let rebuilt = (!flags.is_empty()).then(|| {
            let (rebuilt, _) = engine.builder().rebuild(exercise, subject, flags);
            let flags = flags.join(" ");
            rebuilt.ok_or_else(|| Fault::new(format!("the program does not build with {flags}")))
        });
        let rebuilt = rebuilt.transpose()?;
        let subject = rebuilt.as_ref().unwrap_or(subject);
        let cannot_start = || {
            Fault::new(format!("`{}` cannot be started on this program", case.name))
                .help("mend what `fairmark check` says of it first")
        };
        let case = &*engine.with_given(subject, case, false)?.map_err(|_| cannot_start())?;
        let mut files = case.input.files.clone();
        let mut program = subject.program.clone();
        if case.call().is_some() || case.repl().is_some() {
            program = engine.builder().driver(subject, case)?.map_err(|_| cannot_start())?;
            program.env.push((DEBUGGING.to_owned(), "1".into()));
            files.push(File::new(protocol::REQUEST, subject.request(case, true)));
        }
        let files = overlay(program.files.to_vec(), files);
        let input = free_name("stdin.txt", &files);
        let program = Program { files: files.as_slice().into(), ..program };
        let compile = |command, files: &[_]| engine.builder().compile(command, files);
        let sources = &subject.sources;
        let debuggee = Debuggee {
            case,
            program: &program,
            sources,
            input: &input,
            debugger,
            compile: &compile,
        };
        let session = debugging.map(|own| own.session(&debuggee)).transpose()?.flatten();
        let plain = session.as_ref().and_then(|session| session.plain_command.clone());
        let mut added = session.as_ref().map_or_else(Vec::new, |session| session.files.clone());
        added.push(File::new(&input, case.input.stdin.bytes()));
        let steady =
            STEADY_VARIABLES.iter().map(|(name, value)| (name.to_string(), value.to_string()));
        let own =
            program.env.iter().map(|(name, value)| (name.clone(), value.display().to_string()));
        Ok(Self {
            files: overlay(files, added),
            env: steady.chain(own).chain(case.input.env.iter().cloned()).collect(),
            answer: (case.call().is_some() && plain.is_none()).then_some(protocol::ANSWER),
            command: plain.unwrap_or_else(|| [debuggee.words(), case.input.args.clone()].concat()),
            session,
            input,
        })
    }
}

/// That name, or a longer one if the student or the case has such a file.
pub fn free_name(name: &str, files: &[File]) -> String {
    let is_taken = files.iter().any(|file| file.path.eq_ignore_ascii_case(name));
    if is_taken { free_name(&format!("fairmark-{name}"), files) } else { name.to_owned() }
}
