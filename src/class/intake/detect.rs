//! Tells which LMS made a download, and finds the class inside the folders wrapped around it.

use super::{Item, Layout, gradescope, lms};
use crate::submission::{Tree, names};

const MOST_WRAPPERS: usize = 3;
const MOST_SAMPLED: usize = 20;

pub fn layout(items: &[Item]) -> Layout {
    let count = |layout| items.iter().filter(|item| lms::parse(layout, item).is_some()).count();
    let folders = items.iter().filter(|item| item.is_folder()).count();
    if items.iter().any(gradescope::is_metadata) {
        Layout::Gradescope
    } else if count(Layout::Moodle) > 0 {
        Layout::Moodle
    } else if count(Layout::Canvas) >= folders.max(1) {
        Layout::Canvas
    } else {
        Layout::Folders
    }
}

/// What lies inside the only folder or archive, if that is a class and not one student's work.
pub fn unwrapped(items: &[Item], wanted: &[&str]) -> Option<Vec<Item>> {
    let mut inner = inside(items)?;
    for _ in 0..MOST_WRAPPERS {
        if layout(&inner) != Layout::Folders || wanted.iter().any(|file| is_class(&inner, file)) {
            return Some(inner);
        }
        inner = inside(&inner)?;
    }
    None
}

fn inside(items: &[Item]) -> Option<Vec<Item>> {
    let containers: Vec<_> = items.iter().filter(|item| item.is_container()).collect();
    let ([only], Layout::Folders) = (&containers[..], layout(items)) else { return None };
    only.children().ok()
}

/// Zipping a folder wraps it, so two copies of the file will do in an archive. On disk, two may as
/// well be one student's drafts.
fn is_class(items: &[Item], file: &str) -> bool {
    let has_file = |item: &&Item| {
        let tree = Tree::new(item.entries());
        tree.entries().iter().any(|entry| names::likeness(entry.name(), file).is_some())
    };
    let containers = items.iter().filter(|item| item.is_container());
    let enough = if items.iter().any(Item::is_on_disk) { 3 } else { 2 };
    containers.take(MOST_SAMPLED).filter(has_file).nth(enough - 1).is_some()
}
