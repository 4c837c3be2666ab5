//! Blackboard: `ASSIGNMENT_USERNAME_attempt_TIME_FILE` for every attempt, each with a receipt
//! `ASSIGNMENT_USERNAME_attempt_TIME.txt`, and a Grade Center that is keyed by user name.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;

use super::item::Item;
use super::service::{About, GROUP, Hints, IdKind, Listing, Lms, LmsSheet};
use super::student::{Sorter, Upload};
use crate::base::fault::Result;
use crate::base::patterns::pattern;
use crate::class::sheet::{self, SheetRow, Spreadsheet};

pub struct Blackboard;

/// A name, split at `_attempt_TIME`.
struct AttemptName<'a> {
    /// `ASSIGNMENT_USERNAME`. Both may hold underscores.
    owner: &'a str,
    time: DateTime,
    rest: &'a str,
}

/// What the receipts say.
#[derive(Default)]
struct Receipts {
    /// `ASSIGNMENT_`, where a receipt shows which part of its own name is the user name.
    prefix: Option<String>,
    /// Full names, by user name.
    names: HashMap<String, String>,
    /// What students called their files, by the name in the download. Blackboard alters some.
    originals: HashMap<String, String>,
}

impl Lms for Blackboard {
    fn about(&self) -> About {
        About {
            name: "blackboard",
            title: "a Blackboard download",
            ids: IdKind::Official,
            takes_feedback: false,
        }
    }

    fn made(&self, items: &[Item], _: &Hints) -> bool {
        let mut folders = items.iter().filter(|item| is_students_folder(item));
        let has_folders = folders.clone().nth(1).is_some();
        are_attempts(items) || (has_folders && folders.next().and_then(attempts_in).is_some())
    }

    fn sort(&self, items: Vec<Item>, hints: &Hints) -> Result<Sorter> {
        let open = |item: Item| attempts_in(&item).unwrap_or_else(|| vec![item]);
        let items: Vec<_> = items.into_iter().flat_map(open).collect();
        let receipts = Receipts::read(&items);
        let prefix = receipts.prefix.clone().unwrap_or_else(|| shared_prefix(&items, hints.listed));
        let upload = |item: &Item| {
            let AttemptName { owner, time, rest } = split(&item.name)?;
            let id = owner.strip_prefix(&prefix)?;
            let file = receipts.originals.get(&item.name).map(String::as_str);
            Some(Upload {
                id: id.into(),
                name: receipts.names.get(id).map_or(id, String::as_str).into(),
                time: hints.zone.to_timestamp(time).ok(),
                is_typed: rest == ".txt",
                file: file.or(rest.strip_prefix('_')).unwrap_or_default().into(),
                ..Upload::default()
            })
        };
        let mut sorter = Sorter::by_name(items, |item| Ok(upload(item)))?;
        // Text that a student typed is in the receipt, but every attempt has one of those.
        let attempts = sorter.students.values_mut().flat_map(|student| &mut student.attempts);
        for attempt in attempts.filter(|attempt| !attempt.parts.is_empty()) {
            attempt.typed = None;
        }
        Ok(sorter)
    }

    /// The headings are translated, but the user name is always in the third column.
    fn gradebook(&self, sheet: &Spreadsheet) -> Option<LmsSheet> {
        sheet.header.iter().find_map(|heading| self.heading(heading.trim()))?;
        let id = sheet.column(&["user name"]).or(Some(2));
        let group = sheet.column(&GROUP);
        let listing = |row: &SheetRow| Listing {
            id: row.cell(id).into(),
            groups: vec![row.cell(group).into()],
            ..Listing::default()
        };
        Some(LmsSheet { rows: sheet.rows.iter().map(listing).collect(), ..LmsSheet::default() })
    }

    /// `Sums [Total Pts: 10 Score] |123`
    fn heading<'a>(&self, heading: &'a str) -> Option<(&'a str, Option<f64>)> {
        let (title, about) = heading.rsplit_once(" [")?;
        let (about, number) = about.split_once(']')?;
        number.trim().strip_prefix('|')?.parse::<u64>().ok()?;
        Some((title.trim(), about.split(' ').find_map(sheet::number)))
    }
}

/// One such name is not enough, since a student may hand in a file that Blackboard once named.
fn are_attempts(items: &[Item]) -> bool {
    2 * items.iter().filter_map(|item| split(&item.name)).count() >= items.len().max(1)
}

fn is_students_folder(item: &Item) -> bool {
    item.is_container() && split(&item.name).is_none()
}

/// The attempts in a folder or a zip, where staff have sorted a download by student.
fn attempts_in(item: &Item) -> Option<Vec<Item>> {
    is_students_folder(item).then(|| item.children().ok())?.filter(|inside| are_attempts(inside))
}

fn split(name: &str) -> Option<AttemptName<'_>> {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(.+?)_attempt_([0-9]{4}(?:-[0-9]{2}){5})(.*)$"));
    let (_, [owner, time, rest]) = FORM.captures(name)?.extract();
    Some(AttemptName { owner, time: DateTime::strptime("%Y-%m-%d-%H-%M-%S", time).ok()?, rest })
}

/// `ASSIGNMENT_`, where no receipt shows it. Of the starts that all the names share, it is the one
/// that leaves the most user names and groups of the gradebook, or else the longest.
fn shared_prefix(items: &[Item], listed: &[Listing]) -> String {
    let owners: BTreeSet<_> =
        items.iter().filter_map(|item| Some(split(&item.name)?.owner)).collect();
    let listed: HashSet<_> = listed
        .iter()
        .flat_map(|row| row.groups.iter().chain([&row.id]))
        .map(String::as_str)
        .collect();
    let first = owners.first().copied().unwrap_or_default();
    let starts = first.match_indices('_').map(|(at, _)| &first[..=at]);
    let shared = starts.filter(|start| owners.iter().all(|owner| owner.starts_with(start)));
    let known =
        |start: &&str| owners.iter().filter(|it| listed.contains(&it[start.len()..])).count();
    shared.max_by_key(known).unwrap_or_default().into()
}

impl Receipts {
    /// A receipt is lines of `Label: value` in the course's language, so only their order is used.
    fn read(items: &[Item]) -> Self {
        let mut receipts = Self::default();
        for item in items {
            let Some(name) = split(&item.name).filter(|name| name.rest == ".txt") else { continue };
            let text = item.text();
            let values = text.lines().filter_map(|line| line.split_once(':'));
            let values: Vec<_> = values.map(|(_, value)| value.trim()).collect();
            // The first is `Full Name (username)`.
            let first = values.first().copied().unwrap_or_default();
            let both = first.strip_suffix(')').and_then(|both| both.rsplit_once('('));
            let (full_name, user) = both.unwrap_or((first, first));
            if let Some(prefix) = name.owner.strip_suffix(user).filter(|it| it.ends_with('_')) {
                receipts.prefix.get_or_insert_with(|| prefix.into());
                receipts.names.insert(user.into(), full_name.trim().replace(char::is_control, " "));
            }
            // Each file has its original name on one line, and its new name on the next.
            let attempt = item.name.trim_end_matches(".txt");
            let files = values.windows(2).filter(|pair| pair[1].starts_with(attempt));
            receipts.originals.extend(files.map(|pair| (pair[1].into(), pair[0].into())));
        }
        receipts
    }
}
