//! Moodle: names like `FULL NAME_NUMBER_assignsubmission_TYPE[_[FILE]]`, and a grading worksheet
//! whose rows start with `Participant NUMBER`.

use super::item::Item;
use super::service::{About, Hints, IdKind, Listing, Lms, LmsSheet};
use super::student::{Sorter, Upload};
use crate::base::fault::Result;
use crate::class::sheet::{self, SheetRow, Spreadsheet};

pub struct Moodle;

impl Lms for Moodle {
    fn about(&self) -> About {
        About { name: "moodle", title: "a Moodle download", ids: IdKind::Internal }
    }

    fn made(&self, items: &[Item]) -> bool {
        items.iter().any(|item| read_name(&item.name).is_some())
    }

    fn sort(&self, items: Vec<Item>, _: &Hints) -> Result<Sorter> {
        Ok(Sorter::by_name(items, |item| read_name(&item.name)))
    }

    /// Moodle translates the heading and the word `Participant`, but the column stays first.
    fn gradebook(&self, sheet: &Spreadsheet) -> Option<LmsSheet> {
        let first = sheet.rows.first()?;
        let is_alike = |row: &SheetRow| {
            let (word, number) = participant(row.cell(Some(0)));
            !word.is_empty() && !number.is_empty() && word == participant(first.cell(Some(0))).0
        };
        let is_translated = sheet.header.len() >= 7
            && sheet.column(&["student", "id", "user id", "user name"]).is_none()
            && sheet.rows.iter().all(is_alike);
        let id = sheet.column(&["identifier"]).or(is_translated.then_some(0))?;
        let group = sheet.column(&["group"]);
        let listing = |row: &SheetRow| Listing {
            id: participant(row.cell(Some(id))).1.into(),
            group: row.cell(group).into(),
        };
        Some(LmsSheet {
            rows: sheet.rows.iter().map(listing).collect(),
            full_mark: sheet::number(first.cell(sheet.column(&["maximum grade"]))),
            has_times: sheet.column(&["last modified (submission)"]).is_some(),
        })
    }
}

fn read_name(name: &str) -> Option<Upload> {
    let (person, upload) = name.split_once("_assignsubmission_")?;
    let (name, id) = person.rsplit_once('_')?;
    let file = upload.split_once('_').map_or("", |(_, file)| file);
    let is_number = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| Upload { name: name.into(), id: id.into(), is_late: None, file: file.into() })
}

/// Splits `Participant 12` into the word and the number.
fn participant(cell: &str) -> (&str, &str) {
    cell.split_at(cell.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn names_are_read_back(
            name in "[A-Zé' =.-]{1,9}( [0-9]{1,3})?",
            id in "[0-9]{1,7}",
            file in r"(([0-9]{1,3}_|[a-zé -]{1,4}_){0,3}[a-z]{1,5}\.(c|zip))?",
        ) {
            let read = read_name(&format!("{name}_{id}_assignsubmission_file_{file}"));
            prop_assert_eq!(read, Some(Upload { name, id, is_late: None, file }));
        }
    }
}
