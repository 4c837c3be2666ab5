//! The options that make old and new compilers, gcc and clang alike, accept the same C.

use std::path::Path;

use crate::run::compiler;

/// gcc 15 would take C23, where `bool` is a keyword and `f()` has no parameters. gcc 9 would let
/// two files define one variable.
const STANDARD: [&str; 2] = ["-std=gnu17", "-fno-common"];

/// Old habits that are warnings up to gcc 13 and clang 14, and errors in later versions.
const ONLY_WARNINGS: [&str; 5] = [
    "-Wno-error=implicit-function-declaration",
    "-Wno-error=implicit-int",
    "-Wno-error=int-conversion",
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=return-type",
];

/// They go before the suite's `flags`, since of two options the later one counts.
pub fn options(compiler: &Path, flags: &[String]) -> Vec<&'static str> {
    let version = compiler::major_version(compiler);
    let mut options = STANDARD.to_vec();
    // Many students have MinGW's gcc 6, which knows this language only by its earlier name.
    if version.is_some_and(|major| major < 8) {
        options[0] = "-std=gnu11";
    }
    // An exception would outlast these two, wherever they stood.
    if !flags.iter().any(|flag| flag == "-Werror" || flag == "-pedantic-errors") {
        options.extend(ONLY_WARNINGS);
        // This covers the habits that only gcc 14 has names for. An older gcc complains of it.
        if version >= Some(14) {
            options.push("-fpermissive");
        }
    }
    options
}
