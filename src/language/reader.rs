//! What source rules need to know of a language, beyond the queries of its `syntax.toml`.

use std::collections::HashSet;
use std::sync::Arc;

use bstr::ByteSlice;

use super::Language;
use super::driver::Host;
use crate::base::fault::Result;
use crate::model::File;
use crate::syntax::{Node, Tree};

/// Some of the student's code, as the compiler sees it.
pub struct Reading {
    pub tree: Arc<Tree>,
    /// For each line, the file that it came from, as an index into the student's sources, and its
    /// number there.
    pub(super) origins: Vec<(usize, usize)>,
}

impl Reading {
    /// The file and the line where the student wrote this line of the tree.
    pub fn origin(&self, line: usize) -> (usize, usize) {
        self.origins.get(line - 1).or(self.origins.last()).copied().unwrap_or((0, 1))
    }
}

/// One reading for each of the language's files. `as_compiled` gives what the compiler makes of a
/// line before it looks for tokens, which may be several lines.
pub(super) fn each_file(
    language: &dyn Language,
    sources: &[File],
    as_compiled: fn(&str) -> String,
) -> Vec<Reading> {
    let read = |(index, file): (usize, &File)| {
        let (mut text, mut origins) = (String::new(), Vec::new());
        for (line, number) in file.bytes.to_str_lossy().lines().zip(1..) {
            for part in as_compiled(line).split('\n') {
                text.extend([part, "\n"]);
                origins.push((index, number));
            }
        }
        origins.extend(origins.is_empty().then_some((index, 1)));
        Reading { tree: language.parse(&text), origins }
    };
    sources.iter().enumerate().filter(|(_, file)| language.owns(&file.path)).map(read).collect()
}

pub trait Reader {
    /// The student's code in this language.
    fn readings(&self, host: &Host) -> Result<Vec<Reading>>;

    /// The parts of a module's name, the same for each way to spell it.
    fn module_path(&self, name: &str) -> Vec<String> {
        let parts = name.trim_start_matches("node:").split(['.', ':', '/', '*']);
        parts.filter(|part| !part.is_empty()).map(str::to_owned).collect()
    }

    /// Whether the compiler took a name from a module, if what it `built` shows that.
    fn took_name(&self, _built: &[File], _module: &[String], _name: &str) -> Option<bool> {
        None
    }

    /// Whether a module brings in every standard one.
    fn is_umbrella(&self, _module: &[String]) -> bool {
        false
    }

    /// Whether a type, a function or a field lets other files use it, by what it says itself.
    fn is_public(&self, definition: Node, file: &str) -> bool;

    /// The definitions that are private for something that stands elsewhere in the file.
    fn made_private<'a>(&self, _tree: &'a Tree) -> HashSet<Node<'a>> {
        HashSet::new()
    }

    /// One spelling for the signatures that mean the same.
    fn tidy_signature(&self, signature: String) -> String {
        signature
    }

    /// The signature of a constructor that a class has without writing it.
    fn implied_constructor(&self, _class: Node) -> Option<String> {
        None
    }
}
