//! Finds the first place at which two texts of JSON hold different values.

use std::collections::HashMap;

use super::value::{Json, Parts, parse, unquoted};

use crate::base::text::{clip, count};
use crate::judge::matcher::{self, number};
use crate::model::Leniency;

const LONGEST_VALUE: usize = 48;
const LONGEST_PATH: usize = 100;

pub enum Comparison {
    Same,
    Different(Difference),
    /// The expected text is itself no JSON. The reason completes "the output …".
    NothingToGoBy(String),
}

pub struct Difference {
    /// It completes "the output …".
    pub clause: String,
    /// The same without its values, so that one fault in many cases is shown once.
    pub cause: String,
}

pub fn compare(expected: &[u8], actual: &[u8], leniency: &Leniency) -> Comparison {
    if expected == actual {
        return Comparison::Same;
    }
    let wanted = match parse(expected) {
        Ok(wanted) => wanted,
        Err(why) => return Comparison::NothingToGoBy(why),
    };
    let whole = |clause: String, cause: &str| Err(Difference { clause, cause: cause.into() });
    let mut walk = Walk { path: Vec::new(), leniency: inside_values(leniency) };
    let result = match (&wanted[..], parse(actual).as_deref()) {
        (_, Err(why)) => whole(why.clone(), "is not JSON"),
        ([_, ..], Ok([])) => whole("is empty, where JSON belongs".into(), "is empty"),
        ([wanted], Ok([got])) => walk.value(wanted, got),
        (wanted, Ok(got)) if wanted.len() == got.len() => walk.items(wanted, got, Step::Value),
        (wanted, Ok(got)) => {
            let clause =
                format!("has {}, and not {}", count(got.len(), "JSON value"), wanted.len());
            whole(clause, "has another number of values")
        }
    };
    result.map_or_else(Comparison::Different, |()| Comparison::Same)
}

/// What is tolerated in the layout of a text is not tolerated in a string, where it is data.
fn inside_values(leniency: &Leniency) -> Leniency {
    Leniency {
        ignore_line_endings: false,
        ignore_trailing_blanks: false,
        ignore_final_newline: false,
        tokens: false,
        ..leniency.clone()
    }
}

#[derive(Clone, Copy)]
enum Step<'a> {
    /// One of several values in a row, as in JSON Lines.
    Value(usize),
    Index(usize),
    Key(&'a str),
}

struct Walk<'a> {
    path: Vec<Step<'a>>,
    leniency: Leniency,
}

impl<'a> Walk<'a> {
    fn value(&mut self, wanted: &Json<'a>, got: &Json<'a>) -> Result<(), Difference> {
        match (&wanted.parts, &got.parts) {
            _ if wanted.text == got.text => Ok(()),
            (Parts::Array(wanted), Parts::Array(got)) => self.array(wanted, got),
            (Parts::Object(wanted), Parts::Object(got)) => self.object(wanted, got),
            _ => self.leaf(wanted, got),
        }
    }

    fn inside(
        &mut self,
        step: Step<'a>,
        wanted: &Json<'a>,
        got: &Json<'a>,
    ) -> Result<(), Difference> {
        self.path.push(step);
        self.value(wanted, got)?;
        self.path.pop();
        Ok(())
    }

