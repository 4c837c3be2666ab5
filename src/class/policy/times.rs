//! When each student handed in, and who has an extension. It is read from an instructor's CSV, or
//! from an LMS's gradebook that has the times.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use jiff::{Span, ZonedDateTime};

use super::scope::{Fit, Scope};
use crate::base::fault::{Fault, Result};
use crate::class::lms::{Layout, Listing, Person, Roster, roster};
use crate::class::sheet::{SheetRow, Spreadsheet};
use crate::class::time;

const SUBMITTED: [&str; 6] = [
    "submitted",
    "submitted at",
    "submission time",
    "last modified (submission)",
    "time",
    "timestamp",
];
const EXTENSION: [&str; 4] = ["extension", "extension due date", "due", "due date"];

/// By student id.
#[derive(Debug, Default)]
pub struct Times {
    pub submitted: BTreeMap<String, ZonedDateTime>,
    pub extended: BTreeMap<String, ZonedDateTime>,
    /// Those who uploaded files and never handed them in.
    pub drafts: BTreeSet<String>,
    /// The people with a time who are not in the download.
    pub strangers: Vec<String>,
}

impl Times {
    /// Adds one file, for the students who have no time, or no extension, from an earlier one.
    pub fn read(
        &mut self,
        path: &Path,
        due: Option<&ZonedDateTime>,
        scope: &Scope,
        layout: Layout,
        people: &[&Person],
    ) -> Result<()> {
        let sheet = Spreadsheet::read(path, &[&roster::headings()[..], &SUBMITTED].concat())?;
        let listed = Layout::of_sheet(&sheet).map(|(_, listed)| listed).unwrap_or_default();
        let (submitted, extension) = (sheet.column(&SUBMITTED), sheet.column(&EXTENSION));
        if submitted.or(extension).is_none() && !listed.has_times_or_drafts() {
            return Err(sheet
                .fault("has no times")
                .help("name a column `submitted` or `extension`"));
        }
        let roster = Roster::new(&sheet, layout, people);
        let mut new = Self::default();
        for row in &sheet.rows {
            sheet.check_width(row)?;
            let listing = listed.rows.get(row.index).filter(|_| listed.has_times_or_drafts());
            let has_time = |at: &usize| self.submitted.contains_key(&people[*at].id);
            let is_known = roster.find(row).is_some_and(|(found, _)| found.iter().all(has_time));
            let mut add = || {
                match if listing.is_some() { Fit::Exact } else { scope.fit(&sheet, row)? } {
                    Fit::Exact | Fit::Whole => {}
                    Fit::Part => return Err(Fit::Part.mismatch(scope.target())),
                    Fit::Other | Fit::Unknown => return Ok(()),
                }
                let (submitted, extended) = match (due, listing) {
                    (None, _) => (None, None),
                    (Some(due), Some(listing)) => from_service(listing, due, is_known)?,
                    (Some(due), None) => (
                        given(row, submitted)
                            .map(|at| time::moment(at, Some(due.time_zone())))
                            .transpose()?,
                        given(row, extension).map(|text| extended(text, due)).transpose()?,
                    ),
                };
                let (has_time, is_draft) = (
                    submitted.is_some() || extended.is_some(),
                    listing.is_some_and(|it| it.is_draft),
                );
                if !has_time && !is_draft {
                    return Ok(());
                }
                let Some(id) = roster.one(row)?.map(|at| &people[at].id) else {
                    self.strangers.extend(has_time.then(|| roster.label(row)));
                    return Ok(());
                };
                // A service lists a group's members one by one, and any of them may have its extension.
                if let (None, Some(one), Some(other)) = (listing, &extended, new.extended.get(id))
                    && one != other
                {
                    let (one, other) = (time::show(one), time::show(other));
                    let cause =
                        format!("this extension ends {one}, and an earlier row's ends {other}");
                    return Err(
                        Fault::new(cause).help("keep one of the two; they are not added up")
                    );
                }
                keep_latest(&mut new.submitted, id, submitted);
                keep_latest(&mut new.extended, id, extended);
                self.drafts.extend(is_draft.then(|| id.clone()));
                Ok(())
            };
            add().map_err(|fault| sheet.at(row, fault))?;
        }
        for (known, mut new) in
            [(&mut self.submitted, new.submitted), (&mut self.extended, new.extended)]
        {
            new.append(known);
            *known = new;
        }
        self.strangers.sort();
        self.strangers.dedup();
        Ok(())
    }
}

/// The time of submission, and the student's own due date if it is later than the class's.
/// A time that `is_known` from another file is not read, so that staff can mend an unreadable one.
fn from_service(
    listing: &Listing,
    due: &ZonedDateTime,
    is_known: bool,
) -> Result<(Option<ZonedDateTime>, Option<ZonedDateTime>)> {
    let zone = Some(due.time_zone());
    let submitted = (!is_known && !listing.submitted.is_empty())
        .then(|| time::moment(&listing.submitted, zone));
    let own = listing.own_dates.iter().map(|text| time::deadline(text, zone));
    let both = submitted.transpose().and_then(|at| Ok((at, own.collect::<Result<Vec<_>>>()?)));
    let (submitted, own) = both.map_err(|fault| {
        fault
            .help("download it again with the site set to English, and save it with no spreadsheet")
    })?;
    Ok((submitted, own.into_iter().filter(|own| own > due).max()))
}

fn given(row: &SheetRow, column: Option<usize>) -> Option<&str> {
    Some(row.cell(column)).filter(|cell| !matches!(*cell, "" | "-"))
}

/// A new due date, or a length of time such as `2 days`.
fn extended(text: &str, due: &ZonedDateTime) -> Result<ZonedDateTime> {
    let span = text.to_lowercase().replace(char::is_whitespace, " ").parse::<Span>().ok();
    // `48:00` is a length to the library, and may be a time of day to a person.
    let until = match span.filter(|_| !text.contains(':')) {
        Some(span) => {
            due.checked_add(span).map_err(|_| Fault::new(format!("`{text}` is too long")))
        }
        None => time::deadline(text, Some(due.time_zone())).map_err(|fault| {
            fault.help("write a length like `2 days` or `36h`, or a time like 2026-03-04 17:00")
        }),
    }?;
    if until < *due {
        let cause = format!("the extension `{text}` ends before the due date, {}", time::show(due));
        return Err(Fault::new(cause).help("check its year and its month, or take the row out"));
    }
    Ok(until)
}

/// The files in a download are those of the last upload.
fn keep_latest(times: &mut BTreeMap<String, ZonedDateTime>, id: &str, time: Option<ZonedDateTime>) {
    if let Some(latest) = time.max(times.get(id).cloned()) {
        times.insert(id.into(), latest);
    }
}
