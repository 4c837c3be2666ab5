//! Runs the compiler's own preprocessor, and keeps what came from the student's files.
//!
//! The student's macros are expanded, and the library's are not: `isdigit(c)` stays a call, and
//! does not become a look-up in an array. For that, the library's macros are put out of sight
//! between the `#include` lines, unless an `#if` depends on them or they start a loop.

use std::collections::{BTreeSet, HashMap};

use bstr::ByteSlice;

use super::includes;
use crate::base::fault::{Fault, Result};
use crate::base::{paths, text};
use crate::language::reader::Reading;
use crate::language::{Host, Language, is_header, parse};
use crate::model::{BuildError, File};
use crate::syntax::{Node, Role, Tree};

const HIDE: &str = "fairmark-hide-macros.h";
const SHOW: &str = "fairmark-show-macros.h";
const OUTPUT: &str = "fairmark-preprocessed";
/// A macro that stands for another is followed this far.
const DEEPEST_MACRO: usize = 8;
/// The preprocessor refuses to take these for the names of macros.
const RESERVED: &str =
    "defined _Pragma and and_eq bitand bitor compl not not_eq or or_eq xor xor_eq";

/// One reading for each source file that is or includes some of the student's code.
pub fn readings(language: &dyn Language, host: &Host) -> Result<Vec<Reading>> {
    let is_text = |file: &&File| !file.executable && !file.bytes.contains(&0);
    let mut files: Vec<_> = host.program.files.iter().filter(is_text).cloned().collect();
    let is_students = |path: &str| host.sources.iter().any(|source| source.path == path);
    let mut units = includes::units(language, &files);
    units.retain(|unit| includes::reach(unit, &files).into_iter().any(is_students));
    let units: Vec<_> = units.into_iter().map(|unit| unit.path.clone()).collect();
    let (mut trees, mut lines) = (Vec::new(), HashMap::new());
    for file in files.iter_mut() {
        let Some(index) = host.sources.iter().position(|source| source == file) else { continue };
        let Some(tree) = parse(file) else {
            lines.insert(file.path.clone(), (index, (1..=file.bytes.lines().count()).collect()));
            continue;
        };
        let (text, origins) = with_macros_hidden(&tree, paths::folder(&file.path));
        file.bytes = text.into_bytes();
        lines.insert(file.path.clone(), (index, origins));
        trees.push(tree);
    }
    let names = library_names(&trees.iter().map(|tree| &**tree).collect::<Vec<_>>());
    let read = |unit: &String| {
        let mut output = run(language, host, unit, &files, &names)?;
        let loops = loop_macros(&output, &names);
        if !loops.is_empty() {
            output = run(language, host, unit, &files, &(&names - &loops))?;
        }
        Ok(students_part(language, &output, &lines))
    };
    units.iter().map(read).collect()
}

/// Those of the names that a library defines as the heading of a loop, as it does `LIST_FOREACH`.
fn loop_macros<'a>(output: &str, names: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let first_words: HashMap<_, _> = (output.lines())
        .filter_map(|line| {
            // The preprocessor writes the parameters of a macro with no spaces.
            let (heading, body) = line.strip_prefix("#define ")?.split_once(' ')?;
            Some((heading.split('(').next()?, body.split(|c| !is_in_name(c)).next()?))
        })
        .collect();
    let is_loop = |name: &&str| {
        let steps = std::iter::successors(first_words.get(*name), |word| first_words.get(**word));
        steps.take(DEEPEST_MACRO).any(|word| ["for", "while"].contains(word))
    };
    names.iter().copied().filter(is_loop).collect()
}

/// The library's macros of the `hidden` names are not expanded in the student's files.
fn run(
    language: &dyn Language,
    host: &Host,
    unit: &str,
    files: &[File],
    hidden: &BTreeSet<&str>,
) -> Result<String> {
    let hide = hidden.iter().map(|name| format!("#pragma push_macro(\"{name}\")\n#undef {name}\n"));
    let show = hidden.iter().map(|name| format!("#pragma pop_macro(\"{name}\")\n"));
    let ours =
        [File::new(HIDE, hide.collect::<String>()), File::new(SHOW, show.collect::<String>())];
    let files = &[files, &ours].concat();
    // A Makefile may have told the compiler where the headers are.
    let headers = files.iter().filter(|file| is_header(&file.path));
    let folders: BTreeSet<_> = headers.map(|file| paths::folder(&file.path)).collect();
    let folders =
        folders.iter().flat_map(|it| [format!("-iquote./{it}"), format!("-idirafter./{it}")]);
    let ours = ["-E", "-dI", "-dD", "-w"].map(str::to_owned);
    let flags: Vec<_> = host.flags.iter().cloned().chain(folders).chain(ours).collect();
    let command = language.build(&[File::new(unit, [])], OUTPUT, &flags)?;
    let said = match (host.compile)(command, files)? {
        Ok(made) => match made.iter().find(|file| file.path == OUTPUT) {
            Some(output) => return Ok(output.bytes.to_str_lossy().into_owned()),
            None => "it wrote nothing".to_owned(),
        },
        Err(BuildError::Refused(said)) => text::clip(said.lines().next().unwrap_or_default(), 200),
        Err(_) => "it passed its limits".to_owned(),
    };
    Err(Fault::new(format!("the preprocessor cannot read {unit} for the source rules: {said}")))
}

