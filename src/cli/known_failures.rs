//! `--known-failures`: the cases that an implementation is known to fail, one on each line of a file.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::base::fault::{Fault, Result};
use crate::base::text::{clip, count, suggestion, visible};
use crate::base::{disk, paths};
use crate::model::{CaseResult, Exercise, ExerciseResult, Results, Standing, Verdict};

#[derive(clap::Args, Clone)]
pub struct KnownFailureArgs {
    /// Succeed only if exactly the cases fail that this file lists, one on each line
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Rewrite that file to list the cases that fail now
    #[arg(long, requires = "known_failures", conflicts_with = "watch")]
    update_known_failures: bool,
}

pub struct KnownFailures {
    path: PathBuf,
    is_updated: bool,
    /// The file as it is, with its comments.
    text: String,
    newline: &'static str,
    listed: HashSet<String>,
    /// How many cases of the suite each name stands for. `exercise/case` is a name too.
    names: HashMap<String, usize>,
}

impl KnownFailureArgs {
    /// `suite` gives every exercise, since the list may name cases that this check leaves out.
    pub fn read(
        &self,
        suite: impl FnOnce() -> Result<Vec<Exercise>>,
    ) -> Result<Option<KnownFailures>> {
        let Some(path) = &self.known_failures else { return Ok(None) };
        let is_updated = self.update_known_failures;
        let saved = match disk::read(path) {
            Err(_) if is_updated && !path.exists() => Vec::new(),
            saved => saved.map_err(|fault| fault.help("--update-known-failures starts a list"))?,
        };
        let mut names = HashMap::new();
        for exercise in suite()? {
            for name in exercise.cases.iter().flat_map(|case| spellings(&exercise.id, &case.name)) {
                *names.entry(name).or_default() += 1;
            }
        }
        let text = disk::decode(&saved).replace('\r', "\n");
        let list = KnownFailures {
            path: path.clone(),
            is_updated,
            listed: text.lines().filter_map(name_on).collect(),
            newline: if saved.contains(&b'\r') { "\r\n" } else { "\n" },
            text,
            names,
        };
        list.check_names()?;
        Ok(Some(list))
    }
}

impl KnownFailures {
    /// An update drops the names of cases that are gone, but never a whole file of something else.
    fn check_names(&self) -> Result<()> {
        let is_unknown = |name: &String| !self.names.contains_key(name);
        let lines = (1..).zip(self.text.lines());
        let mut unknown =
            lines.filter_map(|(at, line)| Some((at, name_on(line).filter(is_unknown)?)));
        let has_prose = self.listed.iter().any(|line| line.contains([' ', '=', '(', ',']));
        let is_foreign = has_prose && self.listed.iter().all(is_unknown);
        let Some((line, name)) = unknown.next().filter(|_| !self.is_updated || is_foreign) else {
            return Ok(());
        };
        let others = match unknown.count() {
            0 => String::new(),
            more => format!(", nor any for {}", count(more, "later line")),
        };
        let mut names: Vec<_> = self.names.keys().map(String::as_str).collect();
        names.sort_unstable();
        let (place, name) = (shown(&self.path), clip(name, 200));
        let cure = if is_foreign { "" } else { ", as --update-known-failures does" };
        Err(Fault::new(format!("{place}:{line}: there is no case `{name}`{others}")).help(format!(
            "{}each line names one case; if the case is gone, remove its line{cure}",
            suggestion(&name, names)
        )))
    }

    pub fn lists(&self, exercise: &str, case: &str) -> bool {
        spellings(exercise, case).iter().any(|name| self.listed.contains(name))
    }

    /// Marks the cases that fail as they are known to, and those that no longer do.
    pub fn mark(&self, exercise: &mut ExerciseResult) {
        if !has_run(exercise) {
            return;
        }
        for case in exercise.cases.iter_mut().filter(|case| case.standing == Standing::Usual) {
            let (verdict, is_listed) =
                (case.judgement.verdict, self.lists(&exercise.id, &case.name));
            if verdict.is_failure() && (is_listed || self.is_updated) {
                case.standing = Standing::KnownFailure;
            } else if verdict == Verdict::Pass && is_listed && !self.is_updated {
                case.standing = Standing::Fixed(shown(&self.path));
            }
        }
    }

    /// If an update is asked for, writes it and gives a sentence on it. The file keeps its comments
    /// and its order, and the lines of cases that were not run or are flaky.
    pub fn update(&self, results: &Results) -> Result<Option<String>> {
        if !self.is_updated {
            return Ok(None);
        }
        let exercises = results.exercises.iter().filter(|exercise| has_run(exercise));
        let cases = || exercises.clone().flat_map(|it| it.cases.iter().map(|case| (&it.id, case)));
        let passes = |case: &CaseResult| {
            case.judgement.verdict == Verdict::Pass && case.standing == Standing::Usual
        };
        let passing = cases().filter(|(_, case)| passes(case));
        let passing: HashSet<_> =
            passing.flat_map(|(id, case)| spellings(id, &case.name)).collect();
        let holds = |name: &String| self.names.contains_key(name) && !passing.contains(name);
        let kept = self.text.lines().filter(|line| name_on(line).is_none_or(|name| holds(&name)));
        let mut lines: Vec<_> = kept.map(str::to_owned).collect();
        let (removed, mut added) = (self.text.lines().count() - lines.len(), 0);
        for (id, case) in cases().filter(|(_, case)| case.standing == Standing::KnownFailure) {
            let names = spellings(id, &case.name);
            if !names.iter().any(|name| self.listed.contains(name) && holds(name)) {
                let [short, full] = names;
                lines.push(if self.names.get(&short) == Some(&1) { short } else { full });
                added += 1;
            }
        }
        let place = shown(&self.path);
        if added + removed == 0 && self.path.exists() {
            return Ok(Some(format!("{place} stays as it is.")));
        }
        let text: String = lines.iter().flat_map(|line| [line, self.newline]).collect();
        disk::write(&self.path, text)?;
        Ok(Some(format!("{place} has {} added and {removed} removed.", count(added, "case"))))
    }
}

fn spellings(exercise: &str, case: &str) -> [String; 2] {
    [case.to_owned(), format!("{exercise}/{case}")]
}

/// A comment starts with a `#` at the start of a line or after a blank.
fn name_on(line: &str) -> Option<String> {
    let mut marks = line.match_indices('#').map(|(at, _)| &line[..at]);
    let before = marks.find(|before| before.is_empty() || before.ends_with(char::is_whitespace));
    Some(paths::as_typed(before.unwrap_or(line).trim())).filter(|name| !name.is_empty())
}

/// Work that is missing or does not build fails every case, and no list excuses that.
fn has_run(exercise: &ExerciseResult) -> bool {
    let mut judgements = exercise.cases.iter().map(|case| &case.judgement);
    judgements.any(|judgement| judgement.has_run() || judgement.verdict == Verdict::Pass)
}

fn shown(path: &Path) -> String {
    visible(&*path.to_string_lossy())
}
