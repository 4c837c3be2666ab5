//! Puts a case's values in place of those that a script sets for itself.

use serde::Deserialize;

use super::ToolCommand;
use crate::base::fault::Result;
use crate::base::text::name_likeness;
use crate::model::{File, Value};

/// What a language provides for `given` and for a `[script]` table.
pub trait Variables: Sync {
    /// The command that surveys a script, and its files. It makes one file, a [`Survey`] as JSON.
    fn survey_command(&self, script: &File) -> Result<(ToolCommand, Vec<File>)>;

    /// Spares most programs that read their input the time that a survey takes.
    fn plainly_reads_input(&self, script: &File) -> bool;

    /// The script, with each name set to an expression. Lines keep their numbers.
    fn with_values(&self, script: &File, values: Vec<(&Binding, &str)>) -> File;
}

/// Where a script sets its variables, and whether it reads input.
#[derive(Debug, Deserialize)]
pub struct Survey {
    /// In the order of the text, and those inside `main` last.
    assignments: Vec<Binding>,
    reads_input: bool,
    /// The strings that the script compares something with.
    compared: Vec<String>,
}

/// One name that a statement assigns to. Offsets are those of the whole statement.
#[derive(Debug, Deserialize)]
pub struct Binding {
    pub name: String,
    pub start: usize,
    pub end: usize,
    /// The statement sets nothing else.
    pub is_alone: bool,
    /// How deep lists nest in the value. It is 0 unless that is written as a list with items.
    list_depth: usize,
    strings: Vec<String>,
}

impl Survey {
    /// The first assignment to a name, or a sentence that says that there is none.
    pub fn first(&self, name: &str) -> Result<&Binding, String> {
        self.assignments.iter().find(|found| found.name == name).ok_or_else(|| {
            let mut names = self.assignments.iter().map(|found| found.name.as_str());
            let near = names.find(|other| name_likeness(name, other).is_some());
            let cure = match near {
                Some(other) => format!("If {other} is meant, rename it to {name}."),
                None => format!("Put `{name} = …` at the top."),
            };
            format!("The script never sets {name} at its top level, so the case cannot give it a value. {cure}")
        })
    }

    /// The list that holds the script's own test value, or several. A list whose depth could not
    /// be either, such as `["X", "O"]` above a board, is passed over if there is a better one.
    pub fn test_list(&self, value: &Value) -> Option<&Binding> {
        let mut lists = self.assignments.iter().filter(|found| found.list_depth > 0);
        let fits = |found: &&Binding| (depth(value)..=depth(value) + 1).contains(&found.list_depth);
        lists.clone().find(fits).or_else(|| lists.next()).filter(|_| !self.reads_input)
    }

    /// A test value as the script would write it: in its own spelling, and in a list if it has one.
    pub fn in_own_form(&self, list: &Binding, value: &Value, synonyms: &[Vec<String>]) -> Value {
        let spelled = self.respelled(list, value, synonyms);
        if list.list_depth > depth(value) { Value::List(vec![spelled]) } else { spelled }
    }

    fn respelled(&self, list: &Binding, value: &Value, synonyms: &[Vec<String>]) -> Value {
        match value {
            Value::List(items) => {
                Value::List(items.iter().map(|item| self.respelled(list, item, synonyms)).collect())
            }
            Value::Str(text) => {
                let group = synonyms.iter().find(|group| group.contains(text));
                // A full board shows no empty square, but the code that tests for one does.
                let own = [&list.strings, &self.compared].into_iter().find_map(|used| {
                    [text].into_iter().chain(group?).find(|spelling| used.contains(spelling))
                });
                Value::Str(own.unwrap_or(text).clone())
            }
            _ => value.clone(),
        }
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::List(items) | Value::Tuple(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
