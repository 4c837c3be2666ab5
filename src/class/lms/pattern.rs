//! Any other service, by a regular expression of the instructor's own. Its named groups say which
//! part of a name is the student's `id` and, if they are there, the `name`, `file` and `time`.

use regex::Regex;

use super::item::Item;
use super::service::{About, Hints, IdKind, Lms};
use super::student::{Sorter, Upload};
use crate::base::fault::{Fault, Result};
use crate::class::time;

const GROUPS: [&str; 4] = ["id", "name", "file", "time"];

pub struct OwnPattern;

impl OwnPattern {
    /// The pattern must match a whole name.
    pub fn compile(text: &str) -> Result<Regex> {
        let fault = |cause: String| {
            Fault::new(cause).help(r"write it like '(?<id>\d+)-(?<name>[^-]+)-(?<file>.+)'")
        };
        let pattern = Regex::new(text).and_then(|_| Regex::new(&format!("^(?:{text})$")));
        let pattern = pattern.map_err(|error| fault(format!("--pattern: {error}")))?;
        let groups: Vec<_> = pattern.capture_names().flatten().collect();
        match groups.iter().find(|group| !GROUPS.contains(group)) {
            Some(other) => Err(fault(format!(
                "--pattern has a group `{other}`, which is none of id, name, file and time"
            ))),
            None if !groups.contains(&"id") => Err(fault("--pattern has no group `id`".into())),
            None => Ok(pattern),
        }
    }
}

impl Lms for OwnPattern {
    fn about(&self) -> About {
        About {
            name: "pattern",
            title: "files named by your pattern",
            ids: IdKind::Any,
            takes_feedback: false,
        }
    }

    fn made(&self, items: &[Item], hints: &Hints) -> bool {
        let Some(pattern) = &hints.pattern else { return false };
        within_reach(items.to_vec(), pattern).iter().any(|item| pattern.is_match(&item.name))
    }

    fn sort(&self, items: Vec<Item>, hints: &Hints) -> Result<Sorter> {
        let Some(pattern) = &hints.pattern else { return Ok(Sorter::default()) };
        Sorter::by_name(within_reach(items, pattern), |item| {
            let Some(parts) = pattern.captures(&item.name) else { return Ok(None) };
            let part = |name| parts.name(name).map(|it| it.as_str()).filter(|it| !it.is_empty());
            let Some(id) = part("id") else { return Ok(None) };
            let time = part("time").map(|text| time::in_file_name(text, &hints.zone)).transpose();
            let time = time.map_err(|fault| Fault {
                cause: format!("{}: {}", item.name, fault.cause),
                help: None,
            })?;
            Ok(Some(Upload {
                id: id.into(),
                name: part("name").unwrap_or(id).into(),
                time: time.map(|time| time.timestamp()),
                file: part("file").or(item.name.rsplit('/').next()).unwrap_or_default().into(),
                ..Upload::default()
            }))
        })
    }
}

/// Opens one level of folders for each `/` in the pattern, so that it can match `section/student`.
fn within_reach(mut items: Vec<Item>, pattern: &Regex) -> Vec<Item> {
    for _ in pattern.as_str().matches('/') {
        let open = |item: Item| {
            let is_closed = !item.is_folder() || pattern.is_match(&item.name);
            let Some(children) = (!is_closed).then(|| item.children().ok()).flatten() else {
                return vec![item];
            };
            let inside = |child: Item| {
                let path = format!("{}/{}", item.name, child.name);
                child.renamed(&path)
            };
            children.into_iter().map(inside).collect()
        };
        items = items.into_iter().flat_map(open).collect();
    }
    items
}
