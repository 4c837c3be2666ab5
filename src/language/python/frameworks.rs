//! Runs a course's pytest, unittest or doctest files on a Python submission.

use include_dir::{Dir, include_dir};

use super::Python;
use crate::base::fault::Result;
use crate::base::paths;
use crate::language::{Host, Language, ToolCommand};
use crate::model::{File, Program, TestProgram, TestSet};

static PACKAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/python/frameworks");
const LAUNCHER: &str = "__import__('fairmark_frameworks').main()\n";

/// `files` are the set's, with or without its hidden tests.
pub fn program(host: &Host, set: &TestSet, files: &[File]) -> Result<TestProgram> {
    let (framework, launcher) = (set.framework.name(), File::new(".fairmark/tests.py", LAUNCHER));
    let mut program = ToolCommand::new(Some(Python.tool()?), [&launcher.path]).program;
    program.readable.extend(host.program.readable.iter().cloned());
    // Importing pytest takes longer than most test files do, so a warm interpreter does it once.
    program.env.push(("FAIRMARK_PRELOAD".into(), format!("ast json unittest {framework}").into()));

    let main = &set.required[0];
    let mut request = vec![format!("framework {framework}"), format!("uses {}", top_module(main))];
    let mut placed = vec![launcher];
    for file in files {
        let role = if set.is_twin(file) { "twin" } else { "course" };
        let folder = if set.is_twin(file) { ".fairmark/twins/" } else { "" };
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

/// The first name in an import of this file: `shapes` for shapes.py and for shapes/circle.py.
pub fn top_module(path: &str) -> &str {
    path.split_once('/').map_or(paths::split(path).0, |(folder, _)| folder)
}
