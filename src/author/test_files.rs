//! The `[[tests]]` table for test files that a course already has.

use std::path::{Path, PathBuf};

use toml_edit::{Array, DocumentMut, value};

use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::framework::{self, Profile};
use crate::model::File;

/// How test files give their own points.
const WEIGHTS: [&str; 6] =
    ["@weight", "[weight=", "@partial_credit", "mark.weight", "@Graded", "@Weight"];

const MANIFESTS: [&str; 2] = ["Cargo.toml", "package.json"];

pub struct TestFiles {
    pub paths: Vec<PathBuf>,
    framework: &'static str,
    has_weights: bool,
}

impl TestFiles {
    /// Tells the framework from the files' contents.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let file = |path: &PathBuf| Ok(File::new(path.to_string_lossy(), disk::read(path)?));
        let files = paths.iter().map(file).collect::<Result<Vec<_>>>()?;
        let Some(framework) = framework::ALL.iter().find(|it| it.recognises(&files)) else {
            let known = framework::ALL.iter().map(|framework| framework.profile());
            let names: Vec<_> = known.filter(|it| !it.takes_command).map(|it| it.name).collect();
            let (path, names) = (paths[0].display(), names.join(", "));
            return Err(Fault::new(format!("{path} has no tests for any of {names}")).help(
                "for another framework, leave out --tests and see docs/writing/unit-tests.md",
            ));
        };
        let Profile { name, finds, .. } = framework.profile();
        let mut all = paths.to_vec();
        for path in paths {
            // A package's manifest lies above its tests. It still counts when it is put beside them.
            let above = path.parent();
            let nearest = |name: &&str| match path.with_file_name(name) {
                beside if beside.is_file() || !MANIFESTS.contains(name) => beside,
                beside => above.map_or(beside, |folder| folder.with_file_name(name)),
            };
            for beside in finds.iter().map(nearest) {
                all.extend((beside.is_file() && !all.contains(&beside)).then_some(beside));
            }
        }
        let has_weights = files.iter().any(|file| {
            let text = disk::decode(&file.bytes);
            WEIGHTS.iter().any(|sign| text.contains(sign))
        });
        Ok(Self { paths: all, framework: name, has_weights })
    }

    /// `place` gives the path that a file has in the suite.
    pub fn table(&self, mut place: impl FnMut(&Path) -> Result<String>) -> Result<String> {
        let mut keys = DocumentMut::new();
        keys["framework"] = value(self.framework);
        keys["files"] =
            value(self.paths.iter().map(|path| place(path)).collect::<Result<Array>>()?);
        let points = match self.has_weights {
            true => "# points = 10  # would scale the tests' own weights to this total",
            false => "points = 10  # shared equally among the tests",
        };
        Ok(format!(
            "\n[[tests]]\n{keys}{points}\n# hidden = true  # keeps all of them from students\n"
        ))
    }
}
