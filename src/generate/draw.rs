//! Makes a text from a rule, following the choices already made and recording new ones.

use std::collections::{BTreeMap, HashSet};

use super::choice::{Choice, Chooser, Role};
use super::function::whole;
use crate::base::fault::Fault;
use crate::base::text::grouped;
use crate::model::grammar::{INDEX, Repeat, Rule};

const DEEPEST: usize = 150;
/// For one input. Following a rule is a step, and so is making 32 bytes of text.
const MOST_STEPS: usize = 2_000_000;
const TRIES_FOR_A_DISTINCT_ITEM: usize = 100;
const DEFAULT_DECIMALS: u8 = 2;

pub enum DrawStop {
    /// These choices lead to no input, for this reason. Others may.
    Discard(&'static str),
    Fault(Fault),
}

impl From<Fault> for DrawStop {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

type Drawn = Result<String, DrawStop>;

pub struct Drawing<'a> {
    rules: &'a BTreeMap<String, Rule>,
    chooser: Chooser,
    /// The names that have a fixed value here, innermost last.
    bound: Vec<(&'a str, String)>,
    depth: usize,
    steps: usize,
}

impl<'a> Drawing<'a> {
    pub fn new(rules: &'a BTreeMap<String, Rule>, chooser: Chooser) -> Self {
        Self { rules, chooser, bound: Vec::new(), depth: 0, steps: 0 }
    }

    /// Draws each name anew, and fixes its value.
    pub fn bind(&mut self, names: &'a [String], choice: &mut Choice) -> Result<(), DrawStop> {
        for (i, name) in names.iter().enumerate() {
            let value = self.named(name, choice.part(i))?;
            choice.part(i).role = Role::Shared;
            self.bound.push((name, value));
        }
        Ok(())
    }

    pub fn each(
        &mut self,
        rules: &'a [Rule],
        choice: &mut Choice,
    ) -> Result<Vec<String>, DrawStop> {
        rules.iter().enumerate().map(|(i, rule)| self.text(rule, choice.part(i))).collect()
    }

    fn text(&mut self, rule: &'a Rule, choice: &mut Choice) -> Drawn {
        if self.depth > DEEPEST {
            return Err(DrawStop::Discard("rules nest too deeply"));
        }
        if self.steps > MOST_STEPS {
            let cause = format!("one input takes over the limit of {} steps", grouped(MOST_STEPS));
            return Err(Fault::new(cause).help("ask for fewer items, or use a `program`").into());
        }
        self.depth += 1;
        let text = self.follow(rule, choice)?;
        self.depth -= 1;
        self.steps += 1 + text.len() / 32;
        Ok(text)
    }

    fn follow(&mut self, rule: &'a Rule, choice: &mut Choice) -> Drawn {
        match rule {
            Rule::Text(text) => Ok(text.clone()),
            Rule::Name(name) => match self.bound.iter().rfind(|(bound, _)| bound == name) {
                Some((_, value)) => Ok(value.clone()),
                None => self.named(name, choice),
            },
            Rule::Sequence(rules) => Ok(self.each(rules, choice)?.concat()),
            Rule::OneOf(rules) => {
                choice.role = Role::Alternative;
                let picked = self.chooser.pick(choice, rules.len());
                self.text(&rules[picked], choice.part(0))
            }
            Rule::Character(members) => {
                let picked = self.chooser.number(choice, 0, members.len() as i64 - 1);
                Ok(members[picked as usize].to_string())
            }
            Rule::Number { bounds, decimals } => self.number(bounds, *decimals, choice),
            Rule::Repeat(repeat) => self.repeat(repeat, choice.part(0)),
            Rule::Apply(function, arguments) => {
                let arguments = self.each(arguments, choice.part(0))?;
                let result = function.apply(&arguments, &mut self.chooser, choice.part(1))?;
                result.ok_or(DrawStop::Discard("an index or a result is out of range"))
            }
            Rule::Scope { same, body } if same.is_empty() => self.text(body, choice),
            Rule::Scope { same, body } => {
                let outside = self.bound.len();
                self.bind(same, choice.part(0))?;
                let text = self.text(body, choice.part(1));
                self.bound.truncate(outside);
                text
            }
        }
    }

    fn named(&mut self, name: &str, choice: &mut Choice) -> Drawn {
        let unbound = || Fault::new(format!("`{name}` has a value only inside a `repeat`"));
        self.text(self.rules.get(name).ok_or_else(unbound)?, choice)
    }

    /// A fraction is a whole number of its last digit's units, so it prints and shrinks exactly.
    fn number(
        &mut self,
        bounds: &'a [Rule; 2],
        decimals: Option<u8>,
        choice: &mut Choice,
    ) -> Drawn {
        let bounds = self.each(bounds, choice)?;
        let has_fraction = bounds.iter().any(|bound| bound.contains(['.', 'e']));
        let decimals = decimals.unwrap_or(if has_fraction { DEFAULT_DECIMALS } else { 0 });
        let scale = 10_f64.powi(decimals.into());
        let units = |bound: &str, round: fn(f64) -> f64| match bound.parse::<f64>() {
            // The inner rounding undoes the error of binary fractions: 0.07 * 100 is over 7.
            Ok(number) if decimals > 0 || has_fraction => {
                Ok(round((number * scale * 1e3).round() / 1e3) as i64)
            }
            _ => whole(bound),
        };
        let (from, to) = (units(&bounds[0], f64::ceil)?, units(&bounds[1], f64::floor)?);
        if from > to {
            return Err(DrawStop::Discard("a range starts above its end"));
        }
        Ok(match self.chooser.number(choice, from, to) {
            number if decimals == 0 => number.to_string(),
            units => format!("{:.*}", decimals.into(), units as f64 / scale),
        })
    }

    fn repeat(&mut self, repeat: &'a Repeat, list: &mut Choice) -> Drawn {
        list.role = Role::List;
        if matches!(repeat.count, Rule::Number { .. }) && list.parts.len() > 1 {
            // These items were made by another alternative, whose count was fixed.
            let kept = list.parts.len() as i64 - 1;
            list.part(0).value.get_or_insert(kept);
        }
        let count = whole(&self.text(&repeat.count, list.part(0))?)?.max(0) as usize;
        list.parts.truncate(count.saturating_add(1));
        let (mut text, mut seen) = (String::new(), HashSet::new());
        for index in 0..count {
            let may_copy = !repeat.distinct && list.parts.len() == index + 1;
            if let Some(earlier) = self.chooser.copy_of(index).filter(|_| may_copy) {
                *list.part(index + 1) = list.parts[earlier + 1].clone();
            }
            let choice = list.part(index + 1);
            self.bound.push((INDEX, index.to_string()));
            if index > 0 {
                text += &self.text(&repeat.separator, choice.part(1))?;
            }
            text += &match repeat.distinct {
                true => self.unseen(&repeat.item, &mut seen, choice.part(0))?,
                false => self.text(&repeat.item, choice.part(0))?,
            };
            self.bound.pop();
        }
        Ok(text)
    }

    fn unseen(&mut self, rule: &'a Rule, seen: &mut HashSet<String>, choice: &mut Choice) -> Drawn {
        let tries = if self.chooser.is_random() { TRIES_FOR_A_DISTINCT_ITEM } else { 1 };
        for _ in 0..tries {
            let item = self.text(rule, choice)?;
            if seen.insert(item.clone()) {
                return Ok(item);
            }
            *choice = Choice::default();
        }
        Err(DrawStop::Discard("a `repeat` runs out of distinct items"))
    }
}
