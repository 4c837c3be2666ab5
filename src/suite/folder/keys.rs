//! Parts a folder's own keys from those that its cases get.

use regex::Regex;
use serde::de::DeserializeOwned;
use toml::{Spanned, Table, Value};

use super::template::Template;
use crate::base::diagnose::in_plain_words;
use crate::base::fault::Fault;
use crate::base::paths;
use crate::suite::folder_table::{FolderKeys, FolderTable, OWN_KEYS};
use crate::suite::mistake::{Mistake, within};
use crate::suite::tables::CaseTable;

/// The folder's own keys, and the rest.
pub fn split(keys: &Spanned<FolderKeys>) -> Result<(FolderTable, Template), Mistake> {
    let (mut own, mut rest) = (Table::new(), Table::new());
    for (key, value) in keys.get_ref() {
        // Each key is first read alone, so that a mistake is shown at its line.
        within(key, |key| match OWN_KEYS.contains(&key.as_str()) {
            true => try_key::<FolderTable>("each", key, value),
            // A placeholder may be all that is wrong with a call, so it is tried once it is filled.
            false if key == "call" || key == "defines" => Ok(()),
            false => try_key::<CaseTable>("name", key, value),
        })?;
        let table = if OWN_KEYS.contains(&key.get_ref().as_str()) { &mut own } else { &mut rest };
        table.insert(key.get_ref().clone(), value.clone());
    }
    within(keys, |_| {
        let mut folder: FolderTable = own.try_into().map_err(|it| in_plain_words(it.message()))?;
        for pattern in folder.exclude.iter_mut().chain([&mut folder.each]) {
            *pattern = paths::as_typed(pattern);
        }
        if let Some(comment) = &folder.expected_comment {
            check_comment(&comment.0, &rest)?;
        }
        Ok::<_, Mistake>((folder, Template::new(rest)?))
    })
}

fn try_key<T: DeserializeOwned>(required: &str, key: &str, value: &Value) -> Result<(), Fault> {
    let alone = [(required.to_owned(), Value::from("")), (key.to_owned(), value.clone())];
    alone.into_iter().collect::<Table>().try_into::<T>().map(drop).map_err(|error| {
        let mut message = error.message().to_owned();
        if message.starts_with(&format!("unknown field `{key}`")) {
            message.extend(OWN_KEYS.map(|own| format!(", `{own}`")));
        }
        in_plain_words(&message)
    })
}

fn check_comment(comment: &Regex, rest: &Table) -> Result<(), Mistake> {
    let rivals = ["expected_file", "expected_text", "transcript", "step", "statistics", "call"];
    if let Some(rival) = rivals.into_iter().find(|key| rest.contains_key(*key)) {
        return Err(Mistake::clash(["expected_comment", rival], "a case has one expectation"));
    }
    if comment.captures_len() < 2 {
        let fault = Fault::new("`expected_comment` does not say which part is the expected line")
            .help("put that part in brackets, as in '// expect: (.*)'");
        return Err(Mistake { keys: vec!["expected_comment"], ..fault.into() });
    }
    Ok(())
}
