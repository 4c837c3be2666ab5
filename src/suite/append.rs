//! Adds cases to the end of a case file, leaving what its author wrote as it is.

use toml_edit::{Array, DocumentMut, Key, Table, Value, value};

use super::Suite;
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::base::text::is_hidden;
use crate::model::{Case, Exercise, Input, Stdin};

const WIDEST_LINE: usize = 100;

impl Suite {
    /// The file is changed only if it is still valid with `tables` at its end.
    pub fn append(&self, id: &str, tables: &str) -> Result<Exercise> {
        let path = self.folder()?.join(format!("cases/{id}.toml"));
        let saved = disk::read(&path)?;
        let text = format!("{}\n\n{tables}", disk::decode(&saved).trim_end());
        let exercise = self.parse(id, &text)?;
        let newline = if saved.contains(&b'\r') { "\r\n" } else { "\n" };
        disk::write(&path, text.replace('\n', newline))?;
        Ok(exercise)
    }
}

impl Case {
    /// Its name and input, as a `[[case]]` table that is safe to print.
    pub fn to_toml(&self) -> Result<String> {
        let Input { stdin, args, files, writes, .. } = &self.input;
        let mut case: Table = [("name", string(&self.name))].into_iter().collect();
        case.extend(self.call().map(|call| ("call", string(&call.to_string()))));
        case.extend((!args.is_empty()).then(|| list("args", args)));
        case.extend(match stdin {
            Stdin::Dialogue { lines, .. } => Some(list("dialogue", lines)),
            Stdin::Piped(bytes) => match text(bytes)?.strip_suffix('\n') {
                Some(whole) => Some(list("stdin", &whole.split('\n').collect::<Vec<_>>())),
                None => (!bytes.is_empty()).then_some(("stdin", string(text(bytes)?))),
            },
        });
        let mut given = Table::new();
        given.set_dotted(true);
        for file in files {
            let name = string(&file.path).to_string().parse().unwrap_or(Key::new(&file.path));
            given.insert_formatted(&name, value(string(text(&file.bytes)?)));
        }
        case["files"] = given.into();
        case.extend((!writes.is_empty()).then(|| list("writes", writes)));
        Ok(format!("[[case]]\n{}", DocumentMut::from(case)))
    }
}

fn text(bytes: &[u8]) -> Result<&str> {
    str::from_utf8(bytes).map_err(|_| {
        Fault::new("this input is not UTF-8, so a case file cannot hold it")
            .help("keep it in a file, and name that with `stdin_file`")
    })
}

/// A list that is too wide for one line gets a line for each item.
fn list<'a>(key: &'a str, items: &[impl AsRef<str>]) -> (&'a str, Value) {
    let mut list: Array = items.iter().map(|item| string(item.as_ref())).collect();
    if format!("{key} = {list}").len() > WIDEST_LINE {
        for item in list.iter_mut() {
            item.decor_mut().set_prefix("\n    ");
        }
        list.set_trailing_comma(true);
        list.set_trailing("\n");
    }
    (key, list.into())
}

/// The escapes are ours, because `toml_edit` leaves a character that reorders text as it is.
fn string(text: &str) -> Value {
    let escape = |c: char| match c {
        '"' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
        _ if is_hidden(c) => format!("\\U{:08x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>()).parse().unwrap_or(text.into())
}

#[cfg(test)]
mod tests {
    use crate::suite::example;

    #[test]
    fn a_case_reads_back_with_the_same_input() {
        for keys in [
            "",
            r#"stdin = "a\r\n\n\"\\\u001b\u202e é\n""#,
            r#"stdin = "no newline""#,
            "dialogue = ['', ' b']\nargs = ['-n']\nfiles.'in put' = \"1\\n\"\nwrites = ['out']",
            r#"call = "f('a', [1, 2.5])""#,
        ] {
            let case = example(&format!("[[case]]\nname = 'a'\n{keys}")).unwrap().cases.remove(0);
            let table = case.to_toml().unwrap();
            assert_eq!(
                example(&table).unwrap().cases[0].input_stamp(),
                case.input_stamp(),
                "{table}"
            );
            assert!(!table.contains(['\x1b', '\u{202e}']));
        }
    }
}
