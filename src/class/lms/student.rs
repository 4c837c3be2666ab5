//! The students in a download, and what each handed in.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::item::Item;
use crate::submission::Tree;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Person {
    /// Unique in the class. It is text, so that `007` keeps its zeros.
    pub id: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub email: String,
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
}

/// What the name of one file or folder in a download says.
#[derive(Debug, Default, PartialEq)]
pub struct Upload {
    pub id: String,
    pub name: String,
    pub is_late: Option<bool>,
    /// What the student called the file. It is empty for a folder.
    pub file: String,
}

/// Gathers the items of a download by student.
#[derive(Default)]
pub struct Sorter {
    pub students: BTreeMap<String, Student>,
    /// The names that belong to nobody.
    pub strays: Vec<String>,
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
    pub fn by_name(items: Vec<Item>, read: impl Fn(&Item) -> Option<Upload>) -> Self {
        let mut sorter = Self::default();
        for item in items {
            let Some(Upload { id, name, is_late, file }) = read(&item) else {
                sorter.strays.push(item.name);
                continue;
            };
            let attempts = sorter.attempts(Person { id, name, ..Person::default() });
            attempts.resize_with(1, Attempt::default);
            attempts[0].marked_late = attempts[0].marked_late.max(is_late);
            attempts[0].parts.push(item.renamed(&file));
        }
        sorter
    }

    pub fn attempts(&mut self, person: Person) -> &mut Vec<Attempt> {
        let student = self.students.entry(person.id.clone());
        &mut student.or_insert(Student { person, attempts: Vec::new() }).attempts
    }
}
