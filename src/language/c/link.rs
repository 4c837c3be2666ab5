//! Builds the units of C or C++ in one file, which includes the student's.
//!
//! Including it, and not linking to it, reaches its `static` functions, macros and templates.

use std::collections::BTreeSet;

use super::includes;
use crate::base::fault::Result;
use crate::base::paths;
use crate::language::compiled::line::Line;
use crate::language::compiled::unit::{self, Unit};
use crate::language::compiled::{Linked, names};
use crate::language::{Host, Language, is_header, of_any};
use crate::model::{BuildError, File, Program};
use crate::syntax::Node;

/// The student's own code has kept the rules that these flags set. Ours need not.
const STRICT: &str = "-Werror -Wfatal -pedantic -ansi -std=c89 -std=c90 -std=gnu89 -std=c++98 \
    -std=c++03 -std=gnu++98 -std=gnu++03 -fno-exceptions -fno-rtti";

/// A student's file with such a name would clash with one of ours.
const RESERVED: [&str; 4] =
    ["fairmark-cases", "fairmark-runtime", "fairmark-values", "fairmark-call"];

/// What a language puts around the student's file.
pub struct Surroundings {
    pub before: &'static str,
    pub after: &'static str,
    pub headers: &'static [(&'static str, &'static str)],
}

pub fn link(
    language: &dyn Language,
    around: &Surroundings,
    host: &Host,
    units: &[&Unit],
    own_flags: Vec<String>,
) -> Result<Result<Linked, BuildError>> {
    let extension = language.profile().extensions[0];
    let built = host.program.command[0].to_string_lossy();
    let given = host.program.files.iter().filter(|file| built != format!("./{}", file.path));
    let is_ours = |path: &str| RESERVED.iter().any(|start| path.starts_with(start));
    let given: Vec<_> = given.filter(|file| !is_ours(&file.path)).cloned().collect();
    let cases = source(around, root(language, host), host, units);
    let mut files = vec![File::new(format!("fairmark-cases{extension}"), cases)];
    files.extend(given.iter().map(|file| with_weak_main(language, file)));
    // The runtime must start last, and MinGW starts files in the opposite order.
    let runtime = File::new(format!("fairmark-runtime{extension}"), include_str!("runtime.c"));
    files.insert(if cfg!(windows) { 0 } else { files.len() }, runtime);
    let headers = around.headers.iter().map(|(name, text)| File::new(*name, *text));
    files.extend(headers.chain([File::new("fairmark-runtime.h", include_str!("runtime.h"))]));
    let name = format!("fairmark-cases{}", std::env::consts::EXE_SUFFIX);
    let flags = [flags(host, &given), own_flags].concat();
    let products = (host.compile)(language.build(&files, &name, &flags)?, &files)?;
    Ok(products.map(|products| {
        let command = vec![format!("./{name}").into()];
        let files = given.iter().cloned().chain(products).collect();
        let selectors = (0..units.len()).map(|position| position.to_string()).collect();
        (Program { command, files, ..host.program.clone() }, selectors)
    }))
}

fn source(around: &Surroundings, root: &File, host: &Host, units: &[&Unit]) -> String {
    let mut text = format!("{}\n#include \"{}\"\n{}\n", around.before, root.path, around.after);
    for path in includes::reach(root, &host.program.files) {
        text += &format!("#define {}\n", guard(paths::name(path)));
    }
    for unit in units {
        text += &format!("#line 1 \"{}\"\n{}", unit.name(), unit.text);
    }
    let names: String = units.iter().map(|unit| unit.name() + ", ").collect();
    text + &format!(
        "#line 1 \"fairmark-table\"\nvoid (*const fairmark_cases[])(void) = {{{names}0}};\n"
    )
}

pub fn is_strict_flag(flag: &str) -> bool {
    STRICT.split_whitespace().any(|start| flag.starts_with(start))
}

