//! The names that Canvas and Moodle give to what students upload.

use std::sync::LazyLock;

use regex::Regex;

use super::{Item, Layout};

#[derive(Debug, PartialEq)]
pub struct Name {
    pub student: String,
    pub id: String,
    pub is_late: Option<bool>,
    /// What the student called it. Empty for a folder.
    pub file: String,
}

pub fn parse(layout: Layout, item: &Item) -> Option<Name> {
    match layout {
        Layout::Canvas if !item.is_folder() => canvas(&item.name),
        Layout::Moodle => moodle(&item.name),
        _ => None,
    }
}

/// `NAME[_LATE]_USER_ATTACHMENT_FILE`. A name may hold underscores, so the first two numbers
/// decide, as they do when Canvas reads such a name back.
fn canvas(name: &str) -> Option<Name> {
    static FORMS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let file = r"_(?:[0-9]+_(?<file>.+)|(?<entry>(?:text|link)\.html))$";
        let anonymous = "^(?<late>LATE_)?(?<student>anon)_(?<id>[0-9A-Za-z]+)";
        let named = "^(?<student>[^/]*?)(?<late>_LATE|_late)?_(?<id>[0-9]+)";
        [anonymous, named].map(|start| Regex::new(&[start, file].concat()).expect("it is valid"))
    });
    let [anonymous, named] = &*FORMS;
    let parts = anonymous.captures(name).filter(|parts| &parts["id"] != "LATE");
    let parts = parts.or_else(|| named.captures(name))?;
    Some(Name {
        student: parts["student"].into(),
        id: parts["id"].into(),
        is_late: Some(parts.name("late").is_some()),
        file: parts.name("file").or(parts.name("entry"))?.as_str().into(),
    })
}

/// `FULL NAME_PARTICIPANT_assignsubmission_TYPE[_[FILE]]`.
fn moodle(name: &str) -> Option<Name> {
    let (person, upload) = name.split_once("_assignsubmission_")?;
    let (student, id) = person.rsplit_once('_')?;
    let file = upload.split_once('_').map_or("", |(_, file)| file);
    let is_number = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| Name {
        student: student.into(),
        id: id.into(),
        is_late: None,
        file: file.into(),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const FILE: &str = r"([0-9]{1,3}_|LATE_|[a-zé -]{1,4}_){0,3}[a-z]{1,5}(-1)?\.(c|zip)";

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn canvas_names_are_read_back(
            student in "[a-kñ王][a-k0-9]{0,6}(_[a-k][a-k0-9]{0,4}){0,2}",
            id in "[0-9]{1,7}",
            attachment: u32,
            is_late: bool,
            file in FILE,
        ) {
            let late = if is_late { "_LATE" } else { "" };
            let read = canvas(&format!("{student}{late}_{id}_{attachment}_{file}"));
            prop_assert_eq!(read, Some(Name { student, id, is_late: Some(is_late), file }));
        }

        #[test]
        fn moodle_names_are_read_back(
            student in "[A-Zé' =.-]{1,9}( [0-9]{1,3})?",
            id in "[0-9]{1,7}",
            file in prop_oneof![Just(String::new()), FILE],
        ) {
            let read = moodle(&format!("{student}_{id}_assignsubmission_file_{file}"));
            prop_assert_eq!(read, Some(Name { student, id, is_late: None, file }));
        }

        #[test]
        fn no_name_is_read_without_an_id(name in "(_|LATE|anon|1|é|text.html|assignsubmission){0,9}") {
            for read in [canvas(&name), moodle(&name)].into_iter().flatten() {
                let marked = format!("_{}_", read.id);
                prop_assert!(!read.id.is_empty() && name.contains(&marked));
            }
        }
    }

    #[test]
    fn canvas_has_other_forms() {
        let read = |name| canvas(name).map(|name| (name.id, name.is_late, name.file));
        assert_eq!(read("LATE_anon_xY3z_88_a.c"), Some(("xY3z".into(), Some(true), "a.c".into())));
        assert_eq!(read("ada_17_text.html"), Some(("17".into(), Some(false), "text.html".into())));
        assert_eq!(read("lab_1_notes.txt"), None);
    }
}
