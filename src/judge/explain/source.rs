//! Finds the student's own lines among those that a tool names.

use bstr::ByteSlice;

use crate::base::text;
pub use crate::language::diagnostics::pattern;
use crate::model::{File, Location};

/// The place, if `path` names one of the student's files. With no source to go by, as for a
/// command, any file outside a language's own library is taken for the student's.
pub fn locate(sources: &[File], path: &[u8], line: usize) -> Option<Location> {
    let path = path.to_str_lossy().replace('\\', "/");
    let is_library = ["/lib/", "/Lib/", "/include/", "node:", "/rustc/", "<"]
        .iter()
        .any(|part| path.contains(part));
    let is_named = |file: &&File| {
        path == file.path || (!is_library && path.ends_with(&format!("/{}", file.path)))
    };
    let file = match sources.iter().find(is_named) {
        Some(file) => &file.path,
        None if sources.is_empty() && !is_library => path.rsplit('/').next()?,
        None => return None,
    };
    Some(Location { file: text::clip(file.as_bytes(), 200), line })
}

pub fn line<'a>(sources: &'a [File], location: &Location) -> Option<&'a [u8]> {
    let file = sources.iter().find(|file| file.path == location.file)?;
    file.bytes.lines().nth(location.line.checked_sub(1)?)
}

/// A line of source, to go under the name of its place.
pub fn shown(sources: &[File], location: &Location) -> Option<String> {
    line(sources, location).map(|line| format!("    {}", text::clip(line.trim_ascii(), 68)))
}
