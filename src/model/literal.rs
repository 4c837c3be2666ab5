//! Reads values in Python's notation, which is how a case file writes a call's arguments and how a
//! snapshot holds its result.

use std::str::FromStr;

use bigdecimal::Num;
use bigdecimal::num_bigint::BigUint;

use super::value::{Instance, Value, is_in_name};
use super::value_json::DEEPEST_RESULT;

/// Well inside what the JSON of the call protocol can nest.
const DEEPEST: usize = 32;

impl FromStr for Value {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut reader = Reader { rest: text, depth: 0, is_result: true };
        let value = reader.value()?;
        reader.end().map(|()| value)
    }
}

/// The values in what follows a call's opening parenthesis.
pub fn arguments(text: &str) -> Result<Vec<Value>, String> {
    let mut reader = Reader { rest: text, depth: 0, is_result: false };
    let arguments = reader.items(")", Reader::value)?;
    reader.end().map(|()| arguments)
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
    /// A result may hold objects. No driver could make one for an argument.
    is_result: bool,
}

impl Reader<'_> {
    fn value(&mut self) -> Result<Value, String> {
        if self.take("[") {
            self.items("]", Self::value).map(Value::List)
        } else if self.take("(") {
            self.items(")", Self::value).map(Value::Tuple)
        } else if self.take("{") {
            self.set_or_dict()
        } else if self.take("set()") {
            Ok(Value::Set(Vec::new()))
        } else if self.take("char(") {
            match self.items(")", Self::value)?.as_slice() {
                [Value::Str(text)] if text.len() == 1 => Ok(Value::Char(text.as_bytes()[0].into())),
                _ => Err("`char` takes one ASCII character, as in char('a')".into()),
            }
        } else if self.rest.starts_with(['\'', '"']) {
            self.string().map(Value::Str)
        } else if ["b'", "b\""].iter().any(|start| self.rest.starts_with(start)) {
            self.take("b");
            Value::bytes(&self.string()?)
                .ok_or_else(|| r"in bytes, write such a character as \xNN".into())
        } else if self.is_result && self.take("<") {
            let (name, rest) = self.rest.split_once(" object>").ok_or("an object has no end")?;
            self.rest = rest;
            Ok(Value::Object(name.to_owned()))
        } else if let Some(class) = self.name_before('(') {
            self.instance(class)
        } else {
            self.word()
        }
    }

    fn instance(&mut self, class: String) -> Result<Value, String> {
        if !self.is_result {
            return Err(format!("an argument cannot be made by `{class}(…)`; use a `repl` case"));
        }
        let parts = self.items(")", |reader| match reader.name_before('=') {
            Some(name) => Ok((Some(name), reader.value()?)),
            None => match reader.value()? {
                Value::Str(name) if reader.take("=") => Ok((Some(name), reader.value()?)),
                item => Ok((None, item)),
            },
        })?;
        let mut instance = Instance { class, ..Instance::default() };
        for (name, value) in parts {
            match name {
                Some(name) => drop(instance.fields.insert(name, value)),
                None => instance.items.push(value),
            }
        }
        Ok(Value::Instance(instance.into()))
    }

    /// Passes over a name and the sign after it, if both come next.
    fn name_before(&mut self, sign: char) -> Option<String> {
        let (name, rest) = self.rest.split_at(self.rest.find(|c| !is_in_name(c))?);
        self.rest = rest.strip_prefix(sign).filter(|_| !name.is_empty())?;
        Some(name.to_owned())
    }

    /// What stands between commas, up to a closing bracket.
    fn items<T>(
        &mut self,
        close: &str,
        item: fn(&mut Self) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        self.depth += 1;
        if self.depth > if self.is_result { DEEPEST_RESULT } else { DEEPEST } {
            return Err(format!("brackets nest more than the limit of {DEEPEST} deep"));
        }
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(",") && !self.rest.starts_with(close) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        self.depth -= 1;
        Ok(items)
    }

    fn set_or_dict(&mut self) -> Result<Value, String> {
        let entries = self.items("}", |reader| {
            Ok((reader.value()?, reader.take(":").then(|| reader.value()).transpose()?))
        })?;
        if !entries.is_empty() && entries.iter().all(|(_, value)| value.is_none()) {
            return Ok(Value::Set(entries.into_iter().map(|(item, _)| item).collect()));
        }
        let pairs: Option<_> =
            entries.into_iter().map(|(key, value)| Some((key, value?))).collect();
        pairs.map(Value::Dict).ok_or_else(|| "a key of this dict has no value".into())
    }

    fn string(&mut self) -> Result<String, String> {
        let (mut text, mut chars) = (String::new(), self.rest.chars());
        let mark = chars.next().unwrap_or_default();
        loop {
            match chars.next() {
                Some(c) if c == mark => break,
                Some('\\') => text.push(escape(&mut chars).ok_or(
                    r#"a string knows the escapes \n, \r, \t, \\, \', \", \xNN and \uNNNN"#,
                )?),
                Some(c) => text.push(c),
                None => return Err(format!("a string lacks its closing {mark}")),
            }
        }
        self.rest = chars.as_str();
        Ok(text)
    }

    fn word(&mut self) -> Result<Value, String> {
        let rest =
            self.rest.trim_start_matches(|c: char| c.is_alphanumeric() || "+-._".contains(c));
        let value = match self.rest[..self.rest.len() - rest.len()].replace('_', "").as_str() {
            "None" => Some(Value::None),
            "True" => Some(Value::Bool(true)),
            "False" => Some(Value::Bool(false)),
            number => Value::integer(number.strip_prefix('+').unwrap_or(number))
                .or_else(|| in_other_base(number))
                .or_else(|| number.parse().ok().map(Value::Float)),
        };
        let value = value.ok_or_else(|| self.expected("a value such as 4, 'text', True or [1]"))?;
        self.rest = rest;
        Ok(value)
    }

    /// Passes over blanks, and then over `token` if it comes next.
    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(token).inspect(|rest| self.rest = rest).is_some()
    }

    fn end(&self) -> Result<(), String> {
        if self.rest.trim().is_empty() { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} at `{:.20}`", rest.lines().next().unwrap_or(rest)),
        }
    }
}

