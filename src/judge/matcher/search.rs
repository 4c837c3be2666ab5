//! Searches the readings that `also` rules allow for one that is the printed text.
//!
//! The recording is a path, and each place where a rule applies is a detour that joins it again.
//! The search follows the recording first, so right output in its plain form costs one pass.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::literal::{Offsets, Printed, Stuck};
use crate::model::{Alternative, Leniency};

/// Bytes that may be stepped over, beyond a few passes. It is a count, so load changes no verdict.
const SPARE_STEPS: usize = 50_000_000;

pub enum SearchResult {
    Match,
    /// The furthest reading, completed from where it stuck and, if that is another place, from
    /// where it last agreed.
    Nearest {
        bold: Vec<u8>,
        safe: Option<Vec<u8>>,
    },
    GaveUp,
}

/// The recording, or the text of a detour.
struct Route<'a> {
    text: Cow<'a, [u8]>,
    places: Vec<Detour>,
    /// Where the reading goes on afterwards.
    rejoin: Option<Position>,
    /// The rules that led here. None applies inside its own text, so detours cannot nest for ever.
    through: Vec<usize>,
}

struct Detour {
    span: Range<usize>,
    rule: usize,
    alternative: Alternative,
}

#[derive(Clone, Copy, Default)]
struct Position {
    path: usize,
    /// The first place not yet passed. So an optional line is taken once.
    place: usize,
    offset: usize,
}

/// Something to try, from an offset of the printed text.
enum Walk {
    Follow(Position, usize),
    Detour(Position, usize),
}

struct Search<'a> {
    printed: Printed<'a>,
    leniency: &'a Leniency,
    paths: Vec<Route<'a>>,
    /// The path made for a place of another path.
    detours: HashMap<(usize, usize), usize>,
    attempts: Vec<Walk>,
    seen: HashSet<(usize, usize, usize)>,
    furthest: Option<(usize, Stuck)>,
    /// Offsets in text that `except` bans. A failure there would blame only its last character.
    cut_short: HashSet<usize>,
    steps: usize,
}

pub fn search(expected: &[u8], actual: &[u8], leniency: &Leniency) -> SearchResult {
    let mut search = Search {
        printed: Printed::new(actual, expected, leniency),
        leniency,
        paths: Vec::new(),
        detours: HashMap::new(),
        attempts: vec![Walk::Follow(Position::default(), 0)],
        seen: HashSet::new(),
        furthest: None,
        cut_short: HashSet::new(),
        steps: 0,
    };
    search.add_path(expected.into(), None, Vec::new());
    while let Some(attempt) = search.attempts.pop() {
        match attempt {
            Walk::Follow(position, printed) if search.follow(position, printed) => {
                return SearchResult::Match;
            }
            Walk::Follow(..) => {}
            Walk::Detour(position, printed) => search.detour(position, printed),
        }
        if search.steps > SPARE_STEPS + 64 * (expected.len() + actual.len()) {
            return SearchResult::GaveUp;
        }
    }
    let (path, stuck) = search.furthest.unwrap_or_default();
    SearchResult::Nearest {
        bold: search.complete(path, stuck.at),
        safe: (stuck.agreed != stuck.at).then(|| search.complete(path, stuck.agreed)),
    }
}

