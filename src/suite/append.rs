//! Adds cases to the end of a case file, leaving what its author wrote as it is.

use bstr::ByteSlice;

use super::Suite;
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::base::text::is_hidden;
use crate::model::{Case, Exercise, Input, Stdin};

const WIDEST_LINE: usize = 100;

impl Suite {
    /// The file changes only if it is still valid with `tables` at its end.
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
        let Input { stdin, args, files, writes } = &self.input;
        let mut lines = vec!["[[case]]".to_owned(), format!("name = {}", string(&self.name))];
        lines.extend(self.call().map(|call| format!("call = {}", string(&call.to_string()))));
        lines.extend((!args.is_empty()).then(|| list("args", args)));
        match stdin {
            Stdin::Dialogue { lines: typed, .. } => lines.push(list("dialogue", typed)),
            Stdin::Piped(bytes) if bytes.is_empty() => {}
            Stdin::Piped(bytes) => lines.push(match text(bytes)?.strip_suffix('\n') {
                Some(whole) => list("stdin", &Vec::from_iter(whole.split('\n'))),
                None => format!("stdin = {}", string(text(bytes)?)),
            }),
        }
        for file in files {
            lines.push(format!("files.{} = {}", string(&file.path), string(text(&file.bytes)?)));
        }
        lines.extend((!writes.is_empty()).then(|| list("writes", writes)));
        Ok(lines.join("\n") + "\n")
    }
}

fn text(bytes: &[u8]) -> Result<&str> {
    bytes.to_str().map_err(|_| {
        Fault::new("this input is not UTF-8, so a case file cannot hold it")
            .help("keep it in a file, and name that with `stdin_file`")
    })
}

fn list(key: &str, items: &[impl AsRef<str>]) -> String {
    let items: Vec<_> = items.iter().map(|item| string(item.as_ref())).collect();
    match format!("{key} = [{}]", items.join(", ")) {
        line if line.len() <= WIDEST_LINE => line,
        _ => format!("{key} = [\n    {},\n]", items.join(",\n    ")),
    }
}

/// Always on one line, which the `toml` crate's strings are not.
fn string(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\n' | '\r' | '\t' => c.escape_default().to_string(),
        _ if is_hidden(c) => format!("\\U{:08x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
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
