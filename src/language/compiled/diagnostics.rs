//! Finds out which units a failed build blames, from the words of GCC, Clang, `ld`, `javac` or `rustc`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::unit::Unit;
use crate::base::patterns::pattern;
use crate::model::Misfit;
use crate::model::replies::MisfitCause;

static PLACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"fairmark_case_(\d+)(?:\.java|\.rs)?:(\d+)"));
static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:(?:\./)?(\S[^:]*:\d+)(?::\d+)?|\S+): (?:fatal )?(error|warning|note)(?:\[\w+\])?: (.*)",
    )
});
static LINKER_FUNCTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\.o: [Ii]n function [`'](?:fairmark_case_(\d+)['_]|.*)"));
static JAVAC_DETAIL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s+(symbol|required|found): +(.*)"));
/// Each way in which a tool says that a name does not exist.
static ABSENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?:no member named|no template named|unknown type name|undeclared \w+|",
        r"implicit declaration of function) '(\w+)'",
        r"|'(?:::)?(\w+)' (?:undeclared|was not declared|has not been declared|is not a member|",
        r"does not name a type)",
        r"|undefined reference to '(?:[^(']*(?:::| ))?(\w+)(?:\[abi:\w+\])?[(']",
        r"|symbol: \w+ (\w+)|unresolved imports? '(?:\w+::)*(\w+)'|could not find '(\w+)' in",
        r"|(?:cannot find [a-z ,]+|no (?:method|[a-z ]+ item) named|no field) '(\w+)'",
    ))
});
/// Each way in which a tool says that a value of one class stands where another is needed.
static CONVERSIONS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r"(?<from>\w+)(?:<.*>)? cannot be converted to (?<to>\w+)",
        r"(?:convert|conversion from) '(?:const )?(?<from>\w+)[^']*' to [a-z -]*'(?:const )?(?<to>\w+)",
        r"type '(?:const )?(?<to>\w+)[^']*' (?:from|with|to) [a-z ]+ type '(?:const )?(?<from>\w+)",
        r"'(?<to>\w+)' is an inaccessible base of '(?<from>\w+)'",
        r"the trait bound '(?<from>\w+): (?<to>\w+)",
    ]
    .map(pattern)
});
/// An error that starts with a place in the student's file is about that code, as in a template.
static INSIDE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^:]+:\d+: "));

/// One error, at one of a case's lines.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub index: usize,
    pub text: String,
}

/// An error as the tool gave it.
pub struct RawError {
    pub unit: Option<usize>,
    pub line: Option<usize>,
    pub text: String,
}

impl Diagnostic {
    pub fn absent(&self) -> Option<&str> {
        absent(&self.text)
    }

    /// Whether `javac` found that an expression has no value to show.
    pub fn is_about_void(&self) -> bool {
        self.text.contains("'void' type not allowed here")
    }

    /// With the wrong number of arguments, errors on their types only follow from that.
    pub fn is_about_count(&self) -> bool {
        ["too many", "too few", "this function takes"].iter().any(|words| self.text.contains(words))
    }

    pub fn misfit(&self) -> Misfit {
        let absent = self.absent().map(str::to_owned);
        Misfit { index: self.index, absent, reason: self.text.clone(), cause: self.cause() }
    }

    fn cause(&self) -> MisfitCause {
        match CONVERSIONS.iter().find_map(|words| words.captures(&self.text)) {
            _ if self.is_about_count() => MisfitCause::ArgumentCount,
            _ if INSIDE.is_match(&self.text) => MisfitCause::InsideIt,
            _ if self.text.starts_with("undefined reference") => MisfitCause::NeverDefined,
            Some(types) => {
                MisfitCause::Conversion { from: types["from"].into(), to: types["to"].into() }
            }
            None => MisfitCause::Unknown,
        }
    }
}

/// The name that an error says does not exist.
pub fn absent(text: &str) -> Option<&str> {
    ABSENT.captures(text).filter(|_| !INSIDE.is_match(text)).map(|found| found.extract::<1>().1[0])
}

/// The errors of each unit that has any, by the unit's number.
pub(super) fn by_unit(said: &str, units: &[Unit]) -> BTreeMap<usize, Vec<Diagnostic>> {
    let mut blamed = BTreeMap::<_, Vec<_>>::new();
    for error in errors(said, &place_in_unit).into_iter().filter(|error| error.unit.is_some()) {
        // GCC names an undeclared C function only where it is first called.
        let undeclared = absent(&error.text).filter(|_| error.text.contains("implicit decl"));
        for unit in units {
            let is_also_blamed = || undeclared.and_then(|name| unit.index_of(name));
            let index = match error.unit {
                Some(number) if number == unit.number => Some(index_of(&error, unit)),
                _ => is_also_blamed(),
            };
            if let Some(index) = index {
                let text = error.text.clone();
                blamed.entry(unit.number).or_default().push(Diagnostic { index, text });
            }
        }
    }
    blamed
}

/// The errors of a build that had only this unit.
pub(super) fn unplaced(said: &str, unit: &Unit) -> Vec<Diagnostic> {
    let error = RawError { unit: None, line: None, text: first_error(said) };
    vec![Diagnostic { index: index_of(&error, unit), text: error.text }]
}

pub fn first_error(said: &str) -> String {
    let first = errors(said, &place_in_unit).into_iter().map(|error| error.text).next();
    first.unwrap_or_else(|| said.trim().lines().next().unwrap_or_default().to_owned())
}

/// The linker gives no line, so the missing name is looked for.
fn index_of(error: &RawError, unit: &Unit) -> usize {
    let by_name = || unit.index_of(absent(&error.text)?);
    error.line.map(|line| unit.index_at(line)).or_else(by_name).unwrap_or(0)
}

fn place_in_unit(line: &str) -> Option<(usize, usize)> {
    PLACE.captures(line).and_then(|at| at[1].parse().ok().zip(at[2].parse().ok()))
}

/// `place_in` gives the unit and the line that a line of the tool's output points to.
///
/// An error inside a template or a macro is placed by the lines around it: GCC's "required from
/// here" comes before it, and any note comes after.
pub fn errors(said: &str, place_in: &dyn Fn(&str) -> Option<(usize, usize)>) -> Vec<RawError> {
    let mut errors: Vec<RawError> = Vec::new();
    let (mut context, mut linked_unit, mut is_in_error) = (None, None, false);
    for line in said.replace(['\u{2018}', '\u{2019}', '`'], "'").lines() {
        let place = place_in(line);
        let last = errors.last_mut().filter(|_| is_in_error);
        if let Some(function) = LINKER_FUNCTION.captures(line) {
            linked_unit = function.get(1).and_then(|number| number.as_str().parse().ok());
        } else if let Some(start) = line.find("undefined reference to") {
            let (text, (unit, line)) = (line[start..].into(), place.unzip());
            errors.push(RawError { unit: unit.or(linked_unit), line, text });
        } else if let Some(message) = MESSAGE.captures(line) {
            let (unit, line) = place.or(context.take()).unzip();
            if &message[2] == "note" {
                if let Some(last) = last.filter(|last| last.unit.is_none()) {
                    (last.unit, last.line) = (unit, line);
                }
                continue;
            }
            is_in_error = &message[2] == "error";
            let students = message.get(1).filter(|file| !file.as_str().contains("fairmark"));
            let prefix = students.map_or_else(String::new, |at| format!("{}: ", at.as_str()));
            errors.extend(is_in_error.then(|| RawError { unit, line, text: prefix + &message[3] }));
        } else if let Some((detail, last)) = JAVAC_DETAIL.captures(line).zip(last) {
            last.text += &format!(" {}: {}", &detail[1], &detail[2]);
        } else {
            context = place.or(context);
        }
    }
    errors
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::c::C;
    use crate::language::compiled::line::Line;

    /// The tests of the command line meet only the compilers that are installed.
    #[test]
    fn errors_are_placed_by_the_lines_around_them() {
        let said = "\
fairmark_case_0:1:5: warning: unused variable 'a'
./stack.h:9:3: error: no member named 'grow' in 'Stack<int>'
fairmark_case_1:2:9: note: in instantiation of member function 'Stack<int>::push' requested here
fairmark_case_2:1:4:   required from here
stack.h:12:3: error: too few arguments
stack.h:13:3: error: this one follows from the last
/usr/bin/ld: /tmp/a.o: in function `fairmark_case_3':
a.cpp:(.text+0x1f): undefined reference to `Stack<int>::peek() const'
/usr/bin/ld: /tmp/a.o: in function `Stack<int>::top()':
a.cpp:(.text+0x2f): undefined reference to `Stack<int>::other()'";
        let unit = |number| {
            let mut unit = Unit::new(number);
            let lines = ["s.pop()", "s.push(1)", "s.peek()"].map(|line| Line::new(&C, line));
            for (index, line) in lines.iter().enumerate() {
                unit.note_words(index, line);
                unit.push(index, line.text());
            }
            unit
        };
        let blamed = by_unit(said, &[0, 1, 2, 3].map(unit));
        let found =
            blamed.iter().map(|(unit, all)| (*unit, all.len(), all[0].index, all[0].absent()));
        let expected = [(1, 1, 1, None), (2, 1, 0, None), (3, 1, 2, Some("peek"))];
        assert_eq!(found.into_iter().collect::<Vec<_>>(), expected);
    }
}