/// An integer in hexadecimal, octal or binary, such as `-0x1F`.
fn in_other_base(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (prefix, digits) = unsigned.split_at_checked(2)?;
    let base = match prefix {
        "0x" | "0X" => 16,
        "0o" | "0O" => 8,
        "0b" | "0B" => 2,
        _ => return None,
    };
    let number = BigUint::from_str_radix(digits, base).ok().filter(|_| !digits.starts_with('+'))?;
    Value::integer(&format!("{}{number}", if text.starts_with('-') { "-" } else { "" }))
}

/// The character that follows a backslash stands for.
fn escape(chars: &mut std::str::Chars) -> Option<char> {
    let digits = match chars.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        c @ ('\\' | '\'' | '"') => return Some(c),
        'x' => 2,
        'u' => 4,
        _ => return None,
    };
    char::from_u32(u32::from_str_radix(&chars.take(digits).collect::<String>(), 16).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_are_read_as_an_author_types_them() {
        let read = arguments(r#" "it's" ,1_000,[ .5, ], char("a"), '\x41\u00e9', -3) "#).unwrap();
        assert_eq!(Value::List(read).to_string(), r#"["it's", 1000, [0.5], char('a'), 'Aé', -3]"#);
    }

    #[test]
    fn an_integer_may_be_in_any_of_four_bases() {
        let read =
            arguments("0x1fF, -0X10, 0o17, +0b1010_1010, 0xffffffffffffffff, 0x1e5)").unwrap();
        assert_eq!(Value::List(read).to_string(), "[511, -16, 15, 170, 18446744073709551615, 485]");
    }

    #[test]
    fn a_mistake_is_named() {
        let deep = "[".repeat(100_000);
        for (text, reason) in [
            ("1 2)", "expected `,` or `)` at `2)`"),
            ("1", "expected `,` or `)` at the end"),
            ("true)", "True or [1] at `true)`"),
            ("0b12)", "at `0b12)`"),
            ("0x)", "at `0x)`"),
            ("'a)", "closing '"),
            ("{1: 2, 3})", "has no value"),
            ("1) + 2", "nothing more"),
            ("Point(1, 2))", "use a `repl` case"),
            (&deep, "limit of 32"),
        ] {
            assert!(arguments(text).unwrap_err().contains(reason), "{text}");
        }
    }
}
