//! From a case file's tables to an [`Exercise`], with the checks that span several keys.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;

use super::statistics::Statistics;
use super::tables::{CaseTable, Contents, ExerciseTable, Text};
use super::{
    Call, Case, Compare, Exercise, Generator, Input, Inspection, Suite, suggestion, transcript,
};
use crate::fault::{Fault, Result};
use crate::run::{File, Limits, Stdin};

const MOST_CASES: usize = 20_000;

/// A fault, and the place in the case file to show for it.
pub struct Problem {
    pub span: Range<usize>,
    pub fault: Fault,
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        Self { span: 0..0, fault }
    }
}

/// Works on a value, and puts any fault at its place.
fn within<T, U>(value: &Spanned<T>, work: impl FnOnce(&T) -> Result<U>) -> Result<U, Problem> {
    work(value.get_ref()).map_err(|fault| Problem { span: value.span(), fault })
}

pub fn exercise(suite: &Suite, id: &str, table: ExerciseTable) -> Result<Exercise, Problem> {
    if table.case.len() > MOST_CASES {
        return Err(Fault::new(format!("it has more than the limit of {MOST_CASES} cases")).into());
    }
    let near_miss = table.near_miss.as_ref().map(|share| {
        within(share, |share| match share.0 {
            ..=1.0 => Ok(share.0),
            _ => Err(Fault::new("`near_miss` is a share, from 0 to 1")),
        })
    });
    let compare = table.compare.iter().try_fold(Compare::strict(), Compare::with);
    let resolver = Resolver {
        suite,
        exercise: &table,
        compare: Arc::new(compare.map_err(Fault::new)?),
        near_miss: near_miss.transpose()?.unwrap_or_default(),
        share: equal_share(&table)?,
    };
    let (mut cases, mut names) = (Vec::new(), HashSet::new());
    for case in &table.case {
        cases.push(within(case, |case| {
            check_name(&case.name, &mut names)?;
            check_needs(case, &cases)?;
            resolver.case(case)
        })?);
    }
    let blank_case = resolver.case(&CaseTable::default())?;
    let starter = table.starter.map(|path| within(&path, |path| suite.file(path))).transpose()?;
    let read_all = |paths: &Vec<String>| paths.iter().map(|path| suite.file(path)).collect();
    let support = table.support.map(|paths| within(&paths, read_all)).transpose()?;
    let generator = table.generator.map(|table| {
        let span = table.span();
        Generator::of(table.into_inner()).map_err(|fault| Problem { span, fault })
    });
    Ok(Exercise {
        id: id.to_owned(),
        title: table.title.unwrap_or_else(|| id.to_owned()),
        file: table.file.0,
        reference: table.reference,
        assignment: table.assignment,
        part: table.part,
        statement: table.statement,
        starter,
        extra_files: table.extra_files,
        support: support.unwrap_or_default(),
        exact_name: table.exact_name,
        flags: table.flags,
        build: table.build.map(|words| words.0),
        run: table.run.map(|words| words.0),
        calls: table.calls,
        hidden_feedback: table.hidden_feedback.unwrap_or_default(),
        hidden_points: table.hidden_points.map_or(0.0, |points| points.0),
        generator: generator.transpose()?,
        samples: table.sample,
        blank_case,
        cases,
    })
}

/// The points of a case that states none.
fn equal_share(table: &ExerciseTable) -> Result<f64, Problem> {
    let Some(total) = &table.points else { return Ok(1.0) };
    let points = table.case.iter().map(|case| case.get_ref().points);
    let sharing = points.clone().filter(Option::is_none).count();
    let stated = points.chain([table.hidden_points]).flatten().fold(0.0, |sum, p| sum + p.0);
    within(total, |total| {
        let left = total.0 - stated;
        if left < -1e-6 || (sharing == 0 && left > 1e-6 && !table.case.is_empty()) {
            return Err(Fault::new(format!(
                "the cases' points add up to {stated}, not {}",
                total.0
            ))
            .help("change the total, or leave `points` off some cases to share what is left"));
        }
        Ok(left.max(0.0) / sharing.max(1) as f64)
    })
}

/// A name becomes a file's, on systems that may ignore letter case.
fn check_name(name: &str, taken: &mut HashSet<String>) -> Result<()> {
    let plain = name.chars().all(|c| c.is_alphanumeric() || "-_.+ ".contains(c));
    if !plain || name.len() > 100 || !name.starts_with(|c: char| c.is_alphanumeric() || c == '_') {
        return Err(Fault::new(format!("{name:?} cannot name a case"))
            .help("use up to 100 letters, digits, `-` and `_`; a sentence goes in `title`"));
    }
    if !taken.insert(name.to_lowercase()) {
        return Err(Fault::new(format!("a second case is named `{name}`")));
    }
    Ok(())
}

