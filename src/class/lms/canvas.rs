//! Canvas: a flat zip of `NAME[_LATE]_USER_ATTACHMENT_FILE`, and a gradebook with the same user ids.

use std::sync::LazyLock;

use regex::Regex;

use super::item::Item;
use super::service::{About, Hints, IdKind, Listing, Lms, LmsSheet};
use super::student::{Sorter, Upload};
use crate::base::fault::Result;
use crate::class::sheet::{SheetRow, Spreadsheet};

pub struct Canvas;

impl Lms for Canvas {
    fn about(&self) -> About {
        About { name: "canvas", title: "a Canvas download", ids: IdKind::Internal }
    }

    fn made(&self, items: &[Item]) -> bool {
        let folders = items.iter().filter(|item| item.is_folder()).count();
        items.iter().filter_map(upload).count() >= folders.max(1)
    }

    fn sort(&self, items: Vec<Item>, _: &Hints) -> Result<Sorter> {
        Ok(Sorter::by_name(items, upload))
    }

    fn gradebook(&self, sheet: &Spreadsheet) -> Option<LmsSheet> {
        let id = sheet.column(&["section"]).and(sheet.column(&["id"]))?;
        let listing =
            |row: &SheetRow| Listing { id: row.cell(Some(id)).into(), ..Listing::default() };
        Some(LmsSheet { rows: sheet.rows.iter().map(listing).collect(), ..LmsSheet::default() })
    }

    /// Canvas adds the assignment's number: `Sums (123)`.
    fn column_title<'a>(&self, heading: &'a str) -> Option<&'a str> {
        let (title, number) = heading.strip_suffix(')')?.rsplit_once('(')?;
        number.parse::<u64>().is_ok().then(|| title.trim())
    }
}

fn upload(item: &Item) -> Option<Upload> {
    read_name(&item.name).filter(|_| !item.is_folder())
}

/// A student's name may hold underscores, so the first two numbers decide, as they do when Canvas
/// reads such a name back.
fn read_name(name: &str) -> Option<Upload> {
    static FORMS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let file = r"_(?:[0-9]+_(?<file>.+)|(?<entry>(?:text|link)\.html))$";
        let anonymous = "^(?<late>LATE_)?(?<student>anon)_(?<id>[0-9A-Za-z]+)";
        let named = "^(?<student>[^/]*?)(?<late>_LATE|_late)?_(?<id>[0-9]+)";
        [anonymous, named].map(|start| Regex::new(&[start, file].concat()).expect("it is valid"))
    });
    let [anonymous, named] = &*FORMS;
    let parts = anonymous.captures(name).filter(|parts| &parts["id"] != "LATE");
    let parts = parts.or_else(|| named.captures(name))?;
    Some(Upload {
        name: parts["student"].into(),
        id: parts["id"].into(),
        is_late: Some(parts.name("late").is_some()),
        file: parts.name("file").or(parts.name("entry"))?.as_str().into(),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn names_are_read_back(
            name in "[a-kñ王][a-k0-9]{0,6}(_[a-k][a-k0-9]{0,4}){0,2}",
            id in "[0-9]{1,7}",
            attachment: u32,
            is_late: bool,
            file in r"([0-9]{1,3}_|LATE_|[a-zé -]{1,4}_){0,3}[a-z]{1,5}(-1)?\.(c|zip)",
        ) {
            let late = if is_late { "_LATE" } else { "" };
            let read = read_name(&format!("{name}{late}_{id}_{attachment}_{file}"));
            prop_assert_eq!(read, Some(Upload { name, id, is_late: Some(is_late), file }));
        }
    }

    #[test]
    fn there_are_other_forms() {
        let read = |name| read_name(name).map(|name| (name.id, name.is_late, name.file));
        assert_eq!(read("LATE_anon_xY3z_88_a.c"), Some(("xY3z".into(), Some(true), "a.c".into())));
        assert_eq!(read("ada_17_text.html"), Some(("17".into(), Some(false), "text.html".into())));
        assert_eq!(read("lab_1_notes.txt"), None);
    }
}
