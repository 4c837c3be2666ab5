//! Picks out those warnings of gcc and clang that nearly always mean a bug.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::defect::DefectKind::{Hunch, Risk, Slip};
use super::defect::{Defect, DefectKind, locate};
use crate::base::text;
use crate::judge::explain::source::{self, pattern};
use crate::model::File;

static WARNING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"In (?:\w+ )?function .(?<function>.*).:$|^(?<file>[^:\n]+):(?<line>\d+):\d+: warning: (?<text>.*)",
    )
});

/// A pattern, the kind of defect, what the line does, and the remedy. The pattern is tried on the
/// warning, the source line and the name of its function, each on a line of its own. The first row that matches counts, and one
/// with no act marks a warning that right programs often get.
#[rustfmt::skip]
const MEANINGS: [(&str, DefectKind, &str, &str); 28] = [
    (r"\A(?:.*function )?'(?:char\* )?gets\b",
     Risk, "calls gets, which writes past the end of its array if a line is too long", "use fgets"),
    // Formats. `scanf("%s", &word)` passes the right address under another type.
    (r"type 'char ?\*'.* type 'char ?\(\*\)\[", Risk, "", ""),
    (r"type '[^']*\*'.* has type '[^'*]*'.*-Wformat.*\n.*scanf",
     Slip, "gives scanf a value where it needs an address", "put & before the variable's name"),
    (r"type '[^']*(?:int|long)'.* has type '[^'*]*(?:int|long|_t|_type)'.*-Wformat",
     Risk, "has a format for another size of whole number than the value's", "use %ld for a long, and %zu for a size"),
    (r"format '(%[^']*)' expects argument of type '([^']*)'.* has type '([^']*)'",
     Slip, "uses the format $1, which is for `$2`, with a value of type `$3`", ""),
    (r"format specifies type '([^']*)'.* has type '([^']*)'",
     Slip, "uses a format for `$1` with a value of type `$2`", ""),
    (r"expects a matching|more '%' conversions than",
     Slip, "has a format with more % items than it is given values", ""),
    (r"-Wformat-extra-args", Risk, "gives more values than its format has % items", ""),
    (r"unknown conversion type|spurious trailing|invalid conversion specifier|incomplete format",
     Risk, "has a % that starts no format", "write %% for a percent sign"),
    // Unset variables and results.
    (r"'(\w+)' is (?:used )?uninitialized (?:\[|in this|when used)",
     Slip, "reads the variable $1 before it is set", "give it a first value"),
    (r"'(\w+)' (?:may be (?:used )?|is used )uninitialized",
     Hunch, "reads the variable $1 before it is set", "give it a first value"),
    (r"-Wreturn-type.*\n.*\n(?:int )?main\b", Risk, "", ""),
    (r"control reaches end of non-void|no return statement|does not return a value",
     Risk, "ends a function that does not return a value on every path", "add a return"),
    (r"-Wreturn-local-addr|-Wreturn-stack-address",
     Slip, "returns the address of a local variable, which then no longer exists", ""),
    // Conditions. A loop on the result of a call or a copy, as in `while (*a++ = *b++)`, is an idiom.
    (r"assignment (?:used as truth|as a condition).*\n.*[^=!<>]= *\w+ *\(.*\) *[!=<>]=",
     Slip, "compares first, and assigns the result of that", "put brackets around the assignment"),
    (r"assignment (?:used as truth|as a condition).*\n.*(?:[^=!<>]= *\w+ *\(|(?:while|for) *\(.*[^=!<>]= *(?:\*|\w+ *(?:\[|->)))",
     Risk, "", ""),
    (r"assignment (?:used as truth|as a condition)",
     Slip, "has = in a condition, where it assigns and does not compare", "write =="),
    (r"comparison between pointer and integer.*\n.*[=!]= *\x22",
     Slip, "compares a character with a string", "put the character in single quotes"),
    (r"comparison (?:with|against a) string literal",
     Slip, "compares the addresses of two strings, and not their text", "use strcmp"),
    (r"comparisons like 'X<=Y<=Z'",
     Slip, "chains two comparisons, so the second one sees only 0 or 1", "join them with &&"),
    (r"empty body in an 'if'|if statement has empty body",
     Slip, "has a semicolon straight after an if, so the if controls nothing", "remove it"),
    // The bracket must be the loop's own: `for (…) puts(s);` has a body.
    (r"this '(for|while)' clause does not guard.*\n.*\b(?:for|while) *\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*\) *;\s*$",
     Slip, "has a semicolon straight after a $1, so the loop has no body", "remove it"),
    (r"(?:statement (?:with|has) no effect|comparison result unused).*\n[^=]*==",
     Slip, "compares with ==, and does nothing with the result", "write = to assign"),
    // Sizes and arithmetic.
    (r"'?sizeof'? on array function parameter",
     Slip, "takes sizeof of an array parameter, and so gets only the size of a pointer", "pass the length as another parameter"),
    (r"-Wsizeof-pointer-(?:div|memaccess)",
     Slip, "takes sizeof of a pointer, and so does not get the size of the array", ""),
    (r"operation on '(\w+)' may be undefined|unsequenced modification.* to '(\w+)'",
     Slip, "changes $1$2 and uses it again in one expression, in no fixed order", ""),
    (r"integer overflow in expression|overflow in expression",
     Slip, "makes a number too large for its type (signed overflow)", ""),
    (r"-Wdiv-by-zero|-Wdivision-by-zero", Risk, "divides by zero", ""),
];

static PATTERNS: LazyLock<[Regex; MEANINGS.len()]> =
    LazyLock::new(|| MEANINGS.map(|(words, ..)| pattern(words)));

/// The warnings about the student's own lines.
pub fn read(said: &[u8], sources: &[File]) -> Vec<Defect> {
    let said = said.replace("\u{2018}", "'").replace("\u{2019}", "'");
    let (mut defects, mut function) = (Vec::new(), &b""[..]);
    for found in WARNING.captures_iter(&said) {
        if let Some(name) = found.name("function") {
            function = name.as_bytes();
        } else if let Some(place) = locate(&found, sources) {
            let code = source::line(sources, &place).unwrap_or_default();
            let meant = meaning(&[&found["text"], code, function].join(&b'\n'));
            defects.extend(meant.map(|defect| Defect { place: Some(place), ..defect }));
        }
    }
    defects
}

fn meaning(warning: &[u8]) -> Option<Defect> {
    let matched = |(pattern, row): (&Regex, _)| Some((pattern.captures(warning)?, row));
    let (found, (_, kind, act, remedy)) = PATTERNS.iter().zip(MEANINGS).find_map(matched)?;
    let mut filled = Vec::new();
    found.expand(act.as_bytes(), &mut filled);
    let act = text::clip(&filled, 200);
    (!act.is_empty()).then(|| Defect { remedy, ..Defect::new(kind, None, act) })
}
