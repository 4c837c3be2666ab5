//! From source files to a [`Subject`] that can be run. The compiler runs in the sandbox, once.

use bstr::ByteSlice;

use super::cache::Cache;
use super::driver::{self, Calls};
use super::language::Language;
use super::recipe::{Command, Recipe, executable_name};
use super::{java, named, names};
use crate::base::digest::Digest;
use crate::base::fault::{Fault, Result};
use crate::judge::explain;
use crate::model::{End, Exercise, File, Job, Judgement, Limit, Program, Verdict};
use crate::run::Runner;

/// Something ready to be run on cases.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub program: Program,
    /// The student's own files, the main one first. A command or a compiled program has none.
    pub sources: Vec<File>,
    pub language: Option<Language>,
    /// What the user called the main file, if it was built under another name.
    pub own_name: Option<String>,
    pub calls: Calls,
}

impl Subject {
    /// The same judgement, with the main file called what the user calls it.
    pub fn in_own_name(&self, judgement: Judgement) -> Judgement {
        let built_as = self.sources.first().map_or("", |main| &main.path);
        judgement.renamed(built_as, self.own_name.as_deref())
    }
}

/// A subject, or the one judgement that all its cases get.
pub type Built = std::result::Result<Subject, Box<Judgement>>;

pub struct Builder<'a> {
    pub runner: &'a Runner,
    pub cache: &'a Cache,
    /// What the user lets every build read.
    pub grants: &'a [std::path::PathBuf],
}

impl Builder<'_> {
    /// `Err` means that this machine cannot build it, whatever it holds.
    pub fn build(&self, exercise: &Exercise, mut sources: Vec<File>) -> Result<Built> {
        let Some(main) = sources.first_mut() else {
            return Err(Fault::new("there is no file to build"));
        };
        if named::is_binary(main) {
            let binary = File { executable: true, path: executable_name(exercise), ..main.clone() };
            let command = vec![format!("./{}", binary.path).into()];
            let files = with_support(vec![binary], exercise).into();
            return Ok(Ok(Subject {
                program: Program { command, files, ..Program::default() },
                ..Subject::default()
            }));
        }
        let name = name_to_build_under(main, exercise);
        let own_name = (name != main.path).then(|| std::mem::replace(&mut main.path, name));
        main.executable = main.bytes.starts_with(b"#!");
        let language = Language::of(&main.path);
        let mut files = with_support(sources.clone(), exercise);
        files.extend(driver::spare_main(exercise, language));
        let Recipe { build, run } = Recipe::new(exercise, &files)?;
        if let Some(build) = build {
            match self.compile(build, &files, &sources)? {
                Ok(products) => files = overlay(files, products),
                Err(failure) => {
                    return Ok(Err(Box::new(
                        failure.renamed(&sources[0].path, own_name.as_deref()),
                    )));
                }
            }
        }
        let program = Program { files: files.into(), ..run.program };
        if let Some(absent) = absent_executable(&program) {
            let message = format!("The build finished, but it did not make {absent}.");
            return Ok(Err(Box::new(Judgement::new(Verdict::NotBuilt, message))));
        }
        Ok(Ok(Subject { program, sources, language, own_name, calls: Calls::new(exercise) }))
    }

    /// The files that a build command makes, from the cache if it has them.
    pub fn compile(
        &self,
        command: Command,
        files: &[File],
        sources: &[File],
    ) -> Result<std::result::Result<Vec<File>, Judgement>> {
        let words = command.program.command.iter().map(|word| word.as_encoded_bytes());
        let contents = files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
        let key = Digest::default().part(&command.identity).parts(words).parts(contents).finish();
        if let Some(products) = self.cache.get(&key) {
            return Ok(Ok(products));
        }
        let mut program = Program { files: files.into(), ..command.program };
        program.readable.extend_from_slice(self.grants);
        let outcome = self.runner.run(&Job::build(&program))?;
        let over = match outcome.end {
            End::Exit(0) => {
                let products = outcome.into_files();
                // The key does not cover what a grant holds.
                if self.grants.is_empty() {
                    self.cache.put(&key, &products);
                }
                return Ok(Ok(products));
            }
            End::Exit(_) | End::Exceeded(Limit::Output) => {
                let said = [&outcome.stderr[..], &outcome.stdout].concat();
                return machine_fault(&said, sources)
                    .map_or_else(|| Ok(Err(explain::not_built(&said, sources))), Err);
            }
            End::Signal(_) => {
                return Err(Fault::new(format!("{} crashed", program.name().display())));
            }
            End::Exceeded(Limit::Time | Limit::Wall) | End::WaitingForInput => "time",
            End::Exceeded(Limit::Memory) => "memory",
            End::Exceeded(Limit::Processes) => "processes",
            End::Exceeded(Limit::Disk) => "disk space",
        };
        Ok(Err(Judgement::new(
            Verdict::NotBuilt,
            format!("The build was stopped: it used too much {over}."),
        )))
    }
}

