//! Hides names before the page receives them.
//!
//! A large roster has people called Long, May and Max, so how much is hidden depends on where a word
//! stands. Ids, logins, addresses and whole names are hidden everywhere. A single word of a name is
//! hidden in prose, and in code only if it is the author's own and has a capital.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::fault::{Fault, Result};
use crate::base::patterns::pattern;
use crate::class::sheet::squash;
use crate::language;
use crate::model::File;
use crate::syntax::Role;

const COVER: &str = "▒▒▒";

static WORD_OR_ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?<address>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)|[\p{L}\p{M}\p{N}]+"));
/// The parts of `AnnLee2` and of `ALee`.
static PART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\p{Lu}[\p{Ll}\p{M}]+|\p{Lu}+\b|\p{Lu}|[\p{L}--\p{Lu}]+|\p{N}+"));

#[derive(Default)]
pub struct Masker {
    everyone: Names,
    by_student: HashMap<String, Names>,
}

/// All in the form that [`squash`] gives.
#[derive(Default)]
struct Names {
    /// Ids, logins, and names with their words run together in either order.
    handles: HashSet<String>,
    words: HashSet<String>,
    /// Names that came as one word, as Canvas gives `familygiven`.
    joined: Vec<String>,
}

impl Names {
    fn add(&mut self, name: &str) {
        let name = name.split('@').next().unwrap_or_default();
        let words = WORD_OR_ADDRESS.find_iter(name).map(|word| squash(word.as_str()));
        let words: Vec<_> = words.collect();
        for turn in 0..words.len() {
            self.handles.insert([words[turn..].concat(), words[..turn].concat()].concat());
        }
        match &words[..] {
            [only] if only.chars().all(char::is_alphabetic) => self.joined.push(only.clone()),
            _ => {}
        }
        self.words.extend(words.into_iter().filter(|word| !word.chars().all(char::is_numeric)));
    }

    fn has_word(&self, word: &str) -> bool {
        let is_an_end = |name: &String| name.starts_with(word) || name.ends_with(word);
        self.words.contains(word) || (word.chars().count() > 2 && self.joined.iter().any(is_an_end))
    }

    /// Also `givenfamily`, for a name that came as `familygiven`.
    fn has_handle(&self, word: &str) -> bool {
        let is_turned = |name: &String| name.len() == word.len() && name.repeat(2).contains(word);
        self.handles.contains(word) || (word.len() > 5 && self.joined.iter().any(is_turned))
    }
}

impl Masker {
    /// `names` has all that each student is called, by their id.
    pub fn new(names: &HashMap<String, Vec<String>>) -> Self {
        let mut masker = Self::default();
        for (id, names) in names {
            for name in names {
                masker.everyone.add(name);
                masker.by_student.entry(id.clone()).or_default().add(name);
            }
        }
        masker
    }

    /// `about` are the students whose names are most likely to be in it.
    pub fn prose(&self, text: &str, about: &[&str]) -> String {
        covered(text, &self.names_in(text, about, |_| false))
    }

    pub fn source(&self, path: &str, text: &str, author: &str) -> String {
        let tree = language::parse(&File::new(path, text.as_bytes().to_vec()));
        let Some(tree) = tree.filter(|tree| tree.is_read() && tree.text() == text) else {
            return self.prose(text, &[author]);
        };
        let mut is_code = vec![true; text.len()];
        for node in tree.all(Role::Comment).chain(tree.all(Role::Text)) {
            is_code[node.range()].fill(false);
        }
        covered(text, &self.names_in(text, &[author], |at| is_code[at]))
    }

    /// Puts back the names that were hidden in `original`, into an edit of what the page was sent.
    pub fn restore(&self, edited: &str, original: &str, about: &[&str]) -> Result<String> {
        let pieces: Vec<_> = edited.split(COVER).collect();
        let names = self.names_in(original, about, |_| false);
        if pieces.len() == 1 || names.is_empty() {
            return Ok(edited.into());
        }
        if pieces.len() != names.len() + 1 {
            return Err(Fault::new(format!("it is not clear which name each {COVER} stands for"))
                .help("keep them all or none, or show the names"));
        }
        let names = names.into_iter().map(|range| &original[range]).chain([""]);
        Ok(pieces.into_iter().zip(names).flat_map(|(piece, name)| [piece, name]).collect())
    }

    fn names_in(
        &self,
        text: &str,
        about: &[&str],
        is_code: impl Fn(usize) -> bool,
    ) -> Vec<Range<usize>> {
        let own: Vec<_> = about.iter().filter_map(|id| self.by_student.get(*id)).collect();
        let mut found = Vec::new();
        for word in WORD_OR_ADDRESS.captures_iter(text) {
            let range = word.get_match().range();
            let is_called = text[range.end..].starts_with('(');
            if word.name("address").is_some()
                || self.is_name(&text[range.clone()], &own, is_code(range.start), is_called)
            {
                found.push(range);
            }
        }
        found
    }

