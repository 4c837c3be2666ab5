//! An argument or result of a function: JSON in the call protocol, Python's notation for people.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::base::text::clip;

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
    Bytes(Vec<u8>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Dict(Vec<(Value, Value)>),
    Instance(Box<Instance>),
    /// A result with no value to compare, such as a function. Only its type's name is known.
    Object(String),
}

/// An object with a value, shown as `Fraction(1, 2)` or `Point(x=1, y=2)`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Instance {
    pub class: String,
    #[serde(default)]
    pub items: Vec<Value>,
    #[serde(default)]
    pub fields: BTreeMap<String, Value>,
}

impl Value {
    pub fn integer(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        whole.then(|| text.parse().map_or_else(|_| Self::BigInt(text.to_owned()), Self::Int))
    }

    /// The bytes that have these characters' numbers.
    pub fn bytes(text: &str) -> Option<Self> {
        text.chars().map(|c| u8::try_from(c).ok()).collect::<Option<_>>().map(Self::Bytes)
    }

    /// Its type, as a sentence names it.
    pub fn kind(&self) -> String {
        String::from(match self {
            Self::None => "None",
            Self::Bool(_) => "a bool",
            Self::Int(_) | Self::BigInt(_) => "an int",
            Self::Float(_) => "a float",
            Self::Str(_) | Self::Char(_) => "a str",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "a list",
            Self::Tuple(_) => "a tuple",
            Self::Set(_) => "a set",
            Self::Dict(_) => "a dict",
            Self::Instance(instance) if instance.class == "iter" => "an iterator",
            Self::Instance(instance) => {
                let class = clip(&instance.class, 40);
                let has_vowel = class.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']);
                return format!("{} {class}", if has_vowel { "an" } else { "a" });
            }
            Self::Object(_) => "an object of another type",
        })
    }

    /// The type of the first part of it that has no value to compare.
    pub fn opaque(&self) -> Option<&str> {
        match self {
            Self::Object(name) => Some(name),
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => {
                items.iter().find_map(Self::opaque)
            }
            Self::Dict(pairs) => {
                pairs.iter().find_map(|(key, item)| key.opaque().or(item.opaque()))
            }
            Self::Instance(of) => of.items.iter().chain(of.fields.values()).find_map(Self::opaque),
            _ => None,
        }
    }

    /// The entries of a dict, or of an `OrderedDict` in their order.
    pub fn entries(&self) -> Option<Vec<(&Self, &Self)>> {
        match self {
            Self::Dict(pairs) => Some(pairs.iter().map(|(key, item)| (key, item)).collect()),
            Self::Instance(of) if of.class == "OrderedDict" => {
                let [Self::List(pairs)] = &of.items[..] else { return None };
                let entries = pairs.iter().map(|pair| match pair {
                    Self::Tuple(pair) if pair.len() == 2 => Some((&pair[0], &pair[1])),
                    _ => None,
                });
                entries.collect()
            }
            _ => None,
        }
    }

    /// The same value, with a plain dict for each `OrderedDict`.
    pub fn with_plain_dicts(&self) -> Self {
        let each = |items: &[Self]| items.iter().map(Self::with_plain_dicts).collect();
        match (self, self.entries()) {
            (_, Some(pairs)) => {
                Self::Dict(pairs.iter().map(|&(k, v)| (k.clone(), v.with_plain_dicts())).collect())
            }
            (Self::List(items), _) => Self::List(each(items)),
            (Self::Tuple(items), _) => Self::Tuple(each(items)),
            _ => self.clone(),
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
            Self::Str(text) => quote(text, '\u{a0}', f),
            Self::Bytes(bytes) => {
                f.write_char('b').and_then(|()| quote(&latin(bytes), '\u{ff}', f))
            }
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
            Self::Instance(instance) => instance.fmt(f),
            Self::Object(name) => write!(f, "<{} object>", name.escape_default()),
        }
    }
}

/// The names are the student's text, so none may break the line or pass for other notation.
impl fmt::Display for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields = self.fields.iter().map(|(name, value)| match name {
            _ if !name.is_empty() && name.chars().all(is_in_name) => format!("{name}={value}"),
            _ => format!("{}={value}", Value::Str(name.clone())),
        });
        let parts: Vec<_> = self.items.iter().map(Value::to_string).chain(fields).collect();
        write!(f, "{}({})", self.class.replace(|c| !is_in_name(c), "_"), parts.join(", "))
    }
}

pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Bytes travel as the characters that have their numbers.
pub fn latin(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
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

/// Characters from DEL up to `last_escaped` are written as escapes, as control characters are.
fn quote(text: &str, last_escaped: char, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mark = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    f.write_char(mark)?;
    for c in text.chars() {
        match c {
            '\n' | '\r' | '\t' | '\\' => write!(f, "{}", c.escape_default())?,
            _ if c == mark => write!(f, "\\{c}")?,
            _ if c < ' ' || ('\x7f'..=last_escaped).contains(&c) => {
                write!(f, "\\x{:02x}", u32::from(c))?
            }
            _ => f.write_char(c)?,
        }
    }
    f.write_char(mark)
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_map;
    use proptest::prelude::*;

    use super::*;

    fn any_value() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(Value::None),
            any::<bool>().prop_map(Value::Bool),
            any::<i128>().prop_map(|n| Value::integer(&(n >> (n & 127)).to_string()).unwrap()),
            prop::num::f64::ANY.prop_map(Value::Float),
            "(?s)(.|['\"\\\\\n]){0,6}".prop_map(Value::Str),
            prop::collection::vec(any::<u8>(), 0..4).prop_map(Value::Bytes),
            "[a-z ]{1,8}".prop_map(Value::Object),
        ];
        leaf.prop_recursive(3, 16, 3, |inner| {
            let items = || prop::collection::vec(inner.clone(), 0..3);
            prop_oneof![
                items().prop_map(Value::List),
                items().prop_map(Value::Tuple),
                items().prop_map(Value::Set),
                ("[A-Z][a-z]{0,3}", items(), btree_map("[a-c =]{0,2}", inner.clone(), 0..3))
                    .prop_map(|(class, items, fields)| Instance { class, items, fields })
                    .prop_map(|instance| Value::Instance(instance.into())),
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
