//! An `also` rule: places in any output of the reference, and what is also right there.

use std::ops::Range;

use regex::bytes::{Captures, Regex, RegexBuilder};
use regex_automata::hybrid::dfa::{DFA, OverlappingState};
use regex_automata::util::{interpolate, syntax};
use regex_automata::{Anchored, Input, MatchKind};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
#[schemars(rename = "RuleTable")]
pub struct AlsoTable {
    /// A regex for the recorded text that may be replaced. Without it, the rule inserts.
    find: String,
    /// A regex for what must come just before the place.
    after: Option<String>,
    /// A regex for what must come just after the place.
    before: String,
    /// What may stand there. `${name}` is a group of `find` or `after`.
    text: Option<String>,
    /// A regex for what may stand there.
    pattern: Option<String>,
    /// A regex that the replacement must not hold.
    except: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "AlsoTable")]
pub struct AlsoRule {
    /// The rule as it was written.
    pub table: AlsoTable,
    /// `find` as group 1, followed by `before`.
    place: Regex,
    after: Option<Regex>,
    pattern: Option<DFA>,
    except: Option<Regex>,
}

/// What a rule allows at one place.
pub enum Alternative {
    Text(Vec<u8>),
    /// Whatever [`AlsoRule::pattern_ends`] accepts.
    Pattern,
}

impl AlsoRule {
    /// Whether it stands for a part of the output that varies from run to run.
    pub fn is_mask(&self) -> bool {
        self.table.pattern.as_ref() == Some(&self.table.find)
    }

    /// Wherever the recorded text matches `pattern`, any other match is right too.
    pub fn mask(after: Option<&str>, pattern: &str) -> Result<Self, String> {
        let (find, pattern) = (pattern.to_owned(), Some(pattern.to_owned()));
        Self::try_from(AlsoTable {
            find,
            pattern,
            after: after.map(str::to_owned),
            ..AlsoTable::default()
        })
    }

    /// Every place in a recorded output where the rule applies.
    pub fn places(&self, recorded: &[u8]) -> Vec<(Range<usize>, Alternative)> {
        let mut places = Vec::new();
        let mut from = 0;
        while from <= recorded.len()
            && let Some(found) = self.place.captures_at(recorded, from)
            && let Some(span) = found.get(1).map(|group| group.range())
        {
            from = span.end.max(span.start + 1);
            let context = self.after.as_ref().map(|after| after.captures(&recorded[..span.start]));
            if !matches!(context, Some(None)) {
                places.push((span, self.alternative(&found, context.flatten().as_ref())));
            }
        }
        places
    }

    fn alternative(&self, found: &Captures, context: Option<&Captures>) -> Alternative {
        let Some(template) = &self.table.text else { return Alternative::Pattern };
        // Numbers count the groups of `find`. Named groups are numbered after them.
        let named: Vec<_> = self.group_names().collect();
        let mut text = Vec::new();
        let append = |index: usize, text: &mut Vec<u8>| {
            let group = match index.checked_sub(found.len()).and_then(|nth| named.get(nth)) {
                Some(name) => found.name(name).or_else(|| context?.name(name)),
                None => found.get(index + 1),
            };
            text.extend(group.map_or(&[][..], |group| group.as_bytes()));
        };
        let index_of = |name: &str| Some(found.len() + named.iter().position(|n| *n == name)?);
        interpolate::bytes(template.as_bytes(), append, index_of, &mut text);
        Alternative::Text(text)
    }

    fn group_names(&self) -> impl Iterator<Item = &str> {
        [&self.place].into_iter().chain(&self.after).flat_map(Regex::capture_names).flatten()
    }

    /// Every offset at which a match of `pattern` that starts at `start` can end, in order, and
    /// whether `except` ruled out a later one.
    pub fn pattern_ends(&self, actual: &[u8], start: usize) -> (Vec<usize>, bool) {
        let Some(pattern) = &self.pattern else { return Default::default() };
        let input = Input::new(actual).range(start..).anchored(Anchored::Yes);
        let (mut cache, mut state) = (pattern.create_cache(), OverlappingState::start());
        let mut ends: Vec<_> = std::iter::from_fn(|| {
            pattern.try_search_overlapping_fwd(&mut cache, &input, &mut state).ok()?;
            state.get_match().map(|end| end.offset())
        })
        .collect();
        if let (Some(except), Some(&longest)) = (&self.except, ends.last())
            && let Some(banned) = except.shortest_match(&actual[start..longest])
        {
            ends.retain(|end| *end < start + banned);
            return (ends, true);
        }
        (ends, false)
    }
}

impl TryFrom<AlsoTable> for AlsoRule {
    type Error = String;

    fn try_from(table: AlsoTable) -> Result<Self, String> {
        let AlsoTable { find, after, before, text, pattern, except } = &table;
        if text.is_some() == pattern.is_some() {
            return Err("an `also` rule needs either `text` or `pattern`".into());
        }
        if except.is_some() && pattern.is_none() {
            return Err("`except` goes with `pattern`".into());
        }
        if find.is_empty() && before.is_empty() && after.is_none() {
            return Err("an `also` rule needs `find`, `after` or `before`".into());
        }
        let rule = Self {
            place: compile(&format!("({find})(?:{before})"))?,
            after: after.as_ref().map(|after| compile(&format!(r"(?:{after})\z"))).transpose()?,
            pattern: pattern.as_deref().map(every_match).transpose()?,
            except: except.as_deref().map(compile).transpose()?,
            table,
        };
        let mut unknown = None;
        let template = rule.table.text.as_deref().unwrap_or_default();
        let look_up = |name: &str| {
            if !rule.group_names().any(|known| known == name) {
                unknown = Some(format!("no group is named `{name}`; write $$ for a dollar sign"));
            }
            None
        };
        interpolate::string(template, |_, _| (), look_up, &mut String::new());
        unknown.map_or(Ok(rule), Err)
    }
}

pub fn compile(source: &str) -> Result<Regex, String> {
    RegexBuilder::new(source).multi_line(true).build().map_err(|error| error.to_string())
}

/// An automaton that reports every match, where a [`Regex`] would report only its favourite.
fn every_match(source: &str) -> Result<DFA, String> {
    compile(source)?;
    let config = DFA::config().match_kind(MatchKind::All).unicode_word_boundary(true);
    let syntax = syntax::Config::new().multi_line(true).utf8(false);
    DFA::builder().configure(config).syntax(syntax).build(source).map_err(|error| error.to_string())
}