impl<'a> Search<'a> {
    /// Goes as far as the next place or the end of the path. True when all is matched.
    fn follow(&mut self, from: Position, printed: usize) -> bool {
        let path = &self.paths[from.path];
        let passed = path.places[from.place..].partition_point(|p| p.span.start < from.offset);
        let place = from.place + passed;
        let goal = path.places.get(place).map_or(path.text.len(), |place| place.span.start);
        let result =
            self.printed.follow(&path.text, Offsets { recorded: from.offset, printed }, goal);
        self.steps += 8 + result.unwrap_or_else(|stuck| stuck.at).printed - printed;
        let at = match result {
            Ok(at) => at,
            Err(stuck) => return self.fail(from.path, stuck),
        };
        if place < path.places.len() {
            let here = Position { path: from.path, place, offset: at.recorded };
            if self.seen.insert((from.path, place, at.printed)) {
                self.attempts
                    .extend((at.recorded == goal).then_some(Walk::Detour(here, at.printed)));
                self.attempts.push(Walk::Follow(Position { place: place + 1, ..here }, at.printed));
            }
        } else if let Some(rejoin) = path.rejoin {
            self.attempts.push(Walk::Follow(rejoin, at.printed));
        } else {
            let end = Offsets { printed: self.printed.skip(at.printed), ..at };
            return end.printed == self.printed.bytes.len()
                || self.fail(0, Stuck { at: end, agreed: at });
        }
        false
    }

    fn detour(&mut self, from: Position, printed: usize) {
        let path = &self.paths[from.path];
        let Detour { span, rule, alternative } = &path.places[from.place];
        let rejoin = Position { path: from.path, place: from.place + 1, offset: span.end };
        match alternative {
            Alternative::Pattern => {
                let mut starts = vec![printed, self.printed.skip(printed)];
                starts.dedup();
                for start in starts {
                    let (ends, is_cut_short) =
                        self.leniency.also[*rule].pattern_ends(self.printed.bytes, start);
                    self.steps += 64 + ends.last().map_or(0, |end| end - start);
                    self.cut_short.extend(ends.iter().filter(|_| is_cut_short));
                    self.attempts.extend(ends.into_iter().map(|end| Walk::Follow(rejoin, end)));
                }
            }
            Alternative::Text(text) => {
                let key = (from.path, from.place);
                if !self.detours.contains_key(&key) {
                    self.detours.insert(key, self.paths.len());
                    self.add_path(
                        text.clone().into(),
                        Some(rejoin),
                        [&path.through[..], &[*rule]].concat(),
                    );
                }
                let start = Position { path: self.detours[&key], ..Position::default() };
                self.attempts.push(Walk::Follow(start, printed));
            }
        }
    }

    fn add_path(&mut self, text: Cow<'a, [u8]>, rejoin: Option<Position>, through: Vec<usize>) {
        let rules =
            self.leniency.also.iter().enumerate().filter(|(rule, _)| !through.contains(rule));
        let mut places = Vec::new();
        for (rule, declared) in rules {
            let found = declared.places(&text).into_iter();
            places.extend(found.map(|(span, alternative)| Detour { span, rule, alternative }));
        }
        places.sort_by_key(|place| (place.span.start, place.span.end));
        self.steps += 64 + text.len();
        self.paths.push(Route { text, places, rejoin, through });
    }

    /// Keeps the failure that got furthest; of equals, the one on the plainest reading.
    fn fail(&mut self, path: usize, stuck: Stuck) -> bool {
        let is_further = |(_, best): (_, Stuck)| {
            // Blanks alone do not show that the student meant a detour's text.
            let gained = self.printed.bytes.get(best.at.printed..stuck.at.printed);
            let is_chance = path != 0 && gained.is_some_and(|text| text.trim_ascii().is_empty());
            stuck.at.printed > best.at.printed
                && !is_chance
                && !self.cut_short.contains(&stuck.at.printed)
        };
        if self.furthest.is_none_or(is_further) {
            self.furthest = Some((path, stuck));
        }
        false
    }

    /// What was printed up to a point, and then the rest of that reading.
    fn complete(&self, path: usize, at: Offsets) -> Vec<u8> {
        let start = Position { path, place: 0, offset: at.recorded };
        let rest = std::iter::successors(Some(start), |position| self.paths[position.path].rejoin);
        let rest = rest.flat_map(|position| &self.paths[position.path].text[position.offset..]);
        self.printed.bytes[..at.printed].iter().chain(rest).copied().collect()
    }
}