/// A compiler that fails for want of its own parts or of the machine's resources has not judged
/// the source. Words that the source itself holds, as `#error` would print them, prove nothing.
fn machine_fault(said: &[u8], sources: &[File]) -> Option<Fault> {
    const SIGNS: [&str; 7] = [
        "No space left on device",
        "Resource temporarily unavailable",
        "cannot execute",
        "error while loading shared libraries",
        "internal compiler error",
        "linker `cc` not found",
        "Error occurred during initialization of VM",
    ];
    let is_quoted = |sign: &&str| sources.iter().any(|file| file.bytes.contains_str(sign));
    let is_sign =
        |line: &&[u8]| SIGNS.iter().any(|sign| line.contains_str(sign) && !is_quoted(sign));
    let line = crate::base::text::visible(said.lines().find(is_sign)?);
    Some(
        Fault::new(format!("the compiler could not do its work: {line}"))
            .help("run `fairmark doctor`"),
    )
}

/// A file of the exercise's own kind takes the exercise's name, which support files, a Makefile
/// and `sys.argv[0]` rely on.
fn name_to_build_under(main: &File, exercise: &Exercise) -> String {
    let (own, wanted) = (Language::of(&main.path), Language::of(&exercise.file));
    let same_extension =
        names::split(&main.path).1.eq_ignore_ascii_case(names::split(&exercise.file).1);
    let first_line = main.bytes.lines().next().filter(|line| line.starts_with(b"#!"));
    match first_line {
        _ if own == Some(Language::Java) && (own != wanted || exercise.build.is_none()) => {
            java::file_name(main).unwrap_or_else(|| main.path.clone())
        }
        _ if same_extension => exercise.file.clone(),
        Some(line)
            if own.is_none() && line.contains_str("python") && wanted == Some(Language::Python) =>
        {
            exercise.file.clone()
        }
        None if own.is_none() && !main.path.ends_with(".sh") => exercise.file.clone(),
        _ => main.path.clone(),
    }
}

fn with_support(files: Vec<File>, exercise: &Exercise) -> Vec<File> {
    overlay(files, exercise.support.clone())
}

/// Later files replace earlier ones of the same name, in place.
fn overlay(mut files: Vec<File>, later: Vec<File>) -> Vec<File> {
    for file in later {
        match files.iter_mut().find(|earlier| earlier.path == file.path) {
            Some(earlier) => *earlier = file,
            None => files.push(file),
        }
    }
    files
}

fn absent_executable(program: &Program) -> Option<&str> {
    let name = program.command.first()?.to_str()?.strip_prefix("./")?;
    let is_it = |file: &File| {
        file.path == name || file.path == format!("{name}{}", std::env::consts::EXE_SUFFIX)
    };
    (!program.files.iter().any(is_it)).then_some(name)
}
