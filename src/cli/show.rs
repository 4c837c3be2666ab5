//! `fairmark show`: an exercise's statement, examples and starter.

use std::collections::BTreeMap;

use anstyle::Style;
use bstr::ByteSlice;
use serde::Serialize;
use serde_json::json;

use super::global::Global;
use super::output::{Status, columns, print, print_json};
use super::{due, list};
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::base::text::{list, points, visible};
use crate::model::{Action, Case, End, Exercise, Expect, File, Outcome};
use crate::report::human::page::{Page, USUAL_COLUMNS};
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
    /// All that the program is given and gives back, for every kind of case, as `show` prints it.
    parts: Vec<ExamplePart>,
}

#[derive(Serialize)]
struct ExamplePart {
    label: String,
    text: String,
}

pub fn run(args: &ShowArgs, global: &Global) -> Result<Status> {
    let suite = global.suite()?;
    if args.starter {
        let starter = suite.exercise(&args.exercise)?.starter;
        let starter = starter
            .ok_or_else(|| Fault::new(format!("`{}` has no starter file", args.exercise)))?;
        return print(disk::decode(&starter.bytes)).map(|()| Status::Success);
    }
    let course = due::course(&suite);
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
            let mut value = list::summary(&exercise.public(), &course);
            value["format"] = crate::report::json::FORMAT.into();
            (value["statement"], value["starter"], value["examples"]) =
                (json!(statement), json!(starter), json!(examples));
            print_json(&value)?;
        } else if is_picked {
            print(examples.iter().map(|example| example.render(usize::MAX)).collect::<String>())?;
            print(tests(&exercise, true))?;
        } else {
            let dates = due::sentences(&course, [&exercise].into_iter());
            print(page(&exercise, &dates, statement, &examples, starter))?;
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
            parts: parts(case, &expected, &exercise.file),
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
    match exercise.cases.iter().filter(is_shown).map(line).collect::<String>() {
        lines if lines.is_empty() => lines,
        lines => format!("\n{BOLD}Tests{BOLD:#}\n{}", indented(&lines, "    ", MOST_LINES)),
    }
}

fn parts(case: &Case, expected: &Outcome, file: &str) -> Vec<ExamplePart> {
    let mut parts = Vec::new();
    // Of a growth case, the smallest size is example enough.
    let most = if case.growth().is_some() { 1 } else { usize::MAX };
    for (nth, (run, outcome)) in case.runs(expected).take(most).enumerate() {
        let step = case.steps().get(nth);
        let command = step.map(|step| step.to_string().replacen("PROGRAM", file, 1));
        parts.extend(command.map(|command| (format!("Step {}", nth + 1), command.into())));
        // A step's command line already holds its arguments.
        let is_new = |(label, _): &(String, _)| step.is_none() || label != "Arguments";
        let input = if step.is_some() { run } else { case };
        parts.extend(input.input_parts().into_iter().filter(is_new));
        let output = if run.call().is_some() { "Result" } else { "Output" };
        let status = match outcome.end {
            End::Exit(status) if status != 0 && !run.compare.ignore_status => {
                run.status_in_words(status)
            }
            _ => String::new(),
        };
        let (stdout, stderr) = (&outcome.stdout[..], &outcome.stderr[..]);
        let streams = [
            (output, stdout),
            ("Error output (stderr)", stderr),
            ("Exit status", status.as_bytes()),
        ];
        let streams = streams.into_iter().filter(|(_, text)| !text.is_empty());
        parts.extend(streams.map(|(label, text)| (label.to_owned(), text.to_vec())));
        let figures = (1..).zip(&outcome.figures);
        parts.extend(figures.map(|(nth, it)| (format!("Figure {nth}"), it.to_string().into())));
        let written = outcome.clone().into_files().into_iter();
        parts.extend(
            written.map(|file| (format!("Written file {}", visible(&file.path)), file.bytes)),
        );
    }
    let part =
        |(label, text): (_, Vec<u8>)| ExamplePart { label, text: text.to_str_lossy().into_owned() };
    parts.into_iter().map(part).collect()
}

fn texts(files: &[File]) -> BTreeMap<String, String> {
    files.iter().map(|file| (file.path.clone(), file.bytes.to_str_lossy().into_owned())).collect()
}

fn page(
    exercise: &Exercise,
    dates: &str,
    statement: Option<String>,
    examples: &[Example],
    starter: Option<String>,
) -> String {
    let (id, file) = (visible(&exercise.id), visible(&exercise.file));
    let files = list([&exercise.file].into_iter().chain(&exercise.required_files).map(visible));
    let worth = points(exercise.points());
    let plural = if worth == "1" { "" } else { "s" };
    let heading = format!("{id}: hand in {files}, for {worth} point{plural}.");
    let mut page = wrapped(BOLD, &heading) + dates + "\n";
    page += &fitted(&statement.unwrap_or_else(|| exercise.title.clone()));
    page.extend(examples.iter().map(|example| example.render(MOST_LINES)));
    page += &tests(exercise, false);
    if let Some(starter) = starter {
        let heading = format!("Starter (save it with `fairmark show {id} --starter > {file}`)");
        page += &format!("\n{}", wrapped(BOLD, &heading));
        page += &indented(&starter, "    ", usize::MAX);
    }
    page + "\n"
}

impl Example {
    fn render(&self, most_lines: usize) -> String {
        let title = visible(self.title.as_ref().unwrap_or(&self.name));
        let parts = self.parts.iter().map(|ExamplePart { label, text }| {
            format!("  {label}:\n{}", indented(text, "    ", most_lines))
        });
        format!(
            "\n{}{}",
            wrapped(BOLD, &format!("Example: {title}")),
            parts.into_iter().collect::<String>()
        )
    }
}

fn wrapped(style: Style, text: &str) -> String {
    let mut page = Page::new(columns());
    page.prose("", style, text);
    page.finish()
}

/// In a narrow terminal, plain paragraphs are filled anew. Code, lists and tables keep their lines.
fn fitted(statement: &str) -> String {
    let fit = |paragraph: &str| {
        let is_prose = |line: &str| !line.starts_with([' ', '\t', '|']) && !line.starts_with("```");
        let is_item = |line: &str| {
            line.starts_with(['-', '*', '#'])
                || line.split_once(". ").is_some_and(|(number, _)| number.parse::<u8>().is_ok())
        };
        match paragraph.lines().next() {
            Some(first) if is_item(first) || paragraph.lines().all(is_prose) => {
                let joint = |line: &str| if is_item(line) { '\n' } else { ' ' };
                let lines = paragraph.lines().map(|line| format!("{}{}", joint(line), line.trim()));
                wrapped(Style::new(), lines.into_iter().collect::<String>().trim_start())
            }
            _ => indented(paragraph, "", usize::MAX),
        }
    };
    match columns() < USUAL_COLUMNS {
        true => {
            statement.replace("\r\n", "\n").split("\n\n").map(fit).collect::<Vec<_>>().join("\n")
        }
        false => indented(statement, "", usize::MAX),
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
