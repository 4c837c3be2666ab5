//! Brightspace: `USER-ASSIGNMENT - NAME - TIME` for every attempt, as a folder or followed by
//! ` - FILE`. What stands for NAME varies by site, and may include a login or a student number.
//!
//! USER is in none of its exports, so students are mostly found in the gradebook by name.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::item::Item;
use super::service::{About, GROUP, Hints, IdKind, Listing, Lms, LmsSheet};
use super::student::{Person, Sorter, Upload};
use crate::base::fault::{Fault, Result};
use crate::base::patterns::pattern;
use crate::class::sheet::{self, SheetRow, Spreadsheet};
use crate::class::time;
use crate::submission::archive;

/// The list of submissions that Brightspace adds to a download.
const INDEX: &str = "index.html";

pub struct Brightspace;

/// The parts of a name in a download.
struct DropboxName<'a> {
    numbers: [&'a str; 2],
    person: &'a str,
    /// The date, and the time of day with the colon that a file name cannot have.
    time: Option<String>,
    /// All that comes before the student's own name for the file.
    prefix: &'a str,
    file: &'a str,
}

impl Lms for Brightspace {
    fn about(&self) -> About {
        About {
            name: "brightspace",
            title: "a Brightspace download",
            ids: IdKind::Internal,
            takes_feedback: true,
        }
    }

    fn made(&self, items: &[Item], _: &Hints) -> bool {
        let has_index = items.iter().any(|item| item.name == INDEX);
        items.iter().filter_map(split).any(|name| has_index || name.time.is_some())
    }

    fn sort(&self, mut items: Vec<Item>, hints: &Hints) -> Result<Sorter> {
        items.retain(|item| item.name != INDEX);
        let distinct = |at: usize| {
            items
                .iter()
                .filter_map(split)
                .map(|name| name.numbers[at])
                .collect::<HashSet<_>>()
                .len()
        };
        // The assignment's number is the one that everybody shares.
        let user = match [distinct(0), distinct(1)] {
            [_, 0 | 1] => 0,
            [1, _] => 1,
            _ => {
                return Err(Fault::new(
                    "these files come from more than one Brightspace assignment",
                )
                .help("grade each assignment's download by itself"));
            }
        };
        let groups: HashSet<_> =
            hints.listed.iter().flat_map(|row| &row.groups).map(String::as_str).collect();
        Sorter::by_name(items, |item| {
            let Some(DropboxName { numbers, person, time, prefix, file }) = split(item) else {
                return Ok(None);
            };
            let time = time.map(|text| time::moment(&text, Some(&hints.zone)));
            let time = time.transpose().map_err(|fault| {
                Fault::new(format!("{}: {}", item.name, fault.cause))
                    .help("download again with Brightspace set to English")
            })?;
            let (name, aliases) = group_of(person, &groups)
                .map_or_else(|| name_and_aliases(person), |group| (group.into(), Vec::new()));
            let separator = if file.is_empty() { "/" } else { " - " };
            Ok(Some(Upload {
                id: numbers[user].into(),
                name,
                aliases,
                time: time.map(|time| time.timestamp()),
                file: file.into(),
                reply_to: format!("{prefix}{separator}feedback.txt"),
                ..Upload::default()
            }))
        })
    }

    fn gradebook(&self, sheet: &Spreadsheet) -> Option<LmsSheet> {
        let id = sheet.column(&["org defined id"]);
        id.or(sheet.column(&["end-of-line indicator"]))?;
        let names = ["first name", "last name"].map(|heading| sheet.column(&[heading]));
        let group = sheet.column(&GROUP);
        let listing = |row: &SheetRow| Listing {
            id: row.cell(id).trim_start_matches('#').into(),
            name: names.map(|column| row.cell(column)).join(" ").trim().into(),
            groups: vec![row.cell(group).into()],
            ..Listing::default()
        };
        let rows = sheet.rows.iter().map(listing).collect();
        Some(LmsSheet { rows, may_have_other_ids: true, ..LmsSheet::default() })
    }

