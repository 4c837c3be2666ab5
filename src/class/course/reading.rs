//! Reads `course.toml`, and shows each mistake at its line.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use regex::Regex;
use toml::{Spanned, Value};

use super::table::{AssignmentTable, CourseTable};
use super::{Assignment, COURSE_FILE, Course};
use crate::base::diagnose::{self, parse_toml};
use crate::base::fault::{Fault, Result};
use crate::base::patterns::pattern;
use crate::class::policy::Penalty;
use crate::class::sheet::same_heading;
use crate::class::store::Setting;
use crate::class::time;

/// `folder` is the one that holds the file.
pub fn course(text: &str, folder: &Path) -> Result<Course> {
    let table: CourseTable = parse_toml(COURSE_FILE, text)?;
    let mut reader = Reader { text, zone: None };
    reader.zone = table.time_zone.as_ref().map(|name| reader.zone(name)).transpose()?;
    let mut assignments: Vec<Assignment> = Vec::new();
    for own in &table.assignment {
        let new = reader.assignment(own)?;
        if assignments.iter().any(|old| old.name == new.name) {
            let fault = Fault::new(format!("`{}` has an [[assignment]] already", new.name));
            return Err(reader.at(own.name.span(), fault.help("keep one of the two")));
        }
        if let Some(column) = &own.column
            && let Some(old) = assignments.iter().find(|old| old.column == new.column)
        {
            let fault = Fault::new(format!("this is the column of `{}` too", old.name));
            return Err(
                reader.at(column.span(), fault.help("one's marks would replace the other's"))
            );
        }
        assignments.push(new);
    }
    let tables = [
        (Setting::Times, table.times),
        (Setting::Extensions, table.extensions),
        (Setting::Adjustments, table.adjustments),
    ];
    Ok(Course {
        penalty: table.penalty.as_ref().map(|rule| reader.penalty(rule)).transpose()?,
        zone: reader.zone,
        late_days: table.late_days,
        tables: tables
            .into_iter()
            .filter_map(|(it, path)| Some((it, folder.join(path?))))
            .collect(),
        assignments,
    })
}

struct Reader<'a> {
    text: &'a str,
    zone: Option<TimeZone>,
}

impl Reader<'_> {
    fn at(&self, span: Range<usize>, fault: Fault) -> Fault {
        diagnose::at(COURSE_FILE, self.text, &[span], fault)
    }

    fn zone(&self, name: &Spanned<String>) -> Result<TimeZone> {
        time::zone(name.get_ref().trim()).filter(|_| !name.get_ref().trim().is_empty()).ok_or_else(
            || {
                let fault =
                    Fault::new(format!("`{}` is not a time zone that is known", name.get_ref()));
                self.at(
                    name.span(),
                    fault.help("name a place, such as \"America/Toronto\", or \"UTC\""),
                )
            },
        )
    }

    fn penalty(&self, rule: &Spanned<String>) -> Result<String> {
        let fault = |forms| self.at(rule.span(), Fault::new("this is not a penalty").help(forms));
        rule.get_ref().parse::<Penalty>().map(|_| rule.get_ref().clone()).map_err(fault)
    }

    fn assignment(&self, table: &AssignmentTable) -> Result<Assignment> {
        let AssignmentTable { name, due, late_until, penalty, column } = table;
        let due = due.as_ref().map(|it| self.deadline(it, self.zone.as_ref())).transpose()?;
        let zone = self.zone.as_ref().or(due.as_ref().map(ZonedDateTime::time_zone));
        let until = late_until.as_ref().map(|it| self.deadline(it, zone)).transpose()?;
        if let Some(written) = late_until.as_ref().filter(|_| due.is_none() || until < due) {
            let fault = Fault::new("`late_until` needs a `due` that comes before it")
                .help("it is the last moment at which late work is accepted");
            return Err(self.at(written.span(), fault));
        }
        if let Some(column) = column.as_ref().filter(|it| same_heading(it.get_ref(), "")) {
            return Err(self.at(column.span(), Fault::new("this names no column")));
        }
        Ok(Assignment {
            name: name.get_ref().trim().to_owned(),
            due,
            late_until: until,
            penalty: penalty.as_ref().map(|rule| self.penalty(rule)).transpose()?,
            column: column.as_ref().map(|title| title.get_ref().trim().to_owned()),
        })
    }

    fn deadline(&self, written: &Spanned<Value>, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
        let read = match written.get_ref() {
            Value::String(text) => unmistakable(text, zone),
            Value::Datetime(time) => unmistakable(&time.to_string(), zone),
            _ => Err(Fault::new("this is not a date")),
        };
        let help = "write it like \"2026-09-14 23:59\", with `time_zone` at the top of the file";
        read.map_err(|fault| self.at(written.span(), fault.help(help)))
    }
}

/// A service's export follows its own custom, but a person who types a date may follow any. So
/// more is refused here than in a table of times.
fn unmistakable(text: &str, zone: Option<&TimeZone>) -> Result<ZonedDateTime> {
    static DOTTED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?:^|[^0-9. ]|[^0-9.] )([0-9]{1,2})\. ?([0-9]{1,2})\. ?[0-9]{4}")
    });
    let refusal = |why: &str| Err(Fault::new(format!("`{}` {why}", text.escape_debug())));
    let time = time::deadline(text, zone)?;
    if !text.contains(&time.year().to_string()) {
        return refusal("needs all four digits of its year");
    }
    if DOTTED.is_match(text) && time.day() <= 12 && time.day() != time.month() {
        return refusal("could have the day or the month first");
    }
    let is_repeated = time.time_zone().to_ambiguous_timestamp(time.datetime()).is_ambiguous();
    if is_repeated {
        return refusal("comes twice, in the night when the clocks go back");
    }
    Ok(zone.map_or_else(|| time.clone(), |zone| time.with_time_zone(zone.clone())))
}
