//! The students in a download, and what each handed in.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::item::Item;
use crate::base::fault::{Fault, Result};
use crate::submission::Tree;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// Unique in the class. It is text, so that `007` keeps its zeros.
    pub id: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub email: String,
    /// A login or a student number that the download gives besides the id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
}

pub struct Student {
    pub person: Person,
    /// There is always at least one.
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Default)]
pub struct Attempt {
    pub parts: Vec<Item>,
    pub time: Option<Timestamp>,
    /// Whether it is late, where the download says so without saying when.
    pub marked_late: Option<bool>,
    /// The times of earlier attempts whose files the download lacks.
    pub superseded: Vec<Timestamp>,
    /// The name in the download of text or a link that was typed into the service.
    pub typed: Option<String>,
    pub reply_to: String,
    /// What the students who handed this in together have in common. It is empty for one alone.
    pub team: String,
}

/// What the name of one file or folder in a download says.
#[derive(Debug, Default, PartialEq)]
pub struct Upload {
    pub id: String,
    pub name: String,
    pub aliases: Vec<String>,
    /// Uploads of one student with the same time are one attempt.
    pub time: Option<Timestamp>,
    pub is_late: Option<bool>,
    /// It holds text or a link that was typed into the service, and is no file of the student's.
    pub is_typed: bool,
    /// The path that a feedback file needs in a zip for the service to take it, if there is one.
    pub reply_to: String,
    /// What the student called the file. If it is empty, the item keeps its name.
    pub file: String,
}

/// Gathers the items of a download by student.
#[derive(Default)]
pub struct Sorter {
    pub students: BTreeMap<String, Student>,
    /// What belongs to nobody.
    pub strays: Vec<Item>,
}

impl Person {
    /// The key by which a class is sorted.
    pub fn order(&self) -> (String, String) {
        (self.name.to_lowercase(), self.id.clone())
    }

    /// The name, with the id where that says more.
    pub fn label(&self) -> String {
        if self.name == self.id { self.id.clone() } else { format!("{} ({})", self.name, self.id) }
    }
}

impl Attempt {
    pub fn tree(&self) -> Tree {
        Tree::new(self.parts.iter().flat_map(Item::entries).collect())
    }
}

impl Sorter {
    /// For a service whose names say whose each item is.
    pub fn by_name(
        items: Vec<Item>,
        read: impl Fn(&Item) -> Result<Option<Upload>>,
    ) -> Result<Self> {
        let mut sorter = Self::default();
        for item in items {
            match read(&item)? {
                Some(upload) => sorter.add(item, upload)?,
                None => sorter.strays.push(item),
            }
        }
        Ok(sorter)
    }

    fn add(&mut self, item: Item, upload: Upload) -> Result<()> {
        let Upload { id, name, aliases, time, is_late, is_typed, reply_to, file } = upload;
        if let Some(other) = self.students.get(&id).filter(|other| other.person.name != name) {
            let (first, item) = (&other.person.name, &item.name);
            return Err(Fault::new(format!("{item} has the id {id}, which {first} has too"))
                .help("two students' work would be mixed; say how the files are named, with --layout or --pattern"));
        }
        let attempts = self.attempts(Person { id, name, aliases, email: String::new() });
        let at = attempts.iter().position(|attempt| attempt.time == time).unwrap_or(attempts.len());
        attempts.resize_with(attempts.len().max(at + 1), || Attempt { time, ..Attempt::default() });
        let attempt = &mut attempts[at];
        attempt.marked_late = attempt.marked_late.max(is_late);
        if attempt.reply_to.is_empty() {
            attempt.reply_to = reply_to;
        }
        match is_typed {
            true => attempt.typed = Some(item.name),
            false => attempt.parts.push(if file.is_empty() { item } else { item.renamed(&file) }),
        }
        Ok(())
    }

    pub fn attempts(&mut self, person: Person) -> &mut Vec<Attempt> {
        let student = self.students.entry(person.id.clone());
        &mut student.or_insert(Student { person, attempts: Vec::new() }).attempts
    }
}
