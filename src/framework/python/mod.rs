//! What pytest, unittest and doctest share: one driver, which is the Python package in this folder.

use std::collections::BTreeSet;

use include_dir::{Dir, include_dir};

use super::driver::Driver;
use super::{Context, Example, Framework, Profile, Reports, Requirement, Survey};
use crate::base::fault::Result;
use crate::base::{disk, paths};
use crate::language::{self, ToolCommand};
use crate::model::{File, Job, Limits, Program, TestProgram, TestSet};
use crate::run::Runner;

const LANGUAGE: &str = "Python";
static PACKAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/framework/python/package");
const LAUNCHER: &str = "__import__('fairmark_frameworks').main()\n";
/// Prints those of its arguments that can be imported.
const FIND_MODULES: &str =
    "import sys, importlib.util as u; print(*filter(u.find_spec, sys.argv[1:]))";

/// Files that pytest would take its settings from.
const SETTINGS: &str = "conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml pyproject.toml \
    tox.ini setup.cfg entry_points.txt";
const FRAMEWORK_MODULES: &str =
    "pytest _pytest pluggy unittest doctest gradescope_utils sitecustomize usercustomize";

/// A framework that the package has a module `with_NAME.py` for.
pub trait PythonFramework: Sync {
    fn profile(&self) -> Profile;

    /// `text` is that of all the files.
    fn recognises(&self, has_python: bool, text: &str) -> bool;

    /// A test that `one.one()` returns 1.
    fn example_test(&self) -> &'static str;

    /// The modules that `doctor` looks for even with no suite, each with its package.
    fn usual_libraries(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    /// Whether a file that is not Python holds tests.
    fn has_tests_in_text(&self, _file: &File) -> bool {
        false
    }

    /// Whether a file is the course's copy of a submitted module, which is read and never run.
    fn is_copy(&self, _file: &File, _set: &TestSet) -> bool {
        false
    }
}

impl<T: PythonFramework> Framework for T {
    fn profile(&self) -> Profile {
        Profile { languages: &[LANGUAGE], ..PythonFramework::profile(self) }
    }

    fn recognises(&self, files: &[File]) -> bool {
        let texts: Vec<_> = files.iter().map(|file| disk::decode(&file.bytes)).collect();
        let has_python = files.iter().any(|file| language::named(LANGUAGE).owns(&file.path));
        PythonFramework::recognises(self, has_python, &texts.join("\n"))
    }

    fn survey(&self, context: &Context) -> Result<Survey> {
        Driver { context, program: &self.prepare(context)?, how_to_install }.survey()
    }

    fn prepare(&self, &Context { set, files, ref host, .. }: &Context) -> Result<TestProgram> {
        let (framework, launcher) = (set.framework, File::new(".fairmark/tests.py", LAUNCHER));
        let mut program =
            ToolCommand::new(Some(language::named(LANGUAGE).tool()?), [&launcher.path]).program;
        program.readable.extend(host.program.readable.iter().cloned());
        program.env.extend_from_slice(&host.program.env);
        // Importing pytest takes longer than most test files do, so a warm interpreter does it once.
        let preload = format!("ast json unittest {framework}");
        program.env.push(("FAIRMARK_PRELOAD".into(), preload.into()));

        let main = top_module(&set.required[0]);
        let mut request = vec![format!("framework {framework}"), format!("uses {main}")];
        let mut placed = vec![launcher];
        for file in files {
            let (role, folder) = if self.is_copy(file, set) {
                ("copy", ".fairmark/copies/")
            } else {
                ("course", "")
            };
            request.extend([format!("file {}", file.path), format!("{role} {}", file.path)]);
            placed.push(File { path: format!("{folder}{}", file.path), ..file.clone() });
        }
        for file in host.program.files.iter() {
            if placed.iter().all(|other| other.path != file.path) {
                let role = if set.support.contains(&file.path) { "course" } else { "source" };
                request.push(format!("{role} {}", file.path));
                placed.push(file.clone());
            }
        }
        placed.extend(PACKAGE.files().map(|module| {
            let path = format!(".fairmark/fairmark_frameworks/{}", module.path().display());
            File::new(path, module.contents())
        }));
        let program = Program { files: placed.into(), forkable_python: true, ..program };
        Ok(TestProgram { program, request, events: Vec::new() })
    }

