//! What a command prints, and the status that it exits with.

use std::fmt::Display;
use std::io::{ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::base::fault::{Context, Fault, Result};
use crate::base::text::visible;
use crate::report::human::page::{PLAIN, Page, USUAL_COLUMNS, paint};

const NARROWEST: usize = 30;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    Failed = 1,
    CouldNotGrade = 2,
}

/// Writes results to stdout, with colour only where it is wanted. A reader that has gone, as
/// `head` does, is no fault.
pub fn print(text: impl Display) -> Result<()> {
    let text = text.to_string();
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context(|| "cannot write the results"),
    }
}

/// How wide a report may be: as `COLUMNS` or else the terminal says, but never wider than usual.
pub fn columns() -> usize {
    let set = std::env::var("COLUMNS").ok().and_then(|value| value.parse().ok());
    let measured =
        || terminal_size::terminal_size_of(std::io::stdout()).map(|size| size.0.0.into());
    let columns = set.filter(|columns| *columns > 0).or_else(measured);
    columns.unwrap_or(USUAL_COLUMNS).clamp(NARROWEST, USUAL_COLUMNS)
}

pub fn print_json(value: &serde_json::Value) -> Result<()> {
    print(format_args!("{value:#}\n"))
}

/// Writes a line of progress, or a warning, to stderr.
pub fn remark(text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

/// The bar is drawn only on a terminal, and is erased when it is dropped.
pub fn progress_bar(total: usize, things: &str) -> ProgressBar {
    let bar = columns().saturating_sub(35).clamp(1, 40);
    let template = format!("{{msg}}{{bar:{bar}}} {{pos}} of {{len}} {things}, {{eta}} left");
    let style = ProgressStyle::with_template(&template).expect("the template is valid");
    let bar =
        ProgressBar::new(total as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.tick();
    bar
}

pub fn complain(fault: &Fault) {
    let (red, cyan) = (AnsiColor::Red.on_default().bold(), AnsiColor::Cyan.on_default().bold());
    let help = fault.help.as_ref().map(|help| labelled("help", cyan, help));
    let text = labelled("error", red, &fault.cause) + &help.unwrap_or_default();
    // With stderr gone, the exit status is all that is left to say it.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Only a narrow terminal gets the first line wrapped, so that a log has one line to search for.
/// Later lines are pictures of a file, or a tool's own words, and are left as they are.
fn labelled(label: &str, style: Style, text: &str) -> String {
    let mut lines = text.lines();
    let first = format!("{label}: {}", lines.next().unwrap_or_default());
    let mut page = Page::new(columns());
    match columns() < USUAL_COLUMNS {
        true => page.prose("", PLAIN, &first),
        false => page.line(visible(&first)),
    }
    for line in lines {
        page.line(visible(line));
    }
    page.finish().replacen(label, &paint(style, label), 1)
}
