//! Finds the lines to cut from test files so that nothing of their hidden tests is left.
//!
//! A hidden test goes with the comments around it, and with each helper, constant and file that
//! only hidden tests mention. `record` then runs what is left, so a wrong cut cannot go unseen.

use std::collections::HashMap;

use bstr::ByteSlice;

use super::mentions::{self, Outline};
use crate::base::paths;
use crate::model::{Cut, Definition, File, FoundTest};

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
    is_qualified: bool,
}

struct Cutter<'a> {
    lines: HashMap<&'a str, Vec<&'a str>>,
    outlines: &'a HashMap<&'a str, Outline>,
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
    if hidden.is_empty() {
        return Vec::new();
    }
    let outlines = files.iter().map(|file| (&*file.path, Outline::of(file))).collect();
    let mut cutter = Cutter::new(files, &outlines);
    for place in hidden.iter() {
        cutter.cut(place);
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
    kept.retain(|it| !holds(&it.place, &public));
    let mut gone = Vec::new();
    while let Some(next) = kept.iter().position(|it| {
        cutter.is_only_for_cut_lines(it, holds(&it.place, &hidden)) && !runs_public(&it.name)
    }) {
        let Definition { place, .. } = kept.swap_remove(next);
        cutter.cut(place);
        gone.extend(place.lines.is_none().then(|| place.clone()));
    }
    let partly = files.iter().filter(|file| gone.iter().all(|cut| cut.file != file.path));
    let partly: Vec<_> = partly.flat_map(|file| cutter.ranges(&file.path)).collect();
    [gone, partly].concat()
}

impl<'a> Cutter<'a> {
    fn new(files: &'a [File], outlines: &'a HashMap<&'a str, Outline>) -> Self {
        let lines = |file: &'a File| file.bytes.lines().map(|line| line.to_str().unwrap_or(""));
        let lines: HashMap<_, Vec<_>> =
            files.iter().map(|f| (&*f.path, lines(f).collect())).collect();
        let mut mentions = HashMap::<_, Vec<_>>::new();
        for (&file, outline) in outlines {
            for word in &outline.words {
                let mention = Mention { file, line: word.line, is_qualified: word.is_qualified };
                mentions.entry(word.text.as_str()).or_default().push(mention);
            }
        }
        let is_cut = lines.iter().map(|(&file, lines)| (file, vec![false; lines.len()])).collect();
        Self { lines, outlines, mentions, is_cut }
    }

    /// Takes the comments above the place with it, and those below that are indented under it.
    fn cut(&mut self, place: &Cut) {
        let (lines, range) = (&self.lines[&*place.file], place.range());
        let (mut first, mut end) = (range.start() - 1, lines.len().min(*range.end()));
        let is_comment =
            |index: usize| self.outlines[&*place.file].comment_lines.contains(&(index + 1));
        let indent =
            |index: usize| lines.get(index).map_or(0, |line| line.len() - line.trim_start().len());
        let depth = indent(first);
        let is_heading = |&index: &usize| {
            lines[index].trim().is_empty() || (is_comment(index) && indent(index) <= depth + 1)
        };
        first -= (0..first).rev().take_while(is_heading).count();
        end += (end..lines.len())
            .take_while(|&index| is_comment(index) && indent(index) > depth)
            .count();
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
        let mut words = name.split(|c| !mentions::is_in_word(c));
        let word = words.find(|word| !word.is_empty()).unwrap_or_default();
        let is_outside = |at: &&Mention| at.file != place.file || !place.range().contains(&at.line);
        let mentions = self.mentions.get(word).into_iter().flatten().filter(is_outside);
        let mut mentions = mentions.filter(|at| self.lines[at.file][at.line - 1].contains(name));
        let is_implicit = || {
            let marked = &self.outlines[&*place.file].marked_lines;
            mentions::is_implicit(name) || place.range().take(2).any(|line| marked.contains(&line))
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
