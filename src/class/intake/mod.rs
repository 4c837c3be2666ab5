//! Sorts a download into students, whichever LMS made it. No student's file is read here.

mod detect;
mod gradescope;
mod item;
mod lms;
mod yaml;

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::submission::{Tree, archive, names};
use item::Item;

pub struct Download {
    pub layout: Layout,
    pub students: Vec<Student>,
    /// Names at the top that belong to nobody.
    pub strays: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    Canvas,
    Gradescope,
    Moodle,
    Folders,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// Unique in the class, and always text.
    pub id: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub email: String,
}

pub struct Student {
    pub person: Person,
    /// Never empty. Only Gradescope gives more than one.
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Default)]
pub struct Attempt {
    parts: Vec<Item>,
    pub time: Option<Timestamp>,
    /// Whether it is late, where the download says so without saying when.
    pub marked_late: Option<bool>,
    /// The times of earlier attempts whose files the download lacks.
    pub superseded: Vec<Timestamp>,
}

impl Attempt {
    pub fn tree(&self) -> Tree {
        Tree::new(self.parts.iter().flat_map(Item::entries).collect())
    }
}

impl Layout {
    pub fn title(self) -> &'static str {
        match self {
            Self::Canvas => "a Canvas download",
            Self::Gradescope => "a Gradescope export",
            Self::Moodle => "a Moodle download",
            Self::Folders => "a folder for each student",
        }
    }
}

impl Download {
    /// `wanted` are the files that students hand in. `out` is no student, even if it lies here.
    pub fn open(path: &Path, wanted: &[&str], out: &Path) -> Result<Self> {
        if disk::is_same(path, out) {
            return Err(Fault::new("--out is the folder of submissions").help("name a new folder"));
        }
        let mut items = Item::open(path)?;
        items.retain(|item| !item.is_at(out));
        let items = detect::unwrapped(&items, wanted).unwrap_or(items);
        let mut download = match detect::layout(&items) {
            Layout::Gradescope => gradescope::sort(items)?,
            Layout::Folders => sort_folders(items, wanted),
            layout => sort_by_name(layout, items),
        };
        if download.students.is_empty() {
            return Err(Fault::new(format!("{} holds no class", path.display())).help(
                "name a download from Canvas, Gradescope or Moodle, or a folder with a folder \
                 for each student; `fairmark check` grades one submission",
            ));
        }
        download.students.sort_by_cached_key(|student| student.person.order());
        Ok(download)
    }
}

impl Person {
    /// What a class is sorted by.
    pub fn order(&self) -> (String, String) {
        (self.name.to_lowercase(), self.id.clone())
    }

    /// The name, with the id where that says more.
    pub fn label(&self) -> String {
        if self.name == self.id { self.id.clone() } else { format!("{} ({})", self.name, self.id) }
    }
}

fn sort_by_name(layout: Layout, items: Vec<Item>) -> Download {
    let mut sorter = Sorter::default();
    for item in items {
        let Some(name) = lms::parse(layout, &item) else {
            sorter.strays.push(item.name);
            continue;
        };
        let attempt = sorter.attempt_of(name.id, name.student);
        attempt.marked_late = attempt.marked_late.max(name.is_late);
        attempt.parts.push(item.renamed(&name.file));
    }
    sorter.finish(layout)
}

/// A folder or an archive for each student or, where there are none, a source file for each.
fn sort_folders(items: Vec<Item>, wanted: &[&str]) -> Download {
    let is_flat = !items.iter().any(|item| item.is_container() || item.is_named(wanted));
    let is_source = |extension| wanted.iter().any(|file| names::split(file).1 == extension);
    let mut sorter = Sorter::default();
    for item in items.iter() {
        let (stem, extension) = names::split(&item.name);
        let owner = match archive::stem(&item.name) {
            _ if item.is_folder() => Some(item.name.as_str()),
            None => (is_flat && is_source(extension)).then_some(stem),
            stem => stem,
        };
        match owner {
            Some(id) => sorter.attempt_of(id.into(), id.into()).parts.push(item.clone()),
            None => sorter.strays.push(item.name.clone()),
        }
    }
    sorter.finish(Layout::Folders)
}

#[derive(Default)]
struct Sorter {
    students: BTreeMap<String, Student>,
    strays: Vec<String>,
}

impl Sorter {
    fn student(&mut self, person: Person) -> &mut Student {
        self.students.entry(person.id.clone()).or_insert(Student { person, attempts: Vec::new() })
    }

    /// The one attempt of a student who can have no more.
    fn attempt_of(&mut self, id: String, name: String) -> &mut Attempt {
        let attempts = &mut self.student(Person { id, name, ..Person::default() }).attempts;
        attempts.resize_with(1, Attempt::default);
        &mut attempts[0]
    }

    fn finish(self, layout: Layout) -> Download {
        Download { layout, students: self.students.into_values().collect(), strays: self.strays }
    }
}
