//! Finds the lines to cut from test files so that nothing of their hidden tests is left.
//!
//! A hidden test goes with the comments around it, and with each helper, constant and file that
//! only hidden tests mention. `record` then runs what is left, so a wrong cut cannot go unseen.

use std::collections::HashMap;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;

use crate::base::paths;
use crate::base::patterns::pattern;
use crate::model::{Cut, Definition, File, FoundTest};

/// A word, after the name of the object that it belongs to, if there is one.
static WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"((?:self|this|cls)?\.)?([\w$]+)"));
/// A framework uses these without any test naming them.
static IMPLICIT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"@(Before|After|Rule|ClassRule|Register|Override)|autouse|(?i:def (set_?up|tear_?down|pytest_|__))|^pytest",
    )
});

/// The definition of a test's function. A generated test, such as `test_add_0`, has the name of
/// its function at the start of its own.
pub fn definition_of<'a>(test: &FoundTest, all: &'a [Definition]) -> Option<&'a Definition> {
    test.owners.iter().find_map(|owner| {
        let fitting =
            all.iter().filter(|it| it.owner == *owner && test.function.starts_with(&it.name));
        fitting.max_by_key(|it| (it.name.len(), it.place.file == test.file))
    })
}

struct Mention<'a> {
    file: &'a str,
    line: usize,
    /// It follows a dot, so it may well belong to some other object.
    is_qualified: bool,
}

struct Scissors<'a> {
    lines: HashMap<&'a str, Vec<&'a str>>,
    mentions: HashMap<&'a str, Vec<Mention<'a>>>,
    /// For each file, whether each line is cut.
    is_cut: HashMap<&'a str, Vec<bool>>,
}

pub fn find(files: &[File], definitions: &[Definition], tests: &[FoundTest]) -> Vec<Cut> {
    let places = |is_secret: bool| {
        let tests = tests.iter().filter(move |test| test.listed.is_secret() == is_secret);
        tests.filter_map(|test| Some(&definition_of(test, definitions)?.place)).collect::<Vec<_>>()
    };
    let (hidden, public) = (places(true), places(false));
    let mut scissors = Scissors::new(files);
    for place in hidden.iter() {
        scissors.cut(place);
    }
    let holds = |place: &Cut, tests: &[&Cut]| {
        tests
            .iter()
            .any(|test| test.file == place.file && place.range().contains(test.range().start()))
    };
    let runs_public = |name: &str| {
        let is_in = |test: &FoundTest| {
            test.owners.iter().any(|o| o == name) || test.listed.id.contains(name)
        };
        tests.iter().any(|test| !test.listed.is_secret() && is_in(test))
    };
    let whole = |file: &File| Definition {
        owner: String::new(),
        name: paths::split(paths::name(&file.path)).0.to_owned(),
        place: Cut { file: file.path.clone(), lines: None },
    };
    let whole_files: Vec<_> = files.iter().map(whole).collect();
    let mut kept: Vec<_> = definitions.iter().chain(&whole_files).collect();
    kept.retain(|it| !hidden.is_empty() && !holds(&it.place, &public));
    let mut gone = Vec::new();
    while let Some(next) = kept.iter().position(|it| {
        scissors.is_only_for_cut_lines(it, holds(&it.place, &hidden)) && !runs_public(&it.name)
    }) {
        let Definition { place, .. } = kept.swap_remove(next);
        scissors.cut(place);
        gone.extend(place.lines.is_none().then(|| place.clone()));
    }
    let partly = files.iter().filter(|file| gone.iter().all(|cut| cut.file != file.path));
    let partly: Vec<_> = partly.flat_map(|file| scissors.ranges(&file.path)).collect();
    [gone, partly].concat()
}

impl<'a> Scissors<'a> {
    fn new(files: &'a [File]) -> Self {
        let lines = |file: &'a File| file.bytes.lines().map(|line| line.to_str().unwrap_or(""));
        let lines: HashMap<_, Vec<_>> =
            files.iter().map(|f| (&*f.path, lines(f).collect())).collect();
        let mut mentions = HashMap::<_, Vec<_>>::new();
        for (&file, lines) in lines.iter().filter(|(path, _)| crate::language::of(path).is_some()) {
            for (line, found) in
                (1..).zip(lines).flat_map(|(n, l)| WORD.captures_iter(l).map(move |f| (n, f)))
            {
                let is_qualified = found.get(1).is_some_and(|owner| owner.as_str() == ".");
                let word = found.get(2).map_or("", |word| word.as_str());
                mentions.entry(word).or_default().push(Mention { file, line, is_qualified });
            }
        }
        let is_cut = lines.iter().map(|(&file, lines)| (file, vec![false; lines.len()])).collect();
        Self { lines, mentions, is_cut }
    }

    /// Takes the comments above the place with it, and those below that are indented under it.
    fn cut(&mut self, place: &Cut) {
        let (lines, range) = (&self.lines[&*place.file], place.range());
        let (mut first, mut end) = (range.start() - 1, lines.len().min(*range.end()));
        let is_comment =
            |line: &str| ["#", "//", "/*", "*"].iter().any(|sign| line.trim().starts_with(sign));
        let indent = |line: &str| line.len() - line.trim_start().len();
        let depth = lines.get(first).map_or(0, |line| indent(line));
        let is_heading =
            |line: &str| line.trim().is_empty() || (is_comment(line) && indent(line) <= depth + 1);
        first -= lines[..first].iter().rev().take_while(|line| is_heading(line)).count();
        end +=
            lines[end..].iter().take_while(|line| is_comment(line) && indent(line) > depth).count();
        if let Some(is_cut) = self.is_cut.get_mut(&*place.file) {
            is_cut[first..end].fill(true);
        }
    }

    fn is_only_for_cut_lines(
        &self,
        Definition { name, place, .. }: &Definition,
        holds_hidden: bool,
    ) -> bool {
        // A file's name may have several words, as hidden-input.txt has. Each line must have all.
        let word = WORD.find(name).map_or("", |word| word.as_str());
        let is_outside = |at: &&Mention| at.file != place.file || !place.range().contains(&at.line);
        let mentions = self.mentions.get(word).into_iter().flatten().filter(is_outside);
        let mut mentions = mentions.filter(|at| self.lines[at.file][at.line - 1].contains(name));
        let is_implicit = || {
            let lines = self.lines[&*place.file].iter().skip(place.range().start() - 1).take(2);
            name == "conftest"
                || name.starts_with("__")
                || lines.into_iter().any(|line| IMPLICIT.is_match(line))
        };
        mentions.clone().all(|at| self.is_cut[at.file][at.line - 1])
            && (holds_hidden || (mentions.any(|at| !at.is_qualified) && !is_implicit()))
    }

    fn ranges(&self, file: &str) -> Vec<Cut> {
        let mut next = 1;
        let runs = self.is_cut[file].chunk_by(|a, b| a == b).filter_map(|run| {
            next += run.len();
            run[0].then(|| Cut { file: file.to_owned(), lines: Some([next - run.len(), next - 1]) })
        });
        runs.collect()
    }
}
