//! Puts a case's values in place of a script's own, as survey.py found them.

use bstr::ByteSlice;

use super::Python;
use super::tool::on_file;
use crate::base::fault::Result;
use crate::language::variables::{Binding, Variables};
use crate::language::{Language, ToolCommand};
use crate::model::File;
use crate::syntax::{Node, Role};

impl Variables for Python {
    fn survey_command(&self, script: &File) -> Result<(ToolCommand, Vec<File>)> {
        on_file(include_str!("survey.py"), script)
    }

    fn plainly_reads_input(&self, script: &File) -> bool {
        let tree = self.parse(&script.bytes.to_str_lossy());
        let reads = |node: Node| match node.path().names[..] {
            ["input"] => node.is(Role::Call),
            ["sys", "stdin", ..] => true,
            _ => false,
        };
        tree.root().descendants().any(reads)
    }

    fn with_values(&self, script: &File, mut values: Vec<(&Binding, &str)>) -> File {
        let mut bytes = script.bytes.clone();
        values.sort_by_key(|(found, _)| found.start);
        for (Binding { name, start, end, is_alone, .. }, value) in values.into_iter().rev() {
            // As a string, any expression fits on one line and in any encoding.
            let text: String = value
                .trim()
                .chars()
                .map(|c| match c {
                    ' '..='~' if c != '\\' && c != '"' => c.to_string(),
                    _ => format!("\\U{:08x}", u32::from(c)),
                })
                .collect();
            // A statement that sets other names too is kept, and the new one follows it.
            let (start, separator) = if *is_alone { (*start, "") } else { (*end, "; ") };
            let lines = "\n".repeat(bytes[start..*end].find_iter("\n").count());
            let new = format!("{separator}{name} = __import__('builtins').eval(\"{text}\"{lines})");
            bytes.splice(start..*end, new.into_bytes());
        }
        File { bytes, ..script.clone() }
    }
}
