//! `fairmark show`: an exercise's statement, examples and starter.

use std::collections::BTreeMap;

use anstyle::Style;
use bstr::ByteSlice;
use serde::Serialize;
use serde_json::json;

use super::global::Global;
use super::list;
use super::output::{Status, print, print_json};
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::base::text::{list, points, visible};
use crate::model::Expect;
use crate::model::{Action, Case, Exercise, File};
use crate::suite::Suite;

const EXAMPLES: usize = 2;
/// Of each stream, unless `--case` asks for the example.
const MOST_LINES: usize = 30;
const BOLD: Style = Style::new().bold();

#[derive(clap::Args)]
pub struct ShowArgs {
    /// An exercise, or an assignment for each of its exercises
    exercise: String,
    /// Print only the starter file, ready to save
    #[arg(long)]
    starter: bool,
}

#[derive(Serialize)]
struct Example {
    name: String,
    title: Option<String>,
    args: Vec<String>,
    call: Option<String>,
    stdin: String,
    stdout: String,
    stderr: String,
    files: BTreeMap<String, String>,
    writes: BTreeMap<String, String>,
}

pub fn run(args: &ShowArgs, global: &Global) -> Result<Status> {
    let suite = global.suite()?;
    if args.starter {
        let starter = suite.exercise(&args.exercise)?.starter;
        let starter = starter
            .ok_or_else(|| Fault::new(format!("`{}` has no starter file", args.exercise)))?;
        return print(disk::decode(&starter.bytes)).map(|()| Status::Success);
    }
    let is_picked = !global.cases.is_empty();
    let exercises = if global.wants_json()? {
        vec![suite.exercise(&args.exercise)?]
    } else {
        suite.select(Some(&args.exercise))?
    };
    for exercise in global.pick_cases(exercises)? {
        let statement = exercise.statement.as_ref().map(|path| suite.read(path)).transpose()?;
        let statement = statement.map(|bytes| disk::decode(&bytes));
        let starter = exercise.starter.as_ref().map(|file| disk::decode(&file.bytes));
        let examples = examples(&suite, &exercise, is_picked)?;
        if global.wants_json()? {
            let mut value = list::summary(&exercise.public());
            value["format"] = crate::report::json::FORMAT.into();
            (value["statement"], value["starter"], value["examples"]) =
                (json!(statement), json!(starter), json!(examples));
            print_json(&value)?;
        } else if is_picked {
            print(examples.iter().map(|example| example.render(usize::MAX)).collect::<String>())?;
            print(tests(&exercise, true))?;
        } else {
            print(page(&exercise, statement, &examples, starter))?;
        }
    }
    Ok(Status::Success)
}

fn examples(suite: &Suite, exercise: &Exercise, is_picked: bool) -> Result<Vec<Example>> {
    let has_output =
        |case: &&Case| matches!(case.expect, Expect::Snapshot { .. } | Expect::Inline { .. });
    let cases = exercise.cases.iter().filter(has_output).filter(|case| is_picked || !case.hidden);
    let example = |case: &Case| {
        let expected = suite.expected(&exercise.id, case)?;
        Ok(Example {
            name: case.name.clone(),
            title: case.title.clone(),
            args: case.input.args.clone(),
            call: case.call().map(ToString::to_string),
            stdin: case.input.stdin.bytes().to_str_lossy().into_owned(),
            stdout: expected.stdout.to_str_lossy().into_owned(),
            stderr: expected.stderr.to_str_lossy().into_owned(),
            files: texts(&case.input.files),
            writes: texts(&expected.into_files()),
        })
    };
    cases.take(if is_picked { usize::MAX } else { EXAMPLES }).map(example).collect()
}

/// The cases that come from the course's own test files.
fn tests(exercise: &Exercise, is_picked: bool) -> String {
    let is_shown =
        |case: &&Case| matches!(case.action, Action::Test(_)) && (is_picked || !case.hidden);
    let line = |case: &Case| match &case.title {
        Some(title) => format!("{}: {title}\n", case.name),
        None => format!("{}\n", case.name),
    };
    match String::from_iter(exercise.cases.iter().filter(is_shown).map(line)) {
        lines if lines.is_empty() => lines,
        lines => format!("\n{BOLD}Tests{BOLD:#}\n{}", indented(&lines, "    ", MOST_LINES)),
    }
}

fn texts(files: &[File]) -> BTreeMap<String, String> {
    files.iter().map(|file| (file.path.clone(), file.bytes.to_str_lossy().into_owned())).collect()
}

fn page(
    exercise: &Exercise,
    statement: Option<String>,
    examples: &[Example],
    starter: Option<String>,
) -> String {
    let (id, file) = (visible(&exercise.id), visible(&exercise.file));
    let files = list([&exercise.file].into_iter().chain(&exercise.required_files).map(visible));
    let mut page = format!(
        "{BOLD}{id}{BOLD:#}: hand in {files}, for {} points.\n\n",
        points(exercise.points())
    );
    page += &indented(&statement.unwrap_or_else(|| exercise.title.clone()), "", usize::MAX);
    page.extend(examples.iter().map(|example| example.render(MOST_LINES)));
    page += &tests(exercise, false);
    if let Some(starter) = starter {
        page += &format!(
            "\n{BOLD}Starter{BOLD:#} (save it with `fairmark show {id} --starter > {file}`)\n"
        );
        page += &indented(&starter, "    ", usize::MAX);
    }
    page + "\n"
}

impl Example {
    fn render(&self, most_lines: usize) -> String {
        let title = visible(self.title.as_ref().unwrap_or(&self.name));
        let args = shlex::try_join(self.args.iter().map(String::as_str)).unwrap_or_default();
        let parts = [
            ("Arguments", &args),
            ("Call", &self.call.clone().unwrap_or_default()),
            ("Input", &self.stdin),
            (if self.call.is_some() { "Result" } else { "Output" }, &self.stdout),
            ("Error output (stderr)", &self.stderr),
        ];
        let parts = parts.into_iter().filter(|(_, text)| !text.is_empty());
        let section =
            |name: &str, text| format!("  {name}:\n{}", indented(text, "    ", most_lines));
        let files = [("Given file", &self.files), ("Written file", &self.writes)];
        let files = files.into_iter().flat_map(|(kind, files)| {
            files
                .iter()
                .map(move |(path, text)| section(&format!("{kind} {}", visible(path)), text))
        });
        let parts = parts.map(|(name, text)| section(name, text)).chain(files);
        format!("\n{BOLD}Example: {title}{BOLD:#}\n{}", parts.collect::<String>())
    }
}

fn indented(text: &str, indent: &str, most_lines: usize) -> String {
    let line = |line: &str| {
        format!("{indent}{}\n", line.split('\t').map(visible).collect::<Vec<_>>().join("\t"))
    };
    let left_out = text.lines().count().saturating_sub(most_lines);
    let more = (left_out > 0)
        .then(|| format!("{indent}… and {} more\n", crate::base::text::count(left_out, "line")));
    text.lines().take(most_lines).map(line).chain(more).collect()
}