fn check_needs(case: &CaseTable, earlier: &[Case]) -> Result<()> {
    for name in &case.needs {
        let Some(needed) = earlier.iter().find(|other| other.name == *name) else {
            let guess = suggestion(name, earlier.iter().map(|other| other.name.as_str()));
            return Err(Fault::new(format!(
                "`{}` needs `{name}`, which is no earlier case",
                case.name
            ))
            .help(format!("{guess}a case can need only those above it")));
        };
        if needed.hidden && !case.hidden {
            return Err(Fault::new(format!("the public case `{}` needs a hidden one", case.name)));
        }
    }
    Ok(())
}

/// What every case of one exercise inherits.
struct Resolver<'a> {
    suite: &'a Suite,
    exercise: &'a ExerciseTable,
    compare: Arc<Compare>,
    near_miss: f64,
    share: f64,
}

impl Resolver<'_> {
    fn case(&self, table: &CaseTable) -> Result<Case> {
        let prompt = table.prompt.as_deref().or(self.exercise.prompt.as_deref());
        let (typed, transcript) =
            table.transcript.as_ref().map(|text| transcript::split(text, prompt)).unzip();
        let compare = match &table.compare {
            Some(own) => Arc::new(Compare::clone(&self.compare).with(own).map_err(Fault::new)?),
            None => Arc::clone(&self.compare),
        };
        let input = Input {
            stdin: self.stdin(table, typed)?,
            args: table.args.clone(),
            files: self.files(table)?,
            writes: table.writes.iter().map(|path| path.0.clone()).collect(),
            call: Call::of(table)?,
        };
        if transcript.is_some() && !input.writes.is_empty() {
            return Err(Fault::new("a transcript cannot say what is written to files")
                .help("use `dialogue` with `writes`"));
        }
        if compare.stdout.after_input > 0
            && matches!(input.stdin, Stdin::Piped(_))
            && !table.name.is_empty()
        {
            return Err(Fault::new("`after_input` needs a `dialogue`"));
        }
        if input.args.iter().any(|arg| arg.contains('\0')) {
            return Err(Fault::new("an argument cannot hold a NUL character"));
        }
        let inspection = Inspection::of(table)?;
        // The exercise's limits are for the student's program, and not for a linter.
        let limits = match inspection {
            Some(_) => table.limits.over(table.limits, Limits::TOOL),
            None => table.limits.over(self.exercise.limits, Limits::CASE),
        };
        Ok(Case {
            name: table.name.clone(),
            title: table.title.clone(),
            hint: table.hint.clone(),
            points: table.points.map_or(self.share, |points| points.0),
            hidden: table.hidden,
            needs: table.needs.clone(),
            input,
            limits,
            compare,
            near_miss: self.near_miss,
            checker: table
                .checker
                .clone()
                .or_else(|| self.exercise.checker.clone())
                .filter(|_| table.statistics.is_none() && inspection.is_none()),
            transcript,
            inspection,
            statistics: Statistics::of(table, self.exercise)?.map(Arc::new),
        })
    }

    fn stdin(&self, table: &CaseTable, typed: Option<Vec<String>>) -> Result<Stdin> {
        let terminal = table.terminal.unwrap_or(self.exercise.terminal);
        let lines_of = |text: &str| text.lines().map(str::to_owned).collect();
        let lines = match (&table.stdin, &table.stdin_file, &table.dialogue, typed) {
            (None, Some(path), None, None) => return Ok(Stdin::Piped(self.suite.read(path)?)),
            (None, None, Some(lines), None) => lines.clone(),
            (None, None, None, Some(lines)) => lines,
            (stdin, None, None, None) => {
                let text = match stdin {
                    Some(Text::Whole(text)) => text.clone(),
                    Some(Text::Lines(lines)) => {
                        lines.iter().flat_map(|line| [line, "\n"]).collect()
                    }
                    None => String::new(),
                };
                if !terminal {
                    return Ok(Stdin::Piped(text.into_bytes()));
                }
                lines_of(&text)
            }
            _ => {
                return Err(Fault::new("this case has more than one kind of input")
                    .help("keep one of `stdin`, `stdin_file`, `dialogue` and `transcript`"));
            }
        };
        if lines.iter().any(|line| line.contains('\n')) {
            return Err(Fault::new("a typed line cannot hold a newline").help("make it two lines"));
        }
        Ok(Stdin::Dialogue { lines, terminal })
    }

    fn files(&self, table: &CaseTable) -> Result<Vec<File>> {
        let mut files = Vec::new();
        for (name, contents) in &table.files {
            files.push(match contents {
                Contents::Text(text) => File::new(&name.0, text.as_bytes()),
                Contents::Stored { path } => {
                    File { path: name.0.clone(), ..self.suite.file(path)? }
                }
            });
        }
        Ok(files)
    }
}
