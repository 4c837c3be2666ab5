//! What the files of a program say of a name. Only a file that holds the name is parsed.

use bstr::ByteSlice;

use crate::language::parse;
use crate::model::File;
use crate::syntax::{Definition, Node};

/// Each function, method or type that these files define or declare, with its line.
pub fn defined_in(files: &[File]) -> Vec<(String, usize)> {
    let mut found = Vec::new();
    for tree in files.iter().filter_map(parse) {
        found.extend(tree.definitions().iter().map(|it| (it.name.to_owned(), it.line)));
    }
    found
}

/// Whether one of the files defines or declares a function, method or type of this name.
pub fn defines(files: &[File], name: &str) -> bool {
    defines_such(files, name, |_| true)
}

pub fn defines_such(files: &[File], name: &str, fits: impl Fn(&Definition) -> bool) -> bool {
    let mut trees = files.iter().filter(|file| file.bytes.contains_str(name)).filter_map(parse);
    trees.any(|tree| {
        !tree.is_read() || tree.definitions().iter().any(|it| it.name == name && fits(it))
    })
}

/// Whether the name stands anywhere but in a comment or a literal. It may in a file that is no source.
pub fn mentions(file: &File, name: &str) -> bool {
    file.bytes.contains_str(name)
        && parse(file).is_none_or(|tree| {
            !tree.is_read() || tree.root().tokens().flat_map(Node::words).any(|word| word == name)
        })
}
