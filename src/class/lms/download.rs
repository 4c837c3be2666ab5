//! Opens a download, finds the class inside the folders wrapped around it, and has its service
//! sort it into students. No student's file is read here.

use std::path::Path;

use super::item::Item;
use super::registry::Layout;
use super::service::Hints;
use super::student::{Sorter, Student};
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::submission::{Tree, names};

const MOST_WRAPPERS: usize = 3;
const MOST_SAMPLED: usize = 20;

pub struct Download {
    pub layout: Layout,
    pub students: Vec<Student>,
    /// Names at the top that belong to nobody.
    pub strays: Vec<String>,
}

impl Download {
    /// The results folder `out` may lie inside the download, and is then no student.
    pub fn open(path: &Path, hints: &Hints, out: &Path) -> Result<Self> {
        if disk::is_same(path, out) {
            return Err(Fault::new("--out is the folder of submissions").help("name a new folder"));
        }
        let mut items = Item::open(path)?;
        items.retain(|item| !item.is_at(out));
        let items = unwrapped(&items, hints.wanted).unwrap_or(items);
        let layout = Layout::of(&items);
        let Sorter { students, strays } = layout.sort(items, hints)?;
        if students.is_empty() {
            return Err(Fault::new(format!("{} holds no class", path.display())).help(
                "name a download from Canvas, Gradescope or Moodle, or a folder with a folder \
                 for each student; `fairmark check` grades one submission",
            ));
        }
        let mut students: Vec<_> = students.into_values().collect();
        students.sort_by_cached_key(|student| student.person.order());
        Ok(Self { layout, students, strays })
    }
}

/// What lies inside the only folder or archive, if that is a class and not one student's work.
fn unwrapped(items: &[Item], wanted: &[&str]) -> Option<Vec<Item>> {
    let mut inner = inside(items)?;
    for _ in 0..MOST_WRAPPERS {
        let is_from_service = Layout::of(&inner) != Layout::FOLDERS;
        if is_from_service || wanted.iter().any(|file| is_class(&inner, file)) {
            return Some(inner);
        }
        inner = inside(&inner)?;
    }
    None
}

fn inside(items: &[Item]) -> Option<Vec<Item>> {
    let containers: Vec<_> = items.iter().filter(|item| item.is_container()).collect();
    let [only] = &containers[..] else { return None };
    (Layout::of(items) == Layout::FOLDERS).then(|| only.children().ok())?
}

/// Whether enough folders hold the file for them to be students. Zipping a folder wraps it, so two
/// are enough in an archive. On disk it takes three, since two may be one student's drafts.
fn is_class(items: &[Item], file: &str) -> bool {
    let has_file = |item: &&Item| {
        let tree = Tree::new(item.entries());
        tree.entries().iter().any(|entry| names::likeness(entry.name(), file).is_some())
    };
    let containers = items.iter().filter(|item| item.is_container());
    let enough = if items.iter().any(Item::is_on_disk) { 3 } else { 2 };
    containers.take(MOST_SAMPLED).filter(has_file).nth(enough - 1).is_some()
}
