//! A copy of part of a suite that can grade by itself, and holds no solution.
//!
//! Only what the remaining cases name is copied, and each case file is written afresh, since a
//! comment may speak of a hidden case.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use toml::{Table, Value};

use super::{groups, student_tests, unit_tests};
use crate::base::diagnose::parse_toml;
use crate::base::fault::{Context, Fault, Result};
use crate::model::{Action, Exercise, File, Runnable};
use crate::snapshot;
use crate::suite::Suite;

/// Keys that lead to a solution.
const AUTHORS_KEYS: [&str; 2] = ["reference", "sample"];

/// Keys whose values are paths in the suite.
const PATH_KEYS: [&str; 9] = [
    "statement",
    "starter",
    "support",
    "libraries",
    "checker",
    "interactor",
    "stdin_file",
    "expected_file",
    "files",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Cases {
    Public,
    All,
}

pub fn suite(suite: &Suite, exercises: &[Exercise], cases: Cases) -> Result<Vec<File>> {
    let mut copy = Copy { suite, files: BTreeMap::new() };
    for exercise in exercises {
        match cases {
            Cases::Public => {
                copy.exercise(&student_tests::hide_unshared(exercise.clone()).public(), cases)?
            }
            Cases::All => copy.exercise(exercise, cases)?,
        }
    }
    if cases == Cases::Public {
        copy.refuse_solutions(exercises)?;
    }
    Ok(copy.files.into_values().collect())
}

struct Copy<'a> {
    suite: &'a Suite,
    files: BTreeMap<String, File>,
}

