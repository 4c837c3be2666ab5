//! Small faults of the kind that students make, each put into a copy of a C or Python solution.
//!
//! It reads tokens and does not parse. A change that is nonsense does not compile, and is dropped.

use std::ops::Range;

use regex::Regex;

const C_TOKEN: &str = r#"(?x)
    (?<skip> //.* | /\*(?s:.*?)\*/ | \#\s*include.* | -> | << | >>
      | (?:char|int|long|float|double|bool) \s+ \w+ (?:\[\d+\])+ )  # the size of an array
  | (?<text> "(?:\\.|[^"\\\n])*" ) | (?<character> '(?:\\.|[^'\\\n])+' )
  | \w[\w.]* | && | \|\| | \+\+ | -- | [-+*/%<>=!]=?"#;

const PYTHON_TOKEN: &str = r#"(?x)
    (?<skip> \#.* | """(?s:.*?)""" | '''(?s:.*?)''' | -> | << | >> | \*\* )
  | (?<text> "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' )
  | not\ in\b | \d[\w.]* | \w+ | // | [-+*/%<>=!]=?"#;

/// A statement on a line of its own: an assignment, a call or a jump, and no declaration.
const C_STATEMENT: &str =
    r"(?m)^[\ \t]+((?:(?:break|continue|return)\b|[-+*]*[\w.]+\s*[-+*/=(\[]).*;)";
const PYTHON_STATEMENT: &str = r"(?m)^[\ \t]+((?:(?:break|continue|return)\b|[\w.]+(?:\ *[-+*/=]|[(\[]))(?:.*[^:\s])?)[\ \t]*$";

/// A last `return 0;` or `exit(0)`. A program that just ends does the same.
const REDUNDANT: &str =
    r"\A(?:return (?:0|EXIT_SUCCESS);\s*\n\}|(?:sys\.)?exit\(0?\);?\s*(?:\n\}|\z))";

const SWAPS: [(&str, &[&str]); 34] = [
    ("<", &["<=", ">"]),
    ("<=", &["<", "=="]),
    (">", &[">=", "<"]),
    (">=", &[">", "=="]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["*"]),
    ("//", &["/", "%"]),
    ("%", &["/"]),
    ("+=", &["-=", "="]),
    ("-=", &["+=", "="]),
    ("*=", &["+=", "="]),
    ("++", &["--"]),
    ("--", &["++"]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("!", &[""]),
    ("and", &["or"]),
    ("or", &["and"]),
    ("not", &[""]),
    ("not in", &["in"]),
    ("True", &["False"]),
    ("False", &["True"]),
    ("true", &["false"]),
    ("false", &["true"]),
    ("break", &["continue"]),
    ("continue", &["break"]),
    ("min", &["max"]),
    ("max", &["min"]),
    ("any", &["all"]),
    ("all", &["any"]),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutant {
    /// From 1.
    pub line: usize,
    /// That line as it was, and as it is now.
    pub before: String,
    pub after: String,
    pub source: String,
}

/// Every mutant of a file, in the order of its lines. `None` if it is neither C nor Python.
pub fn mutants(name: &str, source: &str) -> Option<Vec<Mutant>> {
    let (token, statement, nothing) = match name.rsplit_once('.')?.1 {
        "c" => (C_TOKEN, C_STATEMENT, ";"),
        "py" => (PYTHON_TOKEN, PYTHON_STATEMENT, "pass"),
        _ => return None,
    };
    let [token, statement, redundant] =
        [token, statement, REDUNDANT].map(|regex| Regex::new(regex).expect("it is fixed"));
    let (mut changes, mut skipped) = (Vec::new(), Vec::new());
    for found in token.captures_iter(source) {
        let place = found.get_match().range();
        match found.name("skip") {
            Some(_) => skipped.push(place),
            None => {
                changes.extend(replacements(&found).into_iter().map(|new| (place.clone(), new)))
            }
        }
    }
    let statements = statement.captures_iter(source).filter_map(|found| found.get(1));
    let in_code = statements.filter(|s| !skipped.iter().any(|place| place.contains(&s.start())));
    let needed = in_code.filter(|statement| !redundant.is_match(&source[statement.start()..]));
    changes.extend(needed.map(|statement| (statement.range(), nothing.to_owned())));
    changes.sort_by_key(|(place, _)| place.start);
    Some(changes.into_iter().map(|(place, new)| mutant(source, place, &new)).collect())
}

fn replacements(token: &regex::Captures) -> Vec<String> {
    let old = &token[0];
    if token.name("text").is_some() {
        let (quote, rest) = old.split_at(1);
        vec![format!("{quote}x{rest}")]
    } else if token.name("character").is_some() {
        vec![if old == "'?'" { "'x'" } else { "'?'" }.to_owned()]
    } else if let Ok(number) = old.parse::<u32>().map(i64::from) {
        vec![(number + 1).to_string(), (number - 1).to_string()]
    } else if let (Ok(number), true) = (old.parse::<f64>(), old.contains('.')) {
        vec![format!("{:?}", number + 1.0), format!("{:?}", number.trunc() as i64)]
    } else {
        let swaps = SWAPS.iter().filter(|(token, _)| *token == old).flat_map(|(_, new)| *new);
        swaps.map(ToString::to_string).collect()
    }
}

fn mutant(source: &str, place: Range<usize>, new: &str) -> Mutant {
    let index = source[..place.start].matches('\n').count();
    let mutated = [&source[..place.start], new, &source[place.end..]].concat();
    let line = |text: &str| text.lines().nth(index).unwrap_or_default().trim().to_owned();
    Mutant { line: index + 1, before: line(source), after: line(&mutated), source: mutated }
}

#[cfg(test)]
mod tests {
    use super::mutants;

    fn changed_lines(name: &str, source: &str) -> Vec<String> {
        let all = mutants(name, source).unwrap();
        all.iter().map(|mutant| format!("{}: {}", mutant.line, mutant.after)).collect()
    }

    #[test]
    fn c_is_changed_outside_comments_includes_and_declarations() {
        let source = "#include <stdio.h>\n/* 1 + 1\n  f();\n*/\n  int a[9];\n  a = p->b && 'c';\n";
        assert_eq!(
            changed_lines("a.c", source),
            ["6: ;", "6: a = p->b || 'c';", "6: a = p->b && '?';"]
        );
    }

    #[test]
    fn a_last_return_of_zero_is_not_removed() {
        assert_eq!(changed_lines("a.c", "  return 0;\n}\n"), ["1: return 1;", "1: return -1;"]);
    }

    #[test]
    fn python_is_changed_outside_comments_and_docstrings() {
        let source = "def f() -> int:\n    '''1 < 2\n    f()\n    '''\n    if (a not in '<'): # 3\n        return 0\n";
        let expected = [
            "5: if (a in '<'): # 3",
            "5: if (a not in 'x<'): # 3",
            "6: pass",
            "6: return 1",
            "6: return -1",
        ];
        assert_eq!(changed_lines("a.py", source), expected);
    }
}