    /// `Sums Points Grade <Numeric MaxPoints:10 Weight:5>`
    fn heading<'a>(&self, heading: &'a str) -> Option<(&'a str, Option<f64>)> {
        static FORM: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"(?i)^(.*) Points Grade(?:.*MaxPoints:([0-9.,]+))?"));
        let parts = FORM.captures(heading)?;
        Some((parts.get(1)?.as_str(), parts.get(2).and_then(|max| sheet::number(max.as_str()))))
    }

    fn agrees(&self, listing: &Listing, person: &Person) -> bool {
        listing.is_like(&person.name)
    }

    fn why_unmatched(&self, _: &[&Person]) -> Option<Fault> {
        let fault = Fault::new("nobody in the download has a row in this gradebook");
        Some(fault.help("export it with first and last names, by which students are found; for groups, add a column `Group`"))
    }
}

fn split(item: &Item) -> Option<DropboxName<'_>> {
    static FORMS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let date = r"\p{L}+\.? [0-9]{1,2},? [0-9]{4}|[0-9]{1,2}\.? [\p{L} ]+\.?,? (?:de )?[0-9]{4}|[0-9]{4}-[0-9]{2}-[0-9]{2}";
        let clock = r"(?<hour>[0-9]{1,2})[_.h]?(?<minute>[0-9]{2})(?<half>\s?(?i:[ap]\.?m\.?))?";
        let timed = format!(r"(?: ?- |_)(?<date>{date}),? {clock})(?:(?: - |_)(?<file>.+))?$");
        let untimed = ")(?: - (?<file>.+))?$";
        let start = "^(?<prefix>(?<first>[0-9]+)-(?<second>[0-9]+) - (?<person>.+?)";
        [&timed, untimed].map(|end| pattern(&[start, end].concat()))
    });
    let [timed, untimed] = &*FORMS;
    // A zip for each student is named like the folder that it stands for.
    let zipped = archive::stem(&item.name).and_then(|stem| timed.captures(stem));
    let zipped = zipped.filter(|parts| parts.name("file").is_none());
    let parts =
        zipped.or_else(|| timed.captures(&item.name)).or_else(|| untimed.captures(&item.name))?;
    let [first, second, person, prefix, file, date, hour, minute, half] =
        ["first", "second", "person", "prefix", "file", "date", "hour", "minute", "half"]
            .map(|name| parts.name(name).map_or("", |part| part.as_str()));
    if date.is_empty() && item.is_folder() {
        // No file's name follows a folder's, so all the rest is the person.
        let (_, person) = item.name.split_once(" - ")?;
        let (numbers, prefix) = ([first, second], item.name.as_str());
        return Some(DropboxName { numbers, person, time: None, prefix, file: "" });
    }
    let time = (!date.is_empty()).then(|| format!("{date} {hour}:{minute}{half}"));
    Some(DropboxName { numbers: [first, second], person, time, prefix, file })
}

/// A group's name may be followed by that of the member who handed the attempt in.
fn group_of<'a>(person: &'a str, groups: &HashSet<&str>) -> Option<&'a str> {
    let starts = person.rmatch_indices(" - ").map(|(at, _)| &person[..at]);
    std::iter::once(person).chain(starts).find(|start| groups.contains(start))
}

/// Takes the login or the student number out of `N0123456 - Ada Example` or `N0123456_Ada_Example`.
fn name_and_aliases(person: &str) -> (String, Vec<String>) {
    let parts: Vec<_> = match person.split_once('_') {
        Some((number, name)) if !person.contains(" - ") && number.contains(char::is_numeric) => {
            vec![number, name]
        }
        _ => person.split(" - ").collect(),
    };
    // In `Anne - Marie Example`, the first word is part of the name.
    let is_name = |part: &str| {
        let is_capitalised =
            part.starts_with(char::is_uppercase) && part.contains(char::is_lowercase);
        (is_capitalised || !part.is_ascii()) && !part.contains(|c: char| c.is_numeric() || c == '@')
    };
    let is_alias = |part: &&str| {
        !part.contains(' ')
            && !is_name(part)
            && parts.iter().any(|it| it.contains([' ', '_']) && it != part)
    };
    let (aliases, name): (Vec<&str>, Vec<&str>) = parts.iter().copied().partition(is_alias);
    (name.join(" - ").replace('_', " "), aliases.into_iter().map(String::from).collect())
}