/// A Makefile may have told the compiler where the headers are.
fn flags(host: &Host, files: &[File]) -> Vec<String> {
    let lenient = host.flags.iter().filter(|flag| !is_strict_flag(flag));
    // Linked in, the library's functions could not be told from the student's.
    let lenient = lenient.filter(|flag| *flag != "-static" || cfg!(windows));
    let headers = files.iter().filter(|file| is_header(&file.path));
    let folders: BTreeSet<_> = headers.map(|file| paths::folder(&file.path)).collect();
    let has_subfolders = folders.iter().any(|folder| !folder.is_empty());
    let folders = folders.into_iter().filter(|_| has_subfolders);
    lenient.cloned().chain(folders.map(|folder| format!("-iquote./{folder}"))).collect()
}

/// A Makefile may build several programs, and then more than one file has a `main`.
fn with_weak_main(language: &dyn Language, file: &File) -> File {
    let mut file = file.clone();
    if language.owns(&file.path) && cfg!(unix) {
        file.bytes.extend(b"\n#pragma weak main\n");
    }
    file
}

/// Adds the `#include` lines of a case, and those for the student's other files that it uses.
pub fn push_includes(unit: &mut Unit, host: &Host, lines: &[Line]) {
    for (index, line) in unit::imports(lines) {
        let header = line.statements().find_map(|include| include.field("path"));
        push_include(unit, index, header.map_or("", Node::text));
    }
    let called = lines.iter().flat_map(Line::calls).map(|call| call.name);
    let declarations = lines.iter().flat_map(Line::statements).filter_map(|it| it.field("type"));
    let types = declarations.flat_map(Node::tokens).flat_map(Node::words);
    push_definers(unit, host, called.chain(types).collect());
}

/// Includes those of the student's files that define these names and are not included yet.
pub fn push_definers(unit: &mut Unit, host: &Host, mut wanted: BTreeSet<&str>) {
    let (main, files) = (&host.sources[0], &host.program.files);
    let seen = includes::reach(main, files);
    let is_code = |file: &&File| of_any(&file.path).is_some();
    let mut candidates: Vec<_> = files.iter().filter(is_code).collect();
    if candidates.iter().all(|file| seen.contains(&*file.path)) {
        return;
    }
    // A source file is included only if no header declares what is wanted.
    candidates.sort_by_key(|file| (!seen.contains(&*file.path), !is_header(&file.path)));
    for file in candidates {
        let before = wanted.len();
        wanted.retain(|name| !names::defines(std::slice::from_ref(file), name));
        if wanted.len() < before && !seen.contains(&*file.path) {
            push_include(unit, 0, &format!("\"{}\"", file.path));
        }
    }
}

/// Adds the functions that C lines define, each under a name that no other case's has. `opening`
/// goes at the start of each body. Returns what must follow the case, to free the names again.
pub fn push_functions(unit: &mut Unit, lines: &[Line], opening: &str) -> String {
    let mut ending = String::new();
    for (index, line) in unit::functions(lines) {
        for name in line.statements().filter_map(Node::name).map(Node::text) {
            unit.push(index, &format!("#define {name} {}_{name}", unit.name()));
            ending += &format!("\n#undef {name}");
        }
        unit.push(index, &line.text().replacen('{', &format!("{{{opening}"), 1));
    }
    ending
}

/// A student's header may have no guard of its own, and several cases may ask for it.
pub fn push_include(unit: &mut Unit, index: usize, header: &str) {
    let guard = guard(paths::name(header.trim_matches('"')));
    unit.push(index, &format!("#ifndef {guard}\n#define {guard}\n#include {header}\n#endif"));
}

fn guard(header: &str) -> String {
    format!("fairmark_has_{}", header.replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

/// The source file that brings the main file in, which is mostly the main file itself.
fn root<'a>(language: &dyn Language, host: &'a Host) -> &'a File {
    let (main, files) = (&host.sources[0], &host.program.files);
    let mut units = includes::units(language, files).into_iter();
    units.find(|unit| includes::reach(unit, files).contains(&*main.path)).unwrap_or(main)
}