impl Copy<'_> {
    fn exercise(&mut self, exercise: &Exercise, cases: Cases) -> Result<()> {
        let path = format!("cases/{}.toml", exercise.id);
        let mut table: Table = parse_toml(&path, &self.suite.case_file(&exercise.id)?)?;
        table.retain(|key, _| !AUTHORS_KEYS.contains(&key));
        self.write_out_folders(&mut table)?;
        if cases == Cases::Public {
            groups::keep_public(&mut table, exercise);
            drop_hidden(&mut table, exercise);
        }
        // Rules let students fuzz against a sample executable. A program might hold a solution.
        let lost_checker = exercise.blank_case.checker().is_some()
            && !table.contains_key("checker")
            || exercise.blank_case.interactor().is_some() && !table.contains_key("interactor");
        table.retain(|key, value| {
            key != "generator" || !(lost_checker || value.get("program").is_some())
        });
        self.named_files(&mut table)?;
        for path in student_tests::solutions(&mut table, exercise) {
            *path = self.file(path)?;
        }
        for case in exercise.recorded_cases() {
            // A stale snapshot is better found now than by a student.
            self.suite.expected(&exercise.id, case)?;
            if cases == Cases::All || !matches!(case.action, Action::ListTests(_)) {
                self.file(&snapshot::path(&exercise.id, &case.name))?;
            }
        }
        if !self.suite.recorded_with(&exercise.id)?.is_empty() {
            self.file(&snapshot::versions_path(&exercise.id))?;
        }
        let bounds = self.suite.array_bounds_file(exercise)?;
        self.files.extend(bounds.map(|file| (file.path.clone(), file)));
        let tests = match cases {
            Cases::Public => unit_tests::public_part(exercise, &mut table)?,
            Cases::All => exercise.test_sets().flat_map(|set| set.files.clone()).collect(),
        };
        self.files.extend(tests.into_iter().map(|file| (file.path.clone(), file)));
        let text = toml::to_string(&table).context(|| format!("cannot rewrite {path}"))?;
        self.files.insert(path.clone(), File::new(path, text));
        Ok(())
    }

    /// The copy lists a folder's cases one by one, so no file that is added to it becomes a case.
    fn write_out_folders(&self, table: &mut Table) -> Result<()> {
        let Some(Value::Array(folders)) = table.remove("folder") else { return Ok(()) };
        for folder in folders {
            if let (Value::Table(keys), Value::Array(cases)) =
                (folder, table.entry("case").or_insert(Value::Array(Vec::new())))
            {
                cases.extend(self.suite.cases_of_folder(keys)?.into_iter().map(Value::Table));
            }
        }
        Ok(())
    }

    /// Copies the files that an exercise's table names, and those of its cases.
    fn named_files(&mut self, table: &mut Table) -> Result<()> {
        for (key, value) in table.iter_mut() {
            if key == "case" {
                let cases = value.as_array_mut().into_iter().flatten();
                cases
                    .filter_map(Value::as_table_mut)
                    .try_for_each(|case| self.named_files(case))?;
            } else if let ("checker" | "interactor", Some(command)) =
                (key.as_str(), value.get_mut("command"))
            {
                for word in paths(key, command) {
                    if Path::new(word).is_relative() && self.suite.read(word).is_ok() {
                        *word = self.file(word)?;
                    }
                }
            } else if PATH_KEYS.contains(&key.as_str()) {
                for path in paths(key, value) {
                    *path = self.file(path)?;
                }
            }
        }
        Ok(())
    }

    /// Returns its path in the copy, which differs for a file or folder from outside the suite.
    fn file(&mut self, path: &str) -> Result<String> {
        let inside = |part| match part {
            Component::Normal(name) => Some(name.to_string_lossy()),
            Component::CurDir => None,
            _ => Some("outside".into()),
        };
        let moved = Path::new(path).components().filter_map(inside).collect::<Vec<_>>().join("/");
        for file in self.suite.files(path.trim_end_matches('/'))? {
            let path = format!("{moved}{}", &file.path[path.trim_end_matches('/').len()..]);
            self.files.insert(path.clone(), File { path, ..file });
        }
        Ok(moved)
    }

    fn refuse_solutions(&self, exercises: &[Exercise]) -> Result<()> {
        let tables = exercises.iter().flat_map(|exercise| &exercise.student_tests);
        let shared = tables.filter(|tests| tests.share).flat_map(|tests| &tests.right);
        let shared: Vec<_> = shared.filter_map(|file| self.suite.read(&file.path).ok()).collect();
        for exercise in exercises {
            let right = exercise.samples.iter().filter(|sample| sample.is_right());
            let reference = exercise.reference.iter().flat_map(Runnable::words);
            let tested =
                exercise.student_tests.iter().flat_map(|tests| &tests.right).map(|file| &file.path);
            for path in reference.chain(right.map(|sample| &sample.path)).chain(tested) {
                let solution = self.suite.read(path).ok().filter(|it| !shared.contains(it));
                let Some(solution) = solution else { continue };
                if let Some(file) = self.files.values().find(|file| file.bytes == solution) {
                    let id = &exercise.id;
                    return Err(Fault::new(format!(
                        "{} would be handed out, and it is a solution of `{id}`",
                        file.path
                    ))
                    .help("take it out of `starter`, `support` or `checker`"));
                }
            }
        }
        Ok(())
    }
}

/// `public` is the exercise without its hidden cases.
fn drop_hidden(table: &mut Table, public: &Exercise) {
    if let Some(Value::Array(cases)) = table.get_mut("case") {
        cases.retain(|case| case.get("hidden") != Some(&Value::Boolean(true)));
    }
    if public.hidden_points > 0.0 {
        table.insert("hidden_points".into(), ((public.hidden_points * 1e9).round() / 1e9).into());
    }
    // Defaults that no public case uses were written for hidden ones.
    if public.cases.iter().all(|case| case.statistics().is_none()) {
        table.remove("statistics");
    }
    if public.cases.iter().all(|case| case.checker().is_none()) {
        table.remove("checker");
    }
    if public.cases.iter().all(|case| case.interactor().is_none()) {
        table.remove("interactor");
    }
}

fn paths<'a>(key: &str, value: &'a mut Value) -> Vec<&'a mut String> {
    match value {
        Value::String(path) => vec![path],
        Value::Array(list) => list.iter_mut().flat_map(|item| paths(key, item)).collect(),
        Value::Table(table) => {
            let stored = table.iter_mut().filter_map(|(name, value)| match (key, name.as_str()) {
                ("files", _) => value.get_mut("path"),
                ("support", "path") | ("checker" | "interactor", "kattis" | "answer") => {
                    Some(value)
                }
                _ => None,
            });
            stored.flat_map(|path| paths(key, path)).collect()
        }
        _ => Vec::new(),
    }
}