    fn items(
        &mut self,
        wanted: &[Json<'a>],
        got: &[Json<'a>],
        step: fn(usize) -> Step<'a>,
    ) -> Result<(), Difference> {
        for (index, (wanted, got)) in wanted.iter().zip(got).enumerate() {
            self.inside(step(index), wanted, got)?;
        }
        Ok(())
    }

    fn array(&mut self, wanted: &[Json<'a>], got: &[Json<'a>]) -> Result<(), Difference> {
        if wanted.len() == got.len() {
            return self.items(wanted, got, Step::Index);
        }
        let (items, place) = (count(got.len(), "item"), self.place());
        let clause = format!("has {items} in the array at {place}, and not {}", wanted.len());
        Err(Difference { clause, cause: "has an array of another length".into() })
    }

    /// Members with one key are paired in their order, so a key that is repeated is one too many.
    fn object(
        &mut self,
        wanted: &[(&'a str, Json<'a>)],
        got: &[(&'a str, Json<'a>)],
    ) -> Result<(), Difference> {
        let mut unpaired = HashMap::<_, Vec<_>>::new();
        for (index, (key, _)) in got.iter().enumerate().rev() {
            unpaired.entry(unquoted(key)).or_default().push(index);
        }
        for (key, value) in wanted {
            let Some(index) = unpaired.get_mut(&unquoted(key)).and_then(Vec::pop) else {
                self.path.push(Step::Key(key));
                let clause =
                    format!("has nothing at {}, where {} belongs", self.place(), brief(value));
                return Err(Difference { clause, cause: "lacks a key".into() });
            };
            self.inside(Step::Key(key), value, &got[index].1)?;
        }
        let Some((key, value)) = unpaired.into_values().flatten().min().map(|at| &got[at]) else {
            return Ok(());
        };
        self.path.push(Step::Key(key));
        let is_repeat = wanted.iter().any(|(other, _)| unquoted(other) == unquoted(key));
        let clause = match is_repeat {
            true => format!("has the key {} twice", self.place()),
            false => format!("has {} at {}, where nothing belongs", brief(value), self.place()),
        };
        Err(Difference { clause, cause: "has a key too many".into() })
    }

    fn leaf(&self, wanted: &Json, got: &Json) -> Result<(), Difference> {
        let (want, have) = (wanted.text.as_bytes(), got.text.as_bytes());
        let is_same = match (&wanted.parts, &got.parts) {
            (Parts::Number, Parts::Number) => number::is_near(want, have, &self.leniency),
            (Parts::String, Parts::String) => {
                matcher::accepts(&unquoted(wanted.text), &unquoted(got.text), &self.leniency)
            }
            _ => false,
        };
        if is_same || self.fits_a_rule(wanted, got) {
            return Ok(());
        }
        let (place, key) = (self.place(), self.key().unwrap_or("value"));
        let [want, have] = contrasted(wanted, got);
        Err(match wanted.kind() == got.kind() {
            true => Difference {
                clause: format!("has {have} at {place}, where {want} belongs"),
                cause: format!("has a wrong {}", clip(key, LONGEST_VALUE)),
            },
            false => Difference {
                clause: format!("has {} at {place}, where {} belongs", typed(got), typed(wanted)),
                cause: format!("has {} for {}", got.kind(), wanted.kind()),
            },
        })
    }

    /// A mask or an `also` rule may speak of the key as well, as that for `"pid": 123` does.
    fn fits_a_rule(&self, wanted: &Json, got: &Json) -> bool {
        let key = self.key().map_or_else(String::new, |key| format!("{key}: "));
        let [want, have] = [wanted, got].map(|value| format!("{key}{}", value.text));
        !self.leniency.also.is_empty()
            && matcher::accepts(want.as_bytes(), have.as_bytes(), &self.leniency)
    }

    fn key(&self) -> Option<&'a str> {
        if let Some(Step::Key(key)) = self.path.last() { Some(key) } else { None }
    }

    /// The path, as JSONPath writes it.
    fn place(&self) -> String {
        let is_plain = |key: &str| {
            key.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && key.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        let (mut path, mut value) = ("$".to_owned(), String::new());
        for step in &self.path {
            match *step {
                Step::Value(index) => value = format!(" of value {}", index + 1),
                Step::Index(index) => path += &format!("[{index}]"),
                Step::Key(key) => match &key[1..key.len() - 1] {
                    plain if is_plain(plain) => path += &format!(".{plain}"),
                    _ => path += &format!("[{key}]"),
                },
            }
        }
        clip(path, LONGEST_PATH) + &value
    }
}

fn brief(value: &Json) -> String {
    match value.parts {
        Parts::Array(_) | Parts::Object(_) => value.kind().into(),
        _ => clip(value.text, LONGEST_VALUE),
    }
}

fn typed(value: &Json) -> String {
    match value.parts {
        Parts::Number | Parts::String => value.kind().replacen('a', "the", 1) + " " + &brief(value),
        _ => brief(value),
    }
}

/// Two values of one kind. Long ones are shown from just before where they part.
fn contrasted(wanted: &Json, got: &Json) -> [String; 2] {
    if wanted.text.len().max(got.text.len()) <= LONGEST_VALUE {
        return [wanted, got].map(brief);
    }
    // One spelling for both, or the first difference might be only in an escape.
    let texts = [wanted, got].map(|value| {
        let string = serde_json::from_str::<String>(value.text);
        string.map_or_else(|_| value.text.into(), |it| serde_json::Value::from(it).to_string())
    });
    let shared = texts[0].bytes().zip(texts[1].bytes()).take_while(|(a, b)| a == b).count();
    let from = texts[0].floor_char_boundary(shared.saturating_sub(LONGEST_VALUE / 3));
    let cut = if from > 0 { "…" } else { "" };
    texts.map(|text| format!("{cut}{}", clip(&text[from..], LONGEST_VALUE)))
}
