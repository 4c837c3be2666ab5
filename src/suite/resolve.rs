//! From a case file's tables to an [`Exercise`], with the checks that span several keys.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use toml::Spanned;

use super::building;
use super::clashes::{self, Mistake};
use super::compare::CompareTable;
use super::tables::{CaseTable, Contents, ExerciseTable};
use super::unit_tests::{self, Worth};
use super::{Suite, steps, transcript};
use crate::base::fault::{Fault, Result};
use crate::base::text::suggestion;
use crate::model::script::{self, ScriptForm};
use crate::model::{
    Action, Call, Case, Compare, Exercise, Expect, File, Generator, Input, Inspection, Limits,
    ReplText, SourceRules, Stdin, Text,
};

const MOST_CASES: usize = 20_000;

/// Works on a value, and puts any fault at its place in the file.
fn within<T, U, E: Into<Mistake>>(
    value: &Spanned<T>,
    work: impl FnOnce(&T) -> Result<U, E>,
) -> Result<U, Mistake> {
    work(value.get_ref()).map_err(|fault| Mistake { span: value.span(), ..fault.into() })
}

pub fn exercise(suite: &Suite, id: &str, table: ExerciseTable) -> Result<Exercise, Mistake> {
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
    let read_all = |entries: &Vec<_>| building::support(suite, entries);
    let support = table.support.as_ref().map(|paths| within(paths, read_all)).transpose()?;
    let mut resolver = Resolver {
        suite,
        exercise: &table,
        compare: Arc::new(compare.map_err(Fault::new)?),
        near_miss: near_miss.transpose()?.unwrap_or_default(),
        share: 0.0,
        script_form: table.script.clone().map(Arc::new),
        called: Arc::new(table.case.iter().filter_map(|case| called(case.get_ref())).collect()),
    };
    let (blank, given) = (resolver.case(&CaseTable::default())?, support.as_deref());
    let tests = unit_tests::read(suite, id, &table, &blank, given.unwrap_or_default())?;
    let scale;
    (resolver.share, scale) = equal_share(&table, &tests.worths)?;
    let (mut cases, mut names) = (Vec::new(), HashSet::new());
    let mut is_hidden = HashMap::new();
    for case in &table.case {
        cases.push(within(case, |case| {
            check_name(&case.name, &mut names)?;
            check_needs(case, &is_hidden)?;
            is_hidden.insert(case.name.clone(), case.hidden);
            clashes::check(case)?;
            let resolved = resolver.case(case)?;
            check_compare(&case.compare, std::slice::from_ref(&resolved)).map(|()| resolved)
        })?);
    }
    // A student's copy lacks the hidden cases, in which a key of the exercise may well count.
    let is_whole = table.hidden_points.is_none();
    if is_whole && check_compare(&table.compare, &cases).is_err() {
        check_compare(&table.compare, std::slice::from_ref(&blank))?;
    }
    // Function cases are built by the default compiler even when the program is not.
    let is_called = cases
        .iter()
        .any(|case| !matches!(case.action, Action::Run | Action::Steps(_) | Action::Inspect(_)));
    let build = table.build.as_ref().map(|_| "build");
    let build = build.or(table.build_steps.as_ref().map(|_| "build_steps"));
    if let Some(key) = build.filter(|_| is_whole && !table.flags.is_empty() && !is_called) {
        return Err(Mistake::clash([key, "flags"], "put the flags in the `build` command"));
    }
    cases.extend(tests.cases(resolver.share, scale));
    let blank_case = resolver.case(&CaseTable::default())?;
    let starter = table.starter.map(|path| within(&path, |path| suite.file(path))).transpose()?;
    let generator = table.generator.map(|table| {
        let span = table.span();
        Generator::of(table.into_inner()).map_err(|fault| Mistake { span, ..fault.into() })
    });
    let mut criteria = HashSet::new();
    let rubric = table.rubric.iter().map(|one| within(one, |one| one.resolve(&mut criteria)));
    let memory_check = table.memory_check.as_ref();
    let memory_check = memory_check
        .map(|level| within(level, |level| building::memory_check(*level, &table.file.main)));
    Ok(Exercise {
        memory_check: memory_check.transpose()?,
        id: id.to_owned(),
        title: table.title.unwrap_or_else(|| id.to_owned()),
        file: table.file.main,
        reference: table.reference,
        assignment: table.assignment,
        part: table.part,
        statement: table.statement,
        starter,
        extra_files: [table.file.others.clone(), table.extra_files].concat(),
        required_files: table.file.others,
        support: support.unwrap_or_default(),
        exact_name: table.exact_name,
        flags: table.flags,
        build: building::steps(table.build, table.build_steps)?,
        run: table.run.map(building::run).transpose()?,
        calls: table.calls,
        hidden_feedback: table.hidden_feedback.unwrap_or_default(),
        hidden_points: table.hidden_points.map_or(0.0, |points| points.0),
        rubric: rubric.collect::<Result<_, _>>()?,
        generator: generator.transpose()?,
        samples: table.sample,
        blank_case,
        cases,
        test_lists: tests.lists,
    })
}