    fn run(&self, context: &Context, program: &TestProgram, waiting: &[usize]) -> Result<Reports> {
        Driver { context, program, how_to_install }.run(waiting)
    }

    fn requirements(&self, runner: &Runner, sets: &[&TestSet]) -> Vec<Requirement> {
        let needs = sets.iter().flat_map(|set| &set.list.needs);
        let needs = needs.map(|library| (&*library.module, &*library.package));
        let libraries: BTreeSet<_> = needs.chain(self.usual_libraries().iter().copied()).collect();
        if libraries.is_empty() {
            return Vec::new();
        }
        // The question is asked in the sandbox, which may not see all that the user's shell does.
        let importable = language::named(LANGUAGE).tool().and_then(|python| {
            let modules = libraries.iter().map(|(module, _)| module);
            let ask = ToolCommand::new(Some(python), ["-c", FIND_MODULES]).args(modules);
            runner.run(&Job::new(&ask.program, Limits::TOOL))
        });
        let importable = importable.map(|outcome| outcome.stdout).unwrap_or_default();
        let requirement = |(module, package): (&str, &str)| Requirement {
            name: package.to_owned(),
            found: importable.split(u8::is_ascii_whitespace).any(|name| name == module.as_bytes()),
            install: how_to_install(package),
        };
        libraries.into_iter().map(requirement).collect()
    }

    fn installer(&self, set: &TestSet) -> Option<String> {
        // Students' own tests have no recorded list to say what they need.
        let usual = self.usual_libraries().iter().filter(|_| set.list.tests.is_empty());
        let needed = set.list.needs.iter().map(|library| &*library.package);
        let packages = needed.chain(usual.map(|(_, package)| *package));
        let packages = shlex::try_join(packages).ok().filter(|words| !words.is_empty())?;
        Some(pip_install(&packages))
    }

    fn example(&self, set: &TestSet) -> Option<Example> {
        let imports: String =
            set.list.needs.iter().map(|library| format!("import {}\n", library.module)).collect();
        let test = format!("import one\n{imports}{}", self.example_test());
        let solution = File::new("one.py", "def one():\n    return 1\n");
        Some(Example { solution, tests: vec![File::new("test_one.py", test)] })
    }

    fn is_source(&self, file: &File) -> bool {
        language::of(&file.path).is_some() || self.has_tests_in_text(file)
    }

    fn keeps_out(&self, file: &File, _all: &[File], _set: &TestSet) -> bool {
        changes_the_framework(&file.path)
    }

    /// A copy may also be the starter, which must stay whole.
    fn exported_path(&self, file: &File, set: &TestSet, exercise: &str) -> String {
        match self.is_copy(file, set) {
            true => format!("doctests/{exercise}/{}", paths::name(&file.path)),
            false => file.path.clone(),
        }
    }
}

pub fn pip_install(packages: &str) -> String {
    format!("python3 -m pip install {packages}")
}

fn how_to_install(package: &str) -> String {
    format!("run `{}`", pip_install(package))
}

/// Whether a framework would read this file for its settings, or import it as a part of itself.
pub fn changes_the_framework(path: &str) -> bool {
    let is_in = |words: &str, word: &str| words.split(' ').any(|known| known == word);
    is_in(SETTINGS, paths::name(path))
        || is_in(FRAMEWORK_MODULES, top_module(path))
        || path.ends_with(".pyc")
}

/// The first name in an import of this file: `shapes` for shapes.py and for shapes/circle.py.
pub fn top_module(path: &str) -> &str {
    path.split_once('/').map_or(paths::split(path).0, |(folder, _)| folder)
}
