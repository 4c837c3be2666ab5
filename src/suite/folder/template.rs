//! The keys that a folder's cases share, with placeholders for each one's file.

use toml::{Table, Value};

use crate::base::fault::{Fault, Result};
use crate::base::paths;

const PLACEHOLDERS: [&str; 3] = ["{path}", "{stem}", "{name}"];

/// Keys whose text the program sees. It cannot read the suite, so a file that one of them names is
/// put in its working folder.
const SEEN_KEYS: [&str; 8] = ["args", "env", "step", "stdin", "dialogue", "call", "repl", "given"];

/// Keys that describe a case, and give the program nothing.
const LABEL_KEYS: [&str; 5] = ["name", "title", "hint", "expected_file", "expected_text"];

pub struct Template {
    keys: Table,
    gives_the_file: bool,
}

impl Template {
    pub fn new(mut keys: Table) -> Result<Self> {
        let varying =
            || keys.iter().filter(|(_, value)| varies(value)).map(|(key, _)| key.as_str());
        if varying().all(|key| LABEL_KEYS.contains(&key)) {
            return Err(Fault::new("nothing gives these files to the program")
                .help("add `stdin_file = \"{path}\"` or `args = [\"{path}\"]`"));
        }
        let gives_the_file = varying().any(|key| SEEN_KEYS.contains(&key))
            && !keys.get("files").is_some_and(stores_the_file)
            && keys.get("expected_file").and_then(Value::as_str) != Some("{path}");
        keys.entry("name").or_insert("{path}".into());
        Ok(Self { keys, gives_the_file })
    }

    /// The `[[case]]` table of one file.
    pub fn filled(&self, path: &str) -> Table {
        // A file from outside the suite still needs a name, and a place in the working folder.
        let parts =
            path.split('/').filter(|part| !matches!(*part, "" | "..") && !part.ends_with(':'));
        let inside = parts.collect::<Vec<_>>().join("/");
        let mut case = Table::new();
        for (key, value) in &self.keys {
            let is_shown = key == "name" || key == "writes" || SEEN_KEYS.contains(&key.as_str());
            case.insert(
                key.clone(),
                fill_all(value, if is_shown { &inside } else { path }, &inside),
            );
        }
        if self.gives_the_file
            && let Value::Table(files) = case.entry("files").or_insert(Table::new().into())
        {
            let stored: Table = [("path".to_owned(), path.into())].into_iter().collect();
            files.entry(inside).or_insert(stored.into());
        }
        case
    }

    pub fn expected_file(&self, path: &str) -> Option<String> {
        Some(fill(self.keys.get("expected_file")?.as_str()?, path))
    }

    /// Removes a key that is the same for every file, and says whether there was one.
    pub fn take_if_constant(&mut self, key: &str) -> bool {
        self.keys.get(key).is_some_and(|value| !varies(value)) && self.keys.remove(key).is_some()
    }
}

/// Whether the author's own `files` puts the file in the working folder, under some name.
fn stores_the_file(files: &Value) -> bool {
    let mut stored = files.as_table().into_iter().flat_map(Table::values);
    stored.any(|file| file.get("path").and_then(Value::as_str) == Some("{path}"))
}

fn varies(value: &Value) -> bool {
    let has_one = |text: &str| PLACEHOLDERS.iter().any(|mark| text.contains(mark));
    match value {
        Value::String(text) => has_one(text),
        Value::Array(items) => items.iter().any(varies),
        Value::Table(table) => table.iter().any(|(key, value)| has_one(key) || varies(value)),
        _ => false,
    }
}

/// The keys of a table, such as those of `files`, are names in the working folder.
fn fill_all(value: &Value, path: &str, inside: &str) -> Value {
    match value {
        Value::String(text) => fill(text, path).into(),
        Value::Array(items) => {
            Value::Array(items.iter().map(|item| fill_all(item, path, inside)).collect())
        }
        Value::Table(table) => {
            let entry =
                |(key, value): (&String, _)| (fill(key, inside), fill_all(value, path, inside));
            Value::Table(table.iter().map(entry).collect())
        }
        other => other.clone(),
    }
}

/// One pass, since a file's own name may hold a placeholder.
fn fill(text: &str, path: &str) -> String {
    let (name, extension) = paths::split(paths::name(path));
    let values = [path, &path[..path.len() - extension.len()], name];
    let pieces = text.split_inclusive('}').flat_map(|piece| {
        let mut marks = PLACEHOLDERS.into_iter().zip(values);
        marks
            .find_map(|(mark, value)| Some([piece.strip_suffix(mark)?, value]))
            .unwrap_or([piece, ""])
    });
    pieces.collect()
}
