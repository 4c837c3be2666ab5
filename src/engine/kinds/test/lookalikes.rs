//! Keeps out the files by which a submission could change how the course's tests run.

use bstr::ByteSlice;

use crate::base::paths;
use crate::language::python::frameworks::top_module;
use crate::language::{Java, Language};
use crate::model::{Exercise, File, Framework, TestSet};

/// Files that a framework, or `make`, would take its settings from.
const SETTINGS: &str = "conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml pyproject.toml \
    tox.ini setup.cfg entry_points.txt junit-platform.properties GNUmakefile";
const FRAMEWORK_MODULES: &str =
    "pytest _pytest pluggy unittest doctest gradescope_utils sitecustomize usercustomize";

/// The main file, and any that the exercise asks for by name, always stay.
pub fn without_lookalikes(files: &[File], exercise: &Exercise) -> Vec<File> {
    let is_kept = |(index, file): &(usize, &File)| {
        *index == 0
            || !exercise
                .test_sets()
                .any(|set| is_lookalike(file, set) || is_stray(file, files, set))
    };
    files.iter().enumerate().filter(is_kept).map(|(_, file)| file.clone()).collect()
}

/// A command such as `python3 -m pytest` would import a student's json.py in place of Python's. Our
/// own driver keeps the two apart, but for a command the module must go, unless the work uses it.
fn is_stray(file: &File, all: &[File], set: &TestSet) -> bool {
    let module = top_module(&file.path);
    let is_recorded = !set.list.tests.is_empty();
    let uses_it =
        |other: &File| top_module(&other.path) != module && other.bytes.contains_str(module);
    set.framework == Framework::Command
        && is_recorded
        && file.path.ends_with(".py")
        && !set.required.iter().any(|own| top_module(own) == module)
        && !set.list.uses.iter().any(|used| used == module)
        && !all.iter().any(uses_it)
}

fn is_lookalike(File { path, bytes, .. }: &File, set: &TestSet) -> bool {
    let name = paths::name(path);
    let is_in = |words: &str, word: &str| words.split(' ').any(|known| known == word);
    let holds_work = |folder: &str| set.required.iter().any(|own| top_module(own) == folder);
    let is_like = |test: &File| {
        let folder = test.path.split_once('/').map(|(folder, _)| folder);
        (name != "__init__.py" && name.eq_ignore_ascii_case(paths::name(&test.path)))
            || folder.is_some_and(|folder| folder == top_module(path) && !holds_work(folder))
    };
    // A student's own JUnit tests would not even compile without JUnit, which their build lacks.
    let is_own_test =
        set.framework == Framework::Junit && Java.owns(path) && bytes.contains_str("org.junit");
    !set.required.contains(path)
        && (is_in(SETTINGS, name)
            || is_in(FRAMEWORK_MODULES, top_module(path))
            || path.starts_with(".fairmark/")
            || path.ends_with(".pyc")
            || is_own_test
            || set.files.iter().any(is_like))
}
