//! Changes to the course's files and the submission's that let them be built as one program. Every
//! line keeps its number.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::{Library, is_code, outline};
use crate::base::paths;
use crate::framework::parts::blank;
use crate::language::{self, includes};
use crate::model::File;

/// A file with this macro has its own `main`, and needs the whole of Catch2 in sight.
pub const OWN_RUNNER: &str = "CATCH_CONFIG_RUNNER";
/// How the names of the libraries' macros start.
const MACROS: &str = "ADD_FAILURE ASSERT_ CAPTURE CATCH_ CHECK DOCTEST_ EXPECT_ FAIL GIVEN GTEST_ \
    INFO INTERNAL_CATCH_ MESSAGE REQUIRE SCENARIO SECTION SUBCASE SUCCEED TEST THEN WARN WHEN";

/// Removes the lines that ask for the library's implementation, and returns those that configure it.
pub fn take_settings(library: &Library, tests: &mut [File]) -> String {
    let mut settings = BTreeSet::new();
    for file in tests.iter_mut().filter(|file| is_code(file) && !library.is_own(file)) {
        let (text, mut end) = (file.bytes.clone(), 0);
        for line in text.lines_with_terminator() {
            end += line.len();
            match defined_by(line).filter(|name| name.starts_with(library.settings)) {
                Some(name) if library.implementing.contains(&name) => {
                    blank(file, end - line.len()..end)
                }
                Some(OWN_RUNNER) | None => {}
                Some(_) => _ = settings.insert(line.trim().to_str_lossy().into_owned() + "\n"),
            }
        }
    }
    settings.into_iter().collect()
}

/// The name of the macro that a line defines.
pub fn defined_by(line: &[u8]) -> Option<&str> {
    named_by(line, "define")
}

fn named_by<'a>(line: &'a [u8], directive: &str) -> Option<&'a str> {
    let rest =
        line.trim_start().strip_prefix(b"#")?.trim_start().strip_prefix(directive.as_bytes())?;
    rest.fields().next()?.split_str("(").next()?.to_str().ok()
}

/// A program has one `main`. Gives the others new names, and returns whether one was kept.
pub fn rename_mains(library: &Library, files: &mut [File], may_keep: bool) -> bool {
    let mut has_kept = false;
    for (number, file) in files.iter_mut().enumerate().filter(|(_, file)| is_code(file)) {
        if library.is_own(file) {
            has_kept |= !language::is_header(&file.path);
            continue;
        }
        let mains = if file.bytes.contains_str("main") { outline::mains(file) } else { Vec::new() };
        if may_keep && !has_kept {
            has_kept = !mains.is_empty();
            continue;
        }
        for name in mains.into_iter().rev() {
            file.bytes.splice(
                name,
                format!("fairmark_main_{}_{number}", u8::from(may_keep)).into_bytes(),
            );
        }
    }
    has_kept
}

/// Headers that lead from where the tests look for a file, such as `../src/stack.h`, to where it is.
pub fn signposts(library: &Library, tests: &[File], work: &[File]) -> Vec<File> {
    let mut signposts: Vec<File> = Vec::new();
    for test in tests.iter().filter(|file| is_code(file) && !library.is_own(file)) {
        let Some(tree) = language::parse(test) else { continue };
        for import in includes::imports(&tree).into_iter().filter(|import| import.is_local) {
            let (wanted, name) = (&import.module, paths::name(&import.module));
            let path = paths::join(paths::folder(&test.path), wanted);
            let all = || tests.iter().chain(work).chain(&signposts);
            if all().any(|file| file.path == path || file.path == *wanted) || path.starts_with("..")
            {
                continue;
            }
            let up = "../".repeat(path.matches('/').count());
            let text = match all().find(|file| paths::name(&file.path) == name) {
                Some(file) if wanted.contains('/') => format!("#include \"{up}{}\"\n", file.path),
                // The prelude has brought the library in.
                None if library.own_files.contains(&name) => String::new(),
                _ => continue,
            };
            signposts.push(File::new(path, text));
        }
    }
    signposts
}

/// A unit, and each file whose name it has in it, directly or not.
pub fn within_reach(unit: &File, all: &[File]) -> Vec<File> {
    let (mut reached, mut rest) = (vec![unit], all.iter().collect::<Vec<_>>());
    rest.retain(|file| file.path != unit.path && !file.executable);
    let mut next = 0;
    while let Some(&file) = reached.get(next) {
        reached
            .extend(rest.extract_if(.., |other| file.bytes.contains_str(paths::name(&other.path))));
        next += 1;
    }
    reached.into_iter().cloned().collect()
}

/// A student's own `CHECK` must not take the place of the library's in the tests that follow it.
pub fn restore_macros_after(file: &mut File) {
    let changed =
        file.bytes.lines().filter_map(|line| defined_by(line).or(named_by(line, "undef")));
    let is_librarys = |name: &&str| MACROS.split_whitespace().any(|start| name.starts_with(start));
    let (mut before, mut after) = (String::new(), String::new());
    for name in changed.filter(is_librarys).collect::<BTreeSet<_>>() {
        let mark = format!(
            "FAIRMARK_{name}_{}",
            file.path.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
        );
        before += &format!(
            "#ifdef {name}\n#define {mark}\n#pragma push_macro(\"{name}\")\n#undef {name}\n#endif\n"
        );
        after +=
            &format!("\n\n#ifdef {mark}\n#undef {mark}\n#pragma pop_macro(\"{name}\")\n#endif\n");
    }
    if !before.is_empty() {
        let text = file.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file.bytes);
        file.bytes = [before.as_bytes(), b"#line 1\n", text, after.as_bytes()].concat();
    }
}