/// The points of a case that states none, and the points for each unit of a test's weight.
fn equal_share(table: &ExerciseTable, tests: &[Worth]) -> Result<(f64, f64), Mistake> {
    let Some(total) = &table.points else { return Ok((1.0, 1.0)) };
    let weights: f64 = tests.iter().map(Worth::weight).sum();
    let points = table.case.iter().map(|case| case.get_ref().points);
    let points = points.chain(tests.iter().map(Worth::stated));
    let sharing = points.clone().filter(Option::is_none).count();
    let rubric = table.rubric.iter().map(|criterion| Some(criterion.get_ref().points));
    let whose = if table.rubric.is_empty() { "the cases'" } else { "the cases' and the rubric's" };
    let stated =
        points.chain(rubric).chain([table.hidden_points]).flatten().fold(0.0, |sum, p| sum + p.0);
    within(total, |total| {
        let left = total.0 - stated;
        // With nothing else to take what is left, the weights are scaled to take it.
        if sharing == 0 && weights > 0.0 && left + weights > 1e-6 {
            return Ok((0.0, (left + weights) / weights));
        }
        let has_cases = !table.case.is_empty() || !tests.is_empty();
        if left < -1e-6 || (sharing == 0 && left > 1e-6 && has_cases) {
            return Err(Fault::new(format!("{whose} points add up to {stated}, not {}", total.0))
                .help("change the total, or leave `points` off some cases to share what is left"));
        }
        Ok((left.max(0.0) / sharing.max(1) as f64, 1.0))
    })
}

/// A case's name is also its snapshot's file name, and some systems ignore letter case in those.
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

/// `earlier` says of each case above this one whether it is hidden.
fn check_needs(case: &CaseTable, earlier: &HashMap<String, bool>) -> Result<()> {
    for name in &case.needs {
        let Some(&is_hidden) = earlier.get(name) else {
            let guess = suggestion(name, earlier.keys().map(String::as_str));
            return Err(Fault::new(format!(
                "`{}` needs `{name}`, which is no earlier case",
                case.name
            ))
            .help(format!("{guess}a case can need only those above it")));
        };
        if is_hidden && !case.hidden {
            return Err(Fault::new(format!("the public case `{}` needs a hidden one", case.name)));
        }
    }
    Ok(())
}

fn check_compare(table: &Option<CompareTable>, cases: &[Case]) -> Result<(), Mistake> {
    match table.as_ref().and_then(|table| table.disabled_key(cases)) {
        Some(keys) => {
            Err(Mistake::clash(keys, "with the first, the second has no effect; remove one"))
        }
        None => Ok(()),
    }
}

fn called(table: &CaseTable) -> Option<String> {
    table.call.as_ref().or(table.defines.as_ref()).map(|call| call.name.clone())
}

fn action(table: &CaseTable, exercise_names: Arc<BTreeSet<String>>) -> Result<Action> {
    let CaseTable { after_main, ignore_changes, optional, .. } = *table;
    if table.call.is_none() && (after_main || ignore_changes || optional || table.raises.is_some())
    {
        return Err(Fault::new(
            "`after_main`, `ignore_changes`, `optional` and `raises` need a `call`",
        ));
    }
    if optional && table.points.is_none_or(|points| points.0 > 0.0) {
        return Err(Fault::new("an optional call gives only feedback").help("add `points = 0`"));
    }
    if table.source == Some(SourceRules::default()) {
        return Err(Fault::new("this `source` forbids nothing")
            .help("add `forbidden_calls`, `allowed_imports` or `top_level`"));
    }
    // `clashes` has made sure that the case has at most one of these keys.
    Ok(if let Some(call) = table.call.clone() {
        Action::Call(Call { after_main, ignore_changes, optional, exercise_names, ..call })
    } else if let Some(call) = table.defines.clone() {
        if call.arguments.is_some() {
            return Err(Fault::new("`defines` takes a function's name alone"));
        }
        Action::Call(Call { defines: true, exercise_names, ..call })
    } else if let Some(text) = &table.repl {
        Action::Repl(text.repl())
    } else if let Some(rules) = table.source.clone() {
        Action::Inspect(Inspection::Source(rules))
    } else if let Some(linter) = table.style.clone() {
        Action::Inspect(Inspection::Style(linter))
    } else {
        Action::Run
    })
}

fn repl_expectation(table: &CaseTable, compare: &Compare) -> Result<Expect> {
    if !compare.stdout.uses_snapshot() || !compare.stdout.not_contains.is_empty() {
        return Err(Fault::new("a `repl` is compared line by line")
            .help("give it no `ignore`, `contains`, `not_contains` or `regex` for stdout"));
    }
    Ok(match table.repl.as_ref().and_then(ReplText::expected) {
        Some(stdout) => Expect::Inline { stdout, ends_input: false, checker: None },
        None => Expect::Snapshot { checker: None },
    })
}