    fn is_name(&self, word: &str, own: &[&Names], is_code: bool, is_called: bool) -> bool {
        let parts: Vec<_> = PART.find_iter(word).map(|part| part.as_str()).collect();
        let (whole, is_own_handle) =
            (squash(word), |it: &str| own.iter().any(|o| o.has_handle(it)));
        let length = whole.chars().count();
        let is_handle = if whole.chars().all(char::is_numeric) {
            // A short id is more often a number.
            (length >= 5 && self.everyone.handles.contains(&whole))
                || (length >= 3 && !is_code && is_own_handle(&whole))
        } else {
            let is_a_word = self.everyone.words.contains(&whole) && parts.len() == 1;
            let turned = squash(
                &[&parts[1.min(parts.len())..], &parts[..1.min(parts.len())]].concat().concat(),
            );
            let is_known =
                [&whole, &turned].into_iter().any(|it| self.everyone.handles.contains(it));
            (length >= 2 && !(is_code && (is_called || length < 3)) && is_own_handle(&whole))
                || (length >= 3 && is_known && !(is_a_word && is_code))
        };
        let is_part_of_a_name = |part: &&str| {
            let (bare, is_capital) = (squash(part), part.starts_with(char::is_uppercase));
            if part.chars().all(|c| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase()) {
                // Scripts without capitals often have no spaces between words either.
                let names = own.iter().flat_map(|names| names.words.iter().chain(&names.handles));
                let mut long = names.filter(|name| name.chars().count() > 1);
                return self.everyone.handles.contains(&bare) || long.any(|it| bare.contains(it));
            }
            let length = bare.chars().count();
            let is_own = match (is_capital, is_code) {
                (true, _) => length >= 2 && own.iter().any(|names| names.has_word(&bare)),
                (false, true) => false,
                (false, false) if length > 3 => own.iter().any(|names| names.has_word(&bare)),
                (false, false) => length == 3 && own.iter().any(|it| it.words.contains(&bare)),
            };
            let is_anyones = is_capital && length >= 3 && self.everyone.words.contains(&bare);
            is_own || (is_anyones && !is_code) || (length >= 5 && is_own_handle(&bare))
        };
        is_handle || parts.iter().any(is_part_of_a_name)
    }
}

fn covered(text: &str, names: &[Range<usize>]) -> String {
    let (mut shown, mut end) = (String::new(), 0);
    for name in names {
        shown.extend([&text[end..name.start], COVER]);
        end = name.end;
    }
    shown + &text[end..]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn masker() -> Masker {
        let people = [
            ("1007", &["1007", "Example, Aag", "s1007@uni.example"][..]),
            ("2", &["2", "Max Lông", "mlong"]),
            ("3", &["3", "samplebea"]),
            ("4", &["4", "王小明"]),
        ];
        let names =
            people.map(|(id, all)| (id.into(), all.iter().map(|it| it.to_string()).collect()));
        Masker::new(&names.into())
    }

    #[test]
    fn every_way_to_name_a_student_is_hidden() {
        for (author, text, shown) in [
            ("1007", "s1007, s1007@uni.pt, AagExample", "▒, ▒, ▒"),
            ("1007", "by aag EXAMPLE (1007), aag_example.c", "by ▒ ▒ (▒), ▒_▒.c"),
            ("1007", "With Max Long, mlong and BeaSample", "With ▒ ▒, ▒ and ▒"),
            ("1007", "a long loop finds the max of 2", "a long loop finds the max of 2"),
            ("3", "Bea Sample, beasample", "▒ ▒, ▒"),
            ("4", "作者王小明 2026", "▒ 2026"),
        ] {
            assert_eq!(masker().prose(text, &[author]), shown.replace('▒', COVER));
        }
    }

    #[test]
    fn code_keeps_the_words_that_are_only_code() {
        let code = "// Max Long\nlong best = max(2, 1007); char *by = \"max\"; int mlong, LongSum;";
        let shown = "// ▒ ▒\nlong best = max(2, 1007); char *by = \"▒\"; int ▒, ▒;";
        assert_eq!(masker().source("a.c", code, "2"), shown.replace('▒', COVER));
    }

    #[test]
    fn an_edit_gets_its_names_back() {
        let (masker, original) = (masker(), "Ask Max, Aag");
        let restore = |edit: &str| masker.restore(&edit.replace('▒', COVER), original, &[]);
        assert_eq!(restore("Do ask ▒, ▒!").unwrap(), "Do ask Max, Aag!");
        assert!(restore("Ask ▒").is_err());
    }
}
