//! An argument or result of a function: JSON in the call protocol, Python's notation for people.

use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Json", into = "Json")]
pub enum Value {
    None,
    Bool(bool),
    Int(i64),
    /// The digits of an integer too large for `Int`.
    BigInt(String),
    Float(f64),
    Str(String),
    /// An argument that C takes as a `char`, and other languages as a string.
    Char(char),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Dict(Vec<(Value, Value)>),
    /// A result of any other type, known only by that type's name.
    Object(String),
}

impl Value {
    pub fn integer(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        whole.then(|| text.parse().map_or_else(|_| Self::BigInt(text.to_owned()), Self::Int))
    }

    /// Its type, as a sentence names it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "a bool",
            Self::Int(_) | Self::BigInt(_) => "an int",
            Self::Float(_) => "a float",
            Self::Str(_) | Self::Char(_) => "a str",
            Self::List(_) => "a list",
            Self::Tuple(_) => "a tuple",
            Self::Set(_) => "a set",
            Self::Dict(_) => "a dict",
            Self::Object(_) => "an object of another type",
        }
    }
}

/// Equal values print the same: sets and dicts are sorted, and `-0.0` is `0.0`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sorted = |mut items: Vec<String>| {
            items.sort();
            items.join(", ")
        };
        match self {
            Self::None => f.write_str("None"),
            Self::Bool(true) => f.write_str("True"),
            Self::Bool(false) => f.write_str("False"),
            Self::Int(number) => write!(f, "{number}"),
            Self::BigInt(digits) => f.write_str(digits),
            Self::Float(number) if number.is_nan() => f.write_str("nan"),
            Self::Float(number) => write!(f, "{:?}", number + 0.0),
            Self::Str(text) => quote(text, f),
            Self::Char(letter) => write!(f, "char({})", Self::Str(letter.to_string())),
            Self::List(items) => write!(f, "[{}]", listed(items)),
            Self::Tuple(items) if items.len() == 1 => write!(f, "({},)", listed(items)),
            Self::Tuple(items) => write!(f, "({})", listed(items)),
            Self::Set(items) if items.is_empty() => f.write_str("set()"),
            Self::Set(items) => {
                write!(f, "{{{}}}", sorted(items.iter().map(Self::to_string).collect()))
            }
            Self::Dict(pairs) => {
                let pairs = pairs.iter().map(|(key, value)| format!("{key}: {value}"));
                write!(f, "{{{}}}", sorted(pairs.collect()))
            }
            Self::Object(name) => write!(f, "<{} object>", name.escape_default()),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Value {}

pub fn listed(items: &[Value]) -> String {
    items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ")
}

fn quote(text: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mark = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    f.write_char(mark)?;
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' | '\\' => write!(f, "{}", c.escape_default())?,
            _ if c == mark => write!(f, "\\{c}")?,
            '\0'..='\x1f' | '\x7f'..='\u{a0}' => write!(f, "\\x{:02x}", u32::from(c))?,
            _ => f.write_char(c)?,
        }
    }
    f.write_char(mark)
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        match value {
            Value::None => Self::Null,
            Value::Bool(truth) => json!(truth),
            Value::Int(number) => json!(number),
            Value::BigInt(digits) => json!({ "int": digits }),
            Value::Float(number) if number.is_finite() => json!(number),
            Value::Float(_) => json!({ "float": value.to_string() }),
            Value::Str(text) => json!(text),
            Value::Char(letter) => json!(letter),
            Value::List(items) => json!(items),
            Value::Tuple(items) => json!({ "tuple": items }),
            Value::Set(items) => json!({ "set": items }),
            Value::Dict(pairs) => json!({ "dict": pairs }),
            Value::Object(name) => json!({ "object": name }),
        }
    }
}

/// The values that plain JSON cannot tell apart.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Tagged {
    Int(String),
    Float(String),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Dict(Vec<(Value, Value)>),
    Object(String),
}

impl TryFrom<Json> for Value {
    type Error = String;

    fn try_from(json: Json) -> Result<Self, String> {
        let float = |text: &str| text.parse().map(Self::Float).map_err(|_| "a bad float");
        Ok(match json {
            Json::Null => Self::None,
            Json::Bool(truth) => Self::Bool(truth),
            Json::Number(number) => {
                let text = number.to_string();
                Self::integer(&text).map_or_else(|| float(&text), Ok)?
            }
            Json::String(text) => Self::Str(text),
            Json::Array(items) => {
                Self::List(items.into_iter().map(Self::try_from).collect::<Result<_, _>>()?)
            }
            Json::Object(_) => match Tagged::deserialize(json).map_err(|e| e.to_string())? {
                Tagged::Int(digits) => Self::integer(&digits).ok_or("a bad int")?,
                Tagged::Float(text) => float(&text)?,
                Tagged::Tuple(items) => Self::Tuple(items),
                Tagged::Set(items) => Self::Set(items),
                Tagged::Dict(pairs) => Self::Dict(pairs),
                Tagged::Object(name) => Self::Object(name),
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn any_value() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(Value::None),
            any::<bool>().prop_map(Value::Bool),
            any::<i128>().prop_map(|n| Value::integer(&(n >> (n & 127)).to_string()).unwrap()),
            prop::num::f64::ANY.prop_map(Value::Float),
            "(?s)(.|['\"\\\\\n]){0,6}".prop_map(Value::Str),
        ];
        leaf.prop_recursive(3, 16, 3, |inner| {
            let items = || prop::collection::vec(inner.clone(), 0..3);
            prop_oneof![
                items().prop_map(Value::List),
                items().prop_map(Value::Tuple),
                items().prop_map(Value::Set),
                prop::collection::vec((inner.clone(), inner.clone()), 0..3).prop_map(Value::Dict),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn a_value_survives_json_and_its_own_notation(value in any_value()) {
            let json = serde_json::to_string(&value).unwrap();
            prop_assert_eq!(&serde_json::from_str::<Value>(&json).unwrap(), &value);
            prop_assert_eq!(value.to_string().parse(), Ok(value));
        }
    }

    #[test]
    fn types_count_and_the_order_of_a_set_or_dict_does_not() {
        let same = |a: &str, b: &str| a.parse::<Value>().unwrap() == b.parse().unwrap();
        for (a, b) in [("1", "True"), ("4", "4.0"), ("'4'", "4"), ("[1]", "(1,)"), ("{}", "set()")]
        {
            assert!(!same(a, b), "{a} and {b}");
        }
        assert!(same("{2: {1, 3}, 1: -0.0}", "{1: 0.0, 2: {3, 1}}"));
    }
}
