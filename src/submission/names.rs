//! How near a file's name is to the one that an exercise asks for.

use std::sync::LazyLock;

use regex::Regex;

/// From the nearest to the furthest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Exact,
    /// An LMS or a browser added a number: `sum-1.c`, `sum (2).c`. The student is not at fault.
    Numbered,
    LetterCase,
    /// `sum.c.txt` or `sum.c.c`, from an editor that hides extensions.
    ExtraExtension,
    /// The name is there among other words, or with other punctuation: `ada_sum final.c`.
    Reworded,
}

pub fn likeness(name: &str, wanted: &str) -> Option<Likeness> {
    let plain = |name: &str, wanted: &str| name == wanted || unnumbered(name, wanted).is_some();
    if plain(name, wanted) {
        return Some(if name == wanted { Likeness::Exact } else { Likeness::Numbered });
    }
    let (name, wanted) = (name.to_lowercase(), wanted.to_lowercase());
    if plain(&name, &wanted) {
        return Some(Likeness::LetterCase);
    }
    let ((stem, extension), (wanted_stem, wanted_extension)) = (split(&name), split(&wanted));
    if !extension.is_empty() && [".txt", wanted_extension].contains(&extension) {
        let bare = without_number(stem).unwrap_or(stem);
        if plain(stem, &wanted) || bare == wanted {
            return Some(Likeness::ExtraExtension);
        }
    }
    let is_source = !extension.is_empty() && extension == wanted_extension;
    (is_source && holds_words(stem, wanted_stem)).then_some(Likeness::Reworded)
}

/// A name's stem, and its extension with the dot.
pub fn split(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').filter(|dot| *dot > 0).unwrap_or(name.len()))
}

fn unnumbered<'a>(name: &'a str, wanted: &str) -> Option<&'a str> {
    let ((mut stem, extension), (wanted_stem, wanted_extension)) = (split(name), split(wanted));
    while extension == wanted_extension && stem != wanted_stem {
        stem = without_number(stem)?;
    }
    (extension == wanted_extension).then_some(stem)
}

/// A stem without the last number that Canvas or a browser put on it.
pub fn without_number(stem: &str) -> Option<&str> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|-[0-9]+| ?\([0-9]+\))$";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let could_be = stem.contains(['-', '(']);
    could_be.then(|| NUMBER.find(stem)).flatten().map(|number| &stem[..number.start()])
}

/// Whether some run of whole words spells the wanted stem. A test of the work is not the work.
fn holds_words(stem: &str, wanted: &str) -> bool {
    let is_gap = |c: char| !c.is_alphanumeric();
    let words: Vec<_> = stem.split(is_gap).filter(|word| !word.is_empty()).take(20).collect();
    let wanted = wanted.replace(is_gap, "");
    let is_test = words.iter().any(|word| matches!(*word, "test" | "tests" | "checker"));
    let mut runs = (1..=words.len()).flat_map(|length| words.windows(length));
    !is_test && runs.any(|run| run.concat() == wanted)
}

/// `*` and `?` match within one folder, and `**` across folders.
pub fn matches(mut pattern: &str, path: &str) -> bool {
    // How many characters of the path the pattern so far can spell. Trying each choice in turn
    // would take exponential time, and students choose the paths.
    let path: Vec<char> = path.chars().collect();
    let mut reached: Vec<bool> = (0..=path.len()).map(|length| length == 0).collect();
    while let Some(first) = pattern.chars().next() {
        let long = ["**/", "**"].into_iter().find(|token| pattern.starts_with(token));
        let (token, rest) = pattern.split_at(long.map_or(first.len_utf8(), str::len));
        let mut next = vec![first == '*' && reached[0]];
        let mut has_begun = false;
        for (at, &found) in path.iter().enumerate() {
            has_begun |= reached[at];
            next.push(match token {
                "**/" => reached[at + 1] || (has_begun && found == '/'),
                "**" => reached[at + 1] || has_begun,
                "*" => reached[at + 1] || (next[at] && found != '/'),
                "?" => reached[at] && found != '/',
                _ => reached[at] && found == first,
            });
        }
        (reached, pattern) = (next, rest);
    }
    reached[path.len()]
}

#[cfg(test)]
mod tests {
    use super::Likeness::*;
    use super::*;

    #[test]
    fn names_are_ranked() {
        for (name, expected) in [
            ("ttt4a.c", Some(Exact)),
            ("ttt4a-1.c", Some(Numbered)),
            ("ttt4a (2)-11.c", Some(Numbered)),
            ("ttt4a-0b9f6c1e-52aa-4e0c-9d57-123456789012.c", Some(Numbered)),
            ("TTT4A-1.C", Some(LetterCase)),
            ("TTT4A.c.txt", Some(ExtraExtension)),
            ("ttt4a.c-1.txt", Some(ExtraExtension)),
            ("ttt4a.c.c", Some(ExtraExtension)),
            ("Copy of ttt_4a.c", Some(Reworded)),
            ("test_ttt4a.c", None),
            ("ttt4b.c", None),
            ("ttt4ab.c", None),
            ("ttt4a.cpp", None),
            ("ttt4a.c~", None),
            ("ttt4a", None),
        ] {
            assert_eq!(likeness(name, "ttt4a.c"), expected, "{name}");
        }
    }

    #[test]
    fn a_number_that_belongs_to_the_name_stays() {
        assert_eq!(likeness("lab-1-2.py", "lab-1.py"), Some(Numbered));
        assert_eq!(likeness("lab-2.py", "lab-1.py"), None);
        assert_eq!(likeness("Makefile-1", "Makefile"), Some(Numbered));
    }

    #[test]
    fn patterns_respect_folders() {
        assert!(matches("*.h", "é.h") && matches("src/?.c", "src/a.c"));
        assert!(matches("**/*.h", "a.h") && matches("**/*.h", "a/b/c.h"));
        assert!(!matches("*.h", "old/a.h") && !matches("*.h", "a.hpp"));
        assert!(matches("*", "a") && !matches("*", "a/b") && matches("src/**", "src/a/b"));
        assert!(!matches("**/a.h", "ba.h") && !matches("a?b", "a/b") && !matches("a", ""));
    }

    #[test]
    fn many_stars_do_not_multiply_the_work() {
        assert!(!matches(&format!("{}b", "*a".repeat(40)), &"a".repeat(80)));
        assert!(!matches(&format!("{}b", "*".repeat(60)), &"a".repeat(80)));
    }
}