/// What every case of one exercise inherits.
struct Resolver<'a> {
    suite: &'a Suite,
    exercise: &'a ExerciseTable,
    compare: Arc<Compare>,
    near_miss: f64,
    share: f64,
    script_form: Option<Arc<ScriptForm>>,
    called: Arc<BTreeSet<String>>,
}

impl Resolver<'_> {
    fn case(&self, table: &CaseTable) -> Result<Case> {
        let prompt = table.prompt.as_deref().or(self.exercise.prompt.as_deref());
        let transcript = table.transcript.as_ref().map(|text| transcript::split(text, prompt));
        let (typed, transcript) = transcript.transpose()?.unzip();
        let compare = match &table.compare {
            Some(own) => Arc::new(Compare::clone(&self.compare).with(own).map_err(Fault::new)?),
            None => Arc::clone(&self.compare),
        };
        let input = Input {
            stdin: self.stdin(table, typed)?,
            args: table.args.clone(),
            files: self.files(table)?,
            writes: table.writes.iter().map(|path| path.0.clone()).collect(),
            env: table.env.iter().map(|(name, value)| (name.0.clone(), value.clone())).collect(),
            given: table.given.clone(),
        };
        if compare.stdout.after_input > 0
            && matches!(input.stdin, Stdin::Piped(_))
            && !table.name.is_empty()
            && table.step.is_empty()
        {
            return Err(Fault::new("`after_input` needs a `dialogue`"));
        }
        if input.args.iter().chain(table.env.values()).any(|text| text.contains('\0')) {
            return Err(Fault::new("an argument or a variable cannot hold a NUL character"));
        }
        let action = match table.step.is_empty() {
            true => action(table, Arc::clone(&self.called))?,
            false => Action::Steps(steps::of(table, |step| self.case(step))?),
        };
        table
            .given
            .iter()
            .try_for_each(|(name, value)| script::check_given(name, value))
            .map_err(Fault::new)?;
        let script_form = self
            .script_form
            .clone()
            .filter(|_| matches!(action, Action::Run) && table.given.is_empty());
        if script_form.is_some() && script::test_values(&input.stdin).is_none() {
            return Err(Fault::new("with `[script]`, each line of input must be a Python list"));
        }
        let checker = table.checker.clone().or_else(|| self.exercise.checker.clone());
        let expect = match (&action, &table.statistics, transcript) {
            (Action::Inspect(_) | Action::Call(Call { defines: true, .. }), ..) => {
                Expect::NoFindings
            }
            (Action::Repl(_), ..) => repl_expectation(table, &compare)?,
            (_, Some(own), _) => {
                Expect::Statistics(own.over(self.exercise.statistics.as_ref())?.into())
            }
            (_, None, Some((stdout, ends_input))) => Expect::Inline { stdout, ends_input, checker },
            (_, None, None) => Expect::Snapshot { checker },
        };
        // The exercise's limits are for the student's program, and not for a linter.
        let limits = match action {
            Action::Inspect(_) => table.limits.over(table.limits, Limits::TOOL),
            _ => table.limits.over(self.exercise.limits, Limits::CASE),
        };
        Ok(Case {
            name: table.name.clone(),
            title: table.title.clone(),
            hint: table.hint.clone(),
            points: table.points.map_or(self.share, |points| points.0),
            hidden: table.hidden,
            needs: table.needs.clone(),
            action,
            input,
            limits,
            expect,
            status: table.status.map(i32::from),
            raises: table.raises.clone(),
            compare,
            near_miss: self.near_miss,
            script_form,
        })
    }

    fn stdin(&self, table: &CaseTable, typed: Option<Vec<String>>) -> Result<Stdin> {
        let terminal = table.terminal.unwrap_or(self.exercise.terminal);
        if let Some(path) = &table.stdin_file {
            return Ok(Stdin::Piped(self.suite.read(path)?));
        }
        let text = match &table.stdin {
            Some(Text::Whole(text)) => text.clone(),
            Some(Text::Lines(lines)) => lines.iter().flat_map(|line| [line, "\n"]).collect(),
            None => String::new(),
        };
        let lines = match typed.or_else(|| table.dialogue.clone()) {
            Some(lines) => lines,
            None if terminal => text.lines().map(str::to_owned).collect(),
            None => return Ok(Stdin::Piped(text.into_bytes())),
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_call_that_cannot_work_is_refused_with_its_line() {
        for (keys, reason) in [
            ("call = 'f(1'", "expected `,` or `)`"),
            ("call = 'a.b(1)'", "expected a call such as"),
            ("call = 'f(\u{2018}a\u{2019})'", "curly quotes"),
            ("after_main = true", "need a `call`"),
            ("call = 'f()'\noptional = true", "points = 0"),
        ] {
            let text = format!("[[case]]\nname = 'a'\n{keys}");
            let fault = crate::suite::example(&text).unwrap_err().to_string();
            assert!(fault.contains(reason) && fault.contains("example.toml:"), "{fault}");
        }
    }
}
