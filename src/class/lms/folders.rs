//! A folder or an archive for each student or, where there are none, a source file for each.
//! MarkUs's download is like this, and so is a set of git clones.

use super::item::Item;
use super::service::{About, Hints, IdKind, Lms};
use super::student::{Sorter, Upload};
use crate::base::fault::Result;
use crate::submission::{archive, names};

pub struct Folders;

impl Lms for Folders {
    fn about(&self) -> About {
        About {
            name: "folders",
            title: "a folder for each student",
            ids: IdKind::Any,
            takes_feedback: false,
        }
    }

    fn made(&self, _: &[Item], _: &Hints) -> bool {
        true
    }

    fn sort(&self, items: Vec<Item>, Hints { wanted, .. }: &Hints) -> Result<Sorter> {
        let is_flat = !items.iter().any(|item| item.is_container() || item.is_named(wanted));
        let is_source = |end: &str| wanted.iter().any(|file| names::split(file).1 == end);
        let upload = |item: &Item| {
            let (stem, extension) = names::split(&item.name);
            let id = match archive::stem(&item.name) {
                _ if item.is_folder() => &item.name,
                None => (is_flat && is_source(extension)).then_some(stem)?,
                Some(stem) => stem,
            };
            let file = item.name.clone();
            Some(Upload { id: id.into(), name: id.into(), file, ..Upload::default() })
        };
        Sorter::by_name(items, |item| Ok(upload(item)))
    }
}
