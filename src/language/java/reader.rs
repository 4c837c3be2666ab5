//! How javac reads Java: its escapes, what is public, and which classes a wildcard brought in.

use bstr::ByteSlice;

use super::Java;
use crate::base::fault::Result;
use crate::base::paths;
use crate::language::Host;
use crate::language::reader::{Reader, Reading, each_file};
use crate::model::File;
use crate::syntax::{Node, Role};

impl Reader for Java {
    fn readings(&self, host: &Host) -> Result<Vec<Reading>> {
        Ok(each_file(self, host.sources, |line| unescaped(line).replace('\r', "\n")))
    }

    /// A class file names each class that it uses in full.
    fn took_name(&self, built: &[File], module: &[String], name: &str) -> Option<bool> {
        let is_package = !module.last()?.starts_with(char::is_uppercase);
        let classes: Vec<_> = built.iter().filter(|file| file.path.ends_with(".class")).collect();
        let full = format!("{}/{name}", module.join("/"));
        let uses_it = |class: &&File| {
            let mut after = class.bytes.find_iter(&full).map(|at| class.bytes.get(at + full.len()));
            after.any(|next| next.is_none_or(|next| !next.is_ascii_alphanumeric() && *next != b'/'))
        };
        (is_package && !classes.is_empty()).then(|| classes.iter().any(uses_it))
    }

    /// The class that a file is named for counts, with or without `public`.
    fn is_public(&self, definition: Node, file: &str) -> bool {
        let holder = definition.declaration().parent().map_or("", Node::kind);
        let stem = paths::split(paths::name(file)).0;
        has_modifier(definition, "public")
            || has_modifier(definition, "protected")
            || (holder == "interface_body" && !has_modifier(definition, "private"))
            || holder == "enum_body"
            || (holder == "program" && definition.name().is_some_and(|name| name.text() == stem))
    }

    fn implied_constructor(&self, class: Node) -> Option<String> {
        let mut members =
            class.field("body").filter(|_| class.kind() == "class_declaration")?.parts();
        let is_implied = members.all(|member| member.kind() != "constructor_declaration");
        let name = class.name()?.text();
        is_implied.then(|| format!("public {name}()"))
    }

    /// `int a[]` is `int[] a`.
    fn tidy_signature(&self, signature: String) -> String {
        signature.replace(" []", "[]")
    }
}

fn has_modifier(definition: Node, word: &str) -> bool {
    let modifiers = definition.declaration().child(Role::Unordered);
    modifiers.is_some_and(|all| all.children().any(|modifier| modifier.text() == word))
}

/// javac reads `\u0077hile` as `while`, and `\u000a` as the end of a comment.
fn unescaped(line: &str) -> String {
    let (mut text, mut rest) = (String::new(), line);
    while let Some((before, after)) = rest.split_once('\\') {
        text += before;
        let digits = after.strip_prefix('u').map(|more| more.trim_start_matches('u'));
        let code = digits.and_then(|digits| u8::from_str_radix(digits.get(..4)?, 16).ok());
        match code.filter(|code| code.is_ascii_graphic() || code.is_ascii_whitespace()).zip(digits)
        {
            Some((code, digits)) => {
                text.push(code.into());
                rest = &digits[4..];
            }
            None => {
                // The second of two backslashes starts no escape.
                rest = after.strip_prefix('\\').unwrap_or(after);
                text += &"\\".repeat(1 + after.len() - rest.len());
            }
        }
    }
    text + rest
}