/// The text with two lines around each `#include`, and the old number of each of its lines.
fn with_macros_hidden(tree: &Tree, folder: &str) -> (String, Vec<usize>) {
    let top = "../".repeat(folder.matches('/').count());
    let (hide, show) = (format!("#include \"{top}{HIDE}\""), format!("#include \"{top}{SHOW}\""));
    let includes: BTreeSet<_> = tree.all(Role::Import).map(Node::line).collect();
    let mut lines = vec![(hide.as_str(), 1)];
    let mut last = 1;
    for (line, number) in tree.text().trim_start_matches('\u{feff}').lines().zip(1..) {
        // A line that goes on, or that opens a comment, can have nothing put after it.
        let is_whole = !line.ends_with('\\') && line.rfind("/*") <= line.rfind("*/");
        // A marker of the student's own could pass their code off as a library's.
        let directive = line.trim_start().strip_prefix('#').map(str::trim_start);
        let is_line_marker = directive
            .is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()) && it.contains('"'));
        match includes.contains(&number) && is_whole && line.trim_start().starts_with('#') {
            true => {
                lines.extend([(show.as_str(), number), (line, number), (hide.as_str(), number)])
            }
            false if is_line_marker => lines.push(("", number)),
            false => lines.push((line, number)),
        }
        last = number;
    }
    lines.extend([("", last), (show.as_str(), last)]);
    let text = lines.iter().flat_map(|(line, _)| [line, "\n"]).collect();
    (text, lines.into_iter().map(|(_, number)| number).collect())
}

/// The names in the student's files that are no macros of theirs, and that no `#if` depends on.
fn library_names<'a>(trees: &[&'a Tree]) -> BTreeSet<&'a str> {
    let words = |node: Node<'a>| node.tokens().flat_map(Node::words);
    let (mut macros, mut tested) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for node in trees.iter().flat_map(|tree| tree.root().descendants()) {
        match (node.kind(), node.field("name")) {
            ("preproc_def" | "preproc_function_def", Some(name)) => {
                macros.entry(name.text()).or_default().extend(words(node));
            }
            ("preproc_ifdef" | "preproc_elifdef", Some(name)) => tested.push(name.text()),
            ("preproc_if" | "preproc_elif", _) => {
                tested.extend(node.field("condition").into_iter().flat_map(words))
            }
            _ => {}
        }
    }
    let mut names: BTreeSet<_> = trees.iter().flat_map(|tree| words(tree.root())).collect();
    names.retain(|name| {
        let is_reserved = name.starts_with("__") || RESERVED.split(' ').any(|it| it == *name);
        let is_plain = name.is_ascii() && !name.starts_with(|c: char| c.is_ascii_digit());
        is_plain && !is_reserved && !macros.contains_key(name)
    });
    while let Some(name) = tested.pop() {
        names.remove(name);
        tested.extend(macros.remove(name).unwrap_or_default());
    }
    names
}

/// `lines` has, for each of the student's files, its index and the old numbers of its lines.
fn students_part(
    language: &dyn Language,
    output: &str,
    lines: &HashMap<String, (usize, Vec<usize>)>,
) -> Reading {
    let (mut text, mut origins) = (String::new(), Vec::new());
    // Only entering and leaving a file change whose text it is. A student's `#line` does not.
    let (mut open, mut number) = (Vec::new(), 1);
    for line in output.lines() {
        if let Some((first, path, flags)) = line_marker(line) {
            if flags.starts_with(" 2") {
                open.pop();
            } else if flags.starts_with(" 1") || open.is_empty() {
                open.push(lines.get(&paths::join("", &path.replace("\\\\", "/"))));
            }
            number = first;
            continue;
        }
        let is_own_include =
            line.starts_with("#include") && !line.contains(HIDE) && !line.contains(SHOW);
        let is_kept = !line.trim().is_empty() && (!line.starts_with('#') || is_own_include);
        if let (Some(Some((file, numbers))), true) = (open.last(), is_kept) {
            text.extend([line, "\n"]);
            origins.push((
                *file,
                numbers.get(number.max(1) - 1).or(numbers.last()).copied().unwrap_or(1),
            ));
        }
        number += 1;
    }
    Reading { tree: language.parse(&text), origins }
}

/// The number, the path and the flags of a line such as `# 1 "list.h" 1`.
fn line_marker(line: &str) -> Option<(usize, &str, &str)> {
    let (number, rest) = line.strip_prefix("# ")?.split_once(" \"")?;
    let (path, flags) = rest.rsplit_once('"')?;
    Some((number.parse().ok()?, path, flags))
}
