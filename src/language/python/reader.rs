//! How CPython reads a file, and what is public in it.

use bstr::ByteSlice;

use super::Python;
use crate::base::fault::{Fault, Result};
use crate::base::text::clip;
use crate::language::reader::{Reader, Reading, each_file};
use crate::language::{Host, Language};
use crate::syntax::{Node, Role};

/// How the names of the encodings start in which plain code means what it says. In one such as
/// `unicode_escape`, a comment can hold code.
const PLAIN_ENCODINGS: &str =
    "utf8 latin iso8859 cp12 cp4 cp8 cp9 windows ascii usascii mac gb big5 euc shift sjis koi8";

impl Reader for Python {
    fn readings(&self, host: &Host) -> Result<Vec<Reading>> {
        for file in host.sources.iter().filter(|file| self.owns(&file.path)) {
            let Some(name) = declared_encoding(&file.bytes) else { continue };
            let plain = name.to_lowercase().replace(['-', '_'], "");
            if !PLAIN_ENCODINGS.split(' ').any(|start| plain.starts_with(start)) {
                return Err(Fault::new(format!(
                    "source rules cannot read the encoding {}",
                    clip(name, 40)
                )));
            }
        }
        Ok(each_file(self, host.sources, |line| line.replace('\r', "\n")))
    }

    fn is_public(&self, definition: Node, _file: &str) -> bool {
        let name = definition.name().map_or("", Node::text);
        !definition.is(Role::Variable) && (!name.starts_with('_') || name.ends_with("__"))
    }
}

/// The encoding that a comment on one of the first two lines names.
fn declared_encoding(source: &[u8]) -> Option<&str> {
    let mut comments =
        source.lines().take(2).filter(|line| line.trim_ascii_start().starts_with(b"#"));
    comments.find_map(|line| {
        let rests = line.split_str("coding").skip(1);
        let mut values =
            rests.filter_map(|rest| rest.strip_prefix(b":").or(rest.strip_prefix(b"=")));
        values.find_map(|value| {
            let mut words = value
                .trim_ascii_start()
                .split(|c| !c.is_ascii_alphanumeric() && !b"-_.".contains(c));
            words.next()?.to_str().ok().filter(|name| !name.is_empty())
        })
    })
}
