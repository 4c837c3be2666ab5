//! What an expression can do to texts and whole numbers. Each means what it does in Python.

use super::choice::{Choice, Chooser};
use crate::base::fault::{Fault, Result};
use crate::model::grammar::Function;

impl Function {
    /// `None` where Python would raise an error for these values, as for a division by zero.
    pub fn apply(
        self,
        arguments: &[String],
        chooser: &mut Chooser,
        choice: &mut Choice,
    ) -> Result<Option<String>> {
        let text = &arguments[0];
        let mut characters: Vec<char> = text.chars().collect();
        let len = characters.len() as i64;
        let place = |n: usize| whole(&arguments[n]).map(|i| if i < 0 { i + len } else { i });
        let arithmetic = |operation: fn(i64, i64) -> Option<i64>| {
            Ok(operation(whole(text)?, whole(&arguments[1])?).map(|result| result.to_string()))
        };
        Ok(Some(match self {
            Self::Add => return arithmetic(i64::checked_add),
            Self::Subtract => return arithmetic(i64::checked_sub),
            Self::Multiply => return arithmetic(i64::checked_mul),
            Self::Divide => return arithmetic(floor_divide),
            Self::Remainder => {
                return arithmetic(|a, b| a.checked_sub(floor_divide(a, b)?.checked_mul(b)?));
            }
            Self::Index => {
                let found = usize::try_from(place(1)?).ok().and_then(|i| characters.get(i));
                return Ok(found.map(char::to_string));
            }
            Self::Slice => {
                let [start, end] = [place(1)?, place(2)?].map(|i| i.clamp(0, len) as usize);
                characters[start..end.max(start)].iter().collect()
            }
            Self::Len => len.to_string(),
            Self::Lower => text.to_lowercase(),
            Self::Upper => text.to_uppercase(),
            Self::Reverse => characters.iter().rev().collect(),
            Self::MixCase => {
                let mix = |(i, c): (usize, char)| match chooser.pick(choice.part(i), 2) {
                    0 => c,
                    _ if c.is_ascii_lowercase() => c.to_ascii_uppercase(),
                    _ => c.to_ascii_lowercase(),
                };
                characters.into_iter().enumerate().map(mix).collect()
            }
            Self::Shuffle => {
                for i in 0..characters.len() {
                    let offset = chooser.pick(choice.part(i), characters.len() - i);
                    characters.swap(i, i + offset);
                }
                characters.into_iter().collect()
            }
        }))
    }
}

pub fn whole(text: &str) -> Result<i64> {
    text.parse().map_err(|_| Fault::new(format!("{text:?} is not a whole number")))
}

fn floor_divide(a: i64, b: i64) -> Option<i64> {
    let rounded_up = a.checked_rem(b)? != 0 && (a < 0) != (b < 0);
    Some(a / b - i64::from(rounded_up))
}
