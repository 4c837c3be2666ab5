//! `[[folder]]`: a template that stands for one `[[case]]` table for each file that it picks.
//!
//! Nothing after this module knows of folders. Their cases are checked, run and exported as any are.

mod keys;
mod template;

use std::collections::HashSet;

use keys::split;
use regex::Regex;
use template::Template;
use toml::{Spanned, Table};

use super::Suite;
use super::folder_table::{FolderKeys, FolderTable};
use super::mistake::{Mistake, within};
use super::tables::{CaseTable, ExerciseTable};
use crate::base::fault::{Fault, Result};
use crate::base::text::visible;
use crate::base::{disk, paths};

pub const MOST_CASES: usize = 20_000;

/// Adds each folder's cases after the exercise's own. They all get the folder's place in the file.
///
/// Only a folder's first case keeps its `compare`, whose patterns are too costly to compile for
/// each file. The others are marked to share it.
pub fn add_cases(suite: &Suite, exercise: &mut ExerciseTable) -> Result<(), Mistake> {
    for keys in &exercise.folder {
        let (folder, mut template) = split(keys)?;
        let files = within(keys, |_| folder.files(suite, &template))?;
        exercise.case.reserve_exact(files.len());
        let mut shares_compare = false;
        for path in files {
            let case = within(keys, |_| {
                let table = folder.case(suite, &template, &path)?;
                table.try_into::<CaseTable>().map_err(|error| {
                    Fault::new(format!("for {}: {}", visible(&path), error.message()))
                })
            })?;
            exercise.case.push(Spanned::new(keys.span(), CaseTable { shares_compare, ..case }));
            shares_compare = shares_compare || template.take_if_constant("compare");
        }
    }
    Ok(())
}

/// Refuses an entry of `exclude` that leaves nothing out, as one that is misspelt does.
pub fn check_effects(suite: &Suite, keys: &Spanned<FolderKeys>) -> Result<(), Mistake> {
    let (folder, _) = split(keys)?;
    within(keys, |_| {
        let files = folder.fitting(suite)?;
        let is_idle = |pattern: &&String| {
            let fits = paths::picker(pattern);
            !files.iter().any(|path| fits(path))
        };
        folder.exclude.iter().find(is_idle).map_or(Ok(()), |pattern| {
            let fault = Fault::new(format!("`{}` excludes no file", visible(pattern)))
                .help("write the path from the suite's folder, as in `each`, or remove it");
            Err(Mistake { keys: vec!["exclude"], ..fault.into() })
        })
    })
}

impl Suite {
    /// The `[[case]]` tables that one `[[folder]]` table of a valid case file stands for.
    pub fn cases_of_folder(&self, keys: Table) -> Result<Vec<Table>> {
        let keys = keys.into_iter().map(|(key, value)| (Spanned::new(0..0, key), value)).collect();
        let (folder, template) =
            split(&Spanned::new(0..0, keys)).map_err(|mistake| mistake.fault)?;
        let files = folder.files(self, &template)?;
        files.iter().map(|path| folder.case(self, &template, path)).collect()
    }
}

impl FolderTable {
    /// The files that `each` names, sorted.
    fn fitting(&self, suite: &Suite) -> Result<Vec<String>> {
        let fixed = paths::folder(self.each.split(paths::WILDCARDS).next().unwrap_or_default());
        let fits = paths::picker(&self.each);
        let mut files = suite.walk(fixed)?;
        // A wide pattern must not make cases of what `record` writes.
        let is_ours =
            |path: &str| path.starts_with("snapshots/") || paths::folder(path) == "cases/";
        files.retain(|path| fits(path) && !(fixed.is_empty() && is_ours(path)));
        Ok(files)
    }

    /// The files that become cases.
    fn files(&self, suite: &Suite, template: &Template) -> Result<Vec<String>> {
        let mut files = self.fitting(suite)?;
        let each = visible(&self.each);
        if files.is_empty() {
            return Err(Fault::new(format!("no file fits `{each}`")).help(
                "write the pattern from the suite's folder, which holds cases/; `*` stays within \
                 one folder, and `**/` goes through any number",
            ));
        }
        for pattern in &self.exclude {
            let fits = paths::picker(pattern);
            files.retain(|path| !fits(path));
        }
        // With `each = "tests/*"`, the answers lie among the questions.
        let answer = |path: &String| template.expected_file(path).filter(|answer| answer != path);
        let answers: HashSet<_> = files.iter().filter_map(answer).collect();
        files.retain(|path| !answers.contains(path));
        if files.len() > MOST_CASES {
            return Err(Fault::new(format!("`{each}` fits over the limit of {MOST_CASES} cases"))
                .help("share the files among several exercises"));
        }
        let mut picked = Vec::new();
        for path in files {
            if self.wants_text_of(suite, &path)? {
                picked.push(path);
            }
        }
        if picked.is_empty() {
            return Err(Fault::new(format!("every file that fits `{each}` is left out"))
                .help("see `exclude`, `if_matches` and `unless_matches`"));
        }
        Ok(picked)
    }

    fn wants_text_of(&self, suite: &Suite, path: &str) -> Result<bool> {
        if self.if_matches.is_none() && self.unless_matches.is_none() {
            return Ok(true);
        }
        let text = disk::decode(&suite.read(path)?);
        Ok(self.if_matches.as_ref().is_none_or(|wanted| wanted.0.is_match(&text))
            && self.unless_matches.as_ref().is_none_or(|unwanted| !unwanted.0.is_match(&text)))
    }

    fn case(&self, suite: &Suite, template: &Template, path: &str) -> Result<Table> {
        let mut case = template.filled(path);
        if let Some(comment) = &self.expected_comment {
            let lines = commented(&comment.0, &disk::decode(&suite.read(path)?));
            case.insert("expected_text".into(), lines.into());
        }
        Ok(case)
    }
}

/// One line of output for each line of the text that has the comment.
fn commented(comment: &Regex, text: &str) -> String {
    let found = text.lines().filter_map(|line| comment.captures(line));
    found.map(|found| format!("{}\n", found.get(1).map_or("", |line| line.as_str()))).collect()
}
