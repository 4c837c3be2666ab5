//! The files that start an exercise, and those that start a suite.

use std::fs;
use std::path::Path;

use toml_edit::{DocumentMut, Value};

use super::test_files::TestFiles;
use super::write_new;
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};

/// `cargo insta review` works only in a Cargo package. This one has no binary, since a second
/// binary anywhere in a repository breaks `cargo install --git`. The empty `[workspace]` stops
/// Cargo from taking it for a member of a workspace in a folder above.
const MANIFEST: &str = r#"# Only for `cargo insta review`. `fairmark review` needs neither this file nor Rust.
[package]
name = "fairmark-suite"
version = "0.0.0"
edition = "2021"
publish = false
autobins = false

[lib]
path = "snapshots/never-built.rs"

[workspace]
"#;

const ATTRIBUTES: &str =
    "# Git must not change the line ends of these: they are input.\ninputs/** -text\n";

const ADVICE: &str = r#"points = 10  # shared equally among the cases
# extra_files = ["*.h", "*.c"]  # more files to take from each submission

# Output must be right byte for byte, unless you allow more here.
# compare.ignore_trailing_blanks = true
# compare.ignore_final_newline = true
# compare.tolerance = 0.001  # for numbers

# Each [[case]] is one run. `stdin` lists the lines that are typed. A case may also have
# `hidden = true`, a `title`, a `hint`, `points` and `args`: see Fairmark's docs/reference/case-files.md.
"#;

/// Writes an exercise with no `[[case]]`, and returns the files that it made, relative to `root`.
pub fn create(
    root: &Path,
    id: &str,
    file: &str,
    reference: Option<&Path>,
    tests: Option<&TestFiles>,
) -> Result<Vec<String>> {
    let case_file = format!("cases/{id}.toml");
    if root.join(&case_file).symlink_metadata().is_ok() {
        return Err(Fault::new(format!("{} is already there", root.join(case_file).display()))
            .help(format!("add cases with `fairmark add {id}`, or choose another name")));
    }
    let mut made = Vec::new();
    let remarked = |text: &str, remark| Value::from(text).decorated(" ", format!("  # {remark}"));
    let mut keys = DocumentMut::new();
    keys.extend([("title", id.into()), ("file", remarked(file, "what a student hands in"))]);
    let mut place = |folder: &str, file: &Path| match inside(root, file) {
        Some(path) => Ok(path),
        None => copy_in(root, &format!("{folder}/{id}"), file).inspect(|to| made.push(to.clone())),
    };
    if let Some(reference) = reference {
        let role = if tests.is_some() {
            "it must pass every test"
        } else {
            "its output is the right answer"
        };
        keys.extend([("reference", remarked(&place("solutions", reference)?, role))]);
    }
    let rest = tests.map_or(Ok(ADVICE.into()), |tests| tests.table(|file| place("tests", file)))?;
    write_new(&root.join(&case_file), format!("{keys}{rest}").as_bytes())?;
    made.push(case_file);
    for (name, contents) in [("Cargo.toml", MANIFEST), (".gitattributes", ATTRIBUTES)] {
        if root.join(name).symlink_metadata().is_err() {
            disk::write(&root.join(name), contents)?;
            made.push(name.to_owned());
        }
    }
    Ok(made)
}

/// The path that a case file would give for this file, if it is inside the suite.
fn inside(root: &Path, file: &Path) -> Option<String> {
    let (root, file) = (root.canonicalize().ok()?, file.canonicalize().ok()?);
    let parts = file.strip_prefix(root).ok()?.iter().map(|part| part.to_str());
    Some(parts.collect::<Option<Vec<_>>>()?.join("/"))
}

/// Solutions and tests are copied into the suite, because submissions cannot read them there.
fn copy_in(root: &Path, folder: &str, file: &Path) -> Result<String> {
    let path = format!("{folder}/{}", file.file_name().unwrap_or_default().to_string_lossy());
    write_new(&root.join(&path), &disk::read(file)?)?;
    fs::metadata(file)
        .and_then(|about| fs::set_permissions(root.join(&path), about.permissions()))
        .context(|| format!("cannot copy {}", file.display()))?;
    Ok(path)
}
