//! Compiles C++ tests with a submission.
//!
//! Each file is compiled by itself, and is given only the files that it may include. So the cache
//! holds one reporter for a whole class, and one copy of the tests for all whose headers agree.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::installed::{self, Installed};
use super::sources::{
    OWN_RUNNER, defined_by, rename_mains, restore_macros_after, signposts, take_settings,
    within_reach,
};
use super::{Library, executable, outline};
use crate::base::fault::{Fault, Result};
use crate::base::paths;
use crate::base::text::visible;
use crate::framework::apart::{Built, Listing, fit};
use crate::framework::parts::Part;
use crate::framework::{Context, not_installed};
use crate::language::compiled::diagnostics::first_error;
use crate::language::{self, Prelude, ToolCommand, includes, is_strict_flag};
use crate::model::{BuildError, File, Program};

/// The flags of a checking build, which would have the library compiled again for each tool.
const FOR_CHECKING: [&str; 7] =
    ["-fsanitize", "-fno-sanitize", "-ftrivial", "-g", "-O", "-W", "-D_GLIBCXX_ASSERTIONS"];
const FOR_LINKING: [&str; 4] = ["-l", "-L", "-Wl,", "-static"];
/// With these lines in the objects, the linker says which test uses what is not defined.
const LINE_TABLES: [&str; 2] = ["-g1", "-gdwarf-4"];

type Made<T> = Result<Result<T, BuildError>>;

struct Builder<'a> {
    library: &'a Library,
    context: &'a Context<'a>,
    installed: Installed,
    /// It includes the library, before anything else in each file that uses it.
    prelude: File,
    /// The submission's and the support files, as they are compiled.
    work: Vec<File>,
}

pub fn build(library: &Library, context: &Context, parts: &[Part]) -> Result<Built> {
    let host = &context.host;
    let mut tests = context.files.to_vec();
    let settings = take_settings(library, &mut tests);
    let is_kept = |file: &&File| {
        !file.path.starts_with("fairmark-") && tests.iter().all(|test| test.path != file.path)
    };
    let mut work: Vec<_> = host.program.files.iter().filter(is_kept).cloned().collect();
    let data = work.iter().chain(&tests).filter(|file| !library.is_own(file));
    let data: Vec<_> =
        data.filter(|file| !file.executable || file.bytes.starts_with(b"#!")).cloned().collect();
    rename_mains(library, &mut work, false);
    let has_main = rename_mains(library, &mut tests, true);

    let edition = library.edition(&tests);
    let (installed, text) = match library.copy_among(tests.iter().chain(&work)) {
        Some(copy) => (Installed::default(), copy.bytes.clone()),
        None => {
            let absent =
                || not_installed(context.set, edition.title, &installed::how_to_install(edition));
            let installed = installed::find(edition).ok_or_else(absent)?;
            let text = format!("// {}\n#include <{}>\n", installed.stamp, edition.header);
            (installed, text.into_bytes())
        }
    };
    let prelude = File::new(Prelude::HEADER, [settings.as_bytes(), &text].concat());
    work.extend(signposts(library, &tests, &work));
    let builder = Builder { library, context, installed, prelude, work };
    let reporter = builder.reporter(&tests, has_main)?;
    let (linked, lost) = fit(context, "", &tests, parts, &|tests| builder.link(tests, &reporter))?;
    let Some(linked) = linked else {
        builder.check_linking(&tests, &reporter)?;
        return Ok(Built { lost, ..Built::default() });
    };
    let mut program = Program { files: [data, linked].concat().into(), ..host.program.clone() };
    program.readable.extend(builder.installed.readable);
    program.readable.extend(language::named("C++").tool()?.readable);
    let command = [format!("./{}", executable())].into_iter();
    let command = command.chain(library.listing.iter().map(|word| word.to_string())).collect();
    Ok(Built { program, listings: vec![Listing { file: String::new(), command }], lost })
}

impl Builder<'_> {
    /// It holds nothing of the submission, so a failure here is the machine's.
    fn reporter(&self, tests: &[File], has_main: bool) -> Result<File> {
        let has_runner = tests.iter().any(|file| self.has_own_runner(file));
        let switches = [(!has_main, "FAIRMARK_MAIN"), (!has_runner, "FAIRMARK_IMPLEMENT")];
        let switches = switches.iter().filter(|(is_on, _)| *is_on);
        let mut text: String = switches.map(|(_, name)| format!("#define {name}\n")).collect();
        text += self.library.reporter;
        let files = [
            File::new("fairmark-reporter.cpp", text),
            File::new("fairmark-records.hpp", include_str!("records.hpp")),
            self.prelude.clone(),
        ];
        self.object(&files, self.plain_flags())?.map_err(|error| self.unusable(tests, &error))
    }

    fn link(&self, tests: &[File], reporter: &File) -> Made<Vec<File>> {
        let all: Vec<_> = self.work.iter().chain(tests).cloned().collect();
        let units = ["C++", "C"].map(|name| includes::units(language::named(name), &all));
        let mut objects = Vec::new();
        for unit in units.into_iter().flatten() {
            // A file that only asked for a `main` has nothing left in it.
            let is_test = tests.iter().any(|test| test.path == unit.path);
            if is_test && self.is_empty(unit) {
                continue;
            }
            match self.unit(unit, &all, is_test)? {
                Ok(object) => objects.push(File { path: format!("{}.o", objects.len()), ..object }),
                Err(error) => return Ok(Err(error)),
            }
        }
        // Of two copies of a template the linker keeps the first, which may be a checked one.
        objects.push(reporter.clone());
        let mut flags: Vec<_> = objects.iter().map(|object| object.path.clone()).collect();
        flags.extend(self.flags(true).chain(self.installed.linking.iter().cloned()));
        // Every run gets a copy of the program, and only a checking tool reads its symbols.
        let is_checked =
            flags.iter().any(|flag| flag.starts_with("-g") || flag.starts_with("-fsanitize"));
        flags.extend((!is_checked && cfg!(target_os = "linux")).then(|| "-s".to_owned()));
        self.compile(language::named("C++").build(&[], &executable(), &flags)?, &objects)
    }

    /// A library that cannot be linked even with no tests is no fault of the submission's.
    fn check_linking(&self, tests: &[File], reporter: &File) -> Result<()> {
        if self.installed.linking.iter().all(|flag| !flag.starts_with("-l")) {
            return Ok(());
        }
        let cpp = language::named("C++");
        let files: Vec<_> = cpp.spare_main().into_iter().chain([reporter.clone()]).collect();
        let flags = [&[reporter.path.clone()][..], &self.plain_flags(), &self.installed.linking];
        let linked = self.compile(cpp.build(&files, &executable(), &flags.concat())?, &files)?;
        linked.map(drop).map_err(|error| self.unusable(tests, &error))
    }

    fn unusable(&self, tests: &[File], error: &BuildError) -> Fault {
        let said =
            if let BuildError::Refused(said) = error { &said[..] } else { b"it took too long" };
        let (title, said) = (self.library.edition(tests).title, first_error(&said.to_str_lossy()));
        Fault::new(format!("{title} cannot be built here: {}", visible(said)))
            .help("see whether it was installed for this compiler, and for the `-std` in `flags`")
    }

    fn unit(&self, unit: &File, all: &[File], is_test: bool) -> Made<File> {
        let mut files = within_reach(unit, all);
        if self.library.is_own(unit) || self.has_own_runner(unit) {
            let mut flags = self.plain_flags();
            flags.extend(search_path(&files));
            return self.object(&files, flags);
        }
        let is_c = language::named("C").owns(&unit.path);
        let mut flags: Vec<_> =
            LINE_TABLES.iter().filter(|_| is_test).map(|it| it.to_string()).collect();
        flags.extend(self.flags(!is_c).filter(|flag| !starts_with_any(flag, &FOR_LINKING)));
        flags.extend(search_path(&files));
        if is_test
            && !is_c
            && self
                .library
                .signs
                .iter()
                .any(|sign| files.iter().any(|it| it.bytes.contains_str(sign)))
        {
            let sources = self.context.host.sources;
            for file in files.iter_mut().filter(|it| sources.iter().any(|own| own.path == it.path))
            {
                restore_macros_after(file);
            }
            flags.extend(["-include", Prelude::HEADER].map(String::from));
            files.push(self.prelude.clone());
        }
        self.object(&files, flags)
    }

    /// Compiles the first of the files.
    fn object(&self, files: &[File], mut flags: Vec<String>) -> Made<File> {
        const OBJECT: &str = "fairmark-object.o";
        flags.extend(self.installed.compiling.iter().cloned().chain(["-c".to_owned()]));
        let language = language::of(&files[0].path).unwrap_or(language::named("C++"));
        let made = self.compile(language.build(&files[..1], OBJECT, &flags)?, files)?;
        let object = |made: Vec<File>| made.into_iter().find(|file| file.path == OBJECT);
        Ok(made.and_then(|made| object(made).ok_or(BuildError::NoExecutable(OBJECT.into()))))
    }

    fn compile(&self, mut command: ToolCommand, files: &[File]) -> Made<Vec<File>> {
        command.program.readable.extend_from_slice(&self.installed.readable);
        (self.context.host.compile)(command, files)
    }

    /// The suite's, but for a standard of the other language. The work has kept to the strict ones.
    fn flags(&self, is_cpp: bool) -> impl Iterator<Item = String> {
        let fits =
            move |flag: &&String| !flag.starts_with("-std=") || flag.contains("++") == is_cpp;
        self.context.host.flags.iter().filter(fits).filter(|flag| !is_strict_flag(flag)).cloned()
    }

    fn plain_flags(&self) -> Vec<String> {
        let is_plain = |flag: &String| {
            !starts_with_any(flag, &FOR_CHECKING) && !starts_with_any(flag, &FOR_LINKING)
        };
        self.flags(true).filter(is_plain).collect()
    }

    fn has_own_runner(&self, file: &File) -> bool {
        !self.library.is_own(file)
            && file.bytes.lines().any(|line| defined_by(line) == Some(OWN_RUNNER))
    }

    fn is_empty(&self, unit: &File) -> bool {
        let includes_more = |line: &[u8]| {
            line.contains_str("include")
                && !self.library.signs.iter().any(|sign| line.contains_str(sign))
        };
        !self.library.is_own(unit)
            && !self.has_own_runner(unit)
            && !unit.bytes.lines().any(includes_more)
            && outline::parts(unit).is_empty()
    }
}

/// A course's own build would have told the compiler where the headers are.
fn search_path(files: &[File]) -> impl Iterator<Item = String> {
    let folders = files.iter().skip(1).map(|file| paths::folder(&file.path));
    let folders: BTreeSet<_> = folders.chain([""]).collect();
    folders.into_iter().map(|folder| format!("-iquote./{folder}"))
}

fn starts_with_any(flag: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| flag.starts_with(start))
}
