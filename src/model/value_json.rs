//! A value as the JSON of the call protocol.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::value::{Instance, Value, latin};

/// Everything that reads a value recurses, so a student's process must not choose how deep.
pub const DEEPEST_RESULT: usize = 256;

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
            Value::Bytes(bytes) => json!({ "bytes": latin(&bytes) }),
            Value::List(items) => json!(items),
            Value::Tuple(items) => json!({ "tuple": items }),
            Value::Set(items) => json!({ "set": items }),
            Value::Dict(pairs) => json!({ "dict": pairs }),
            Value::Instance(instance) => json!({ "instance": instance }),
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
    Bytes(String),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Dict(Vec<(Value, Value)>),
    Instance(Box<Instance>),
    Object(String),
    /// A value that is too deep for JSON. The first part is its top, and in any part the object
    /// `part N` stands for another.
    Parts(Vec<Value>),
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
                Tagged::Bytes(text) => Self::bytes(&text).ok_or("bad bytes")?,
                Tagged::Tuple(items) => Self::Tuple(items),
                Tagged::Set(items) => Self::Set(items),
                Tagged::Dict(pairs) => Self::Dict(pairs),
                Tagged::Instance(instance) => Self::Instance(instance),
                Tagged::Object(name) => Self::Object(name),
                Tagged::Parts(parts) => {
                    let mut whole = Self::Object("part 0".into());
                    join(&mut whole, &mut parts.into_iter().map(Some).collect::<Vec<_>>(), 0)?;
                    whole
                }
            },
        })
    }
}

/// Puts each part in its place. A part is used only once, so the whole is no larger than they are.
fn join(value: &mut Value, parts: &mut [Option<Value>], depth: usize) -> Result<(), &'static str> {
    if depth > DEEPEST_RESULT {
        return Err("a value that nests too deeply");
    }
    if let Value::Object(name) = value
        && let Some(number) = name.strip_prefix("part ").and_then(|n| n.parse::<usize>().ok())
    {
        *value = parts.get_mut(number).and_then(Option::take).ok_or("a bad part")?;
    }
    let mut visit = |inner: &mut Value| join(inner, parts, depth + 1);
    match value {
        Value::List(items) | Value::Tuple(items) | Value::Set(items) => {
            items.iter_mut().try_for_each(visit)
        }
        Value::Dict(pairs) => {
            pairs.iter_mut().try_for_each(|(key, item)| visit(key).and(visit(item)))
        }
        Value::Instance(of) => {
            of.items.iter_mut().chain(of.fields.values_mut()).try_for_each(visit)
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_cannot_make_a_value_endless_or_too_deep() {
        let read = |parts: Vec<Json>| Value::try_from(json!({ "parts": parts }));
        let link = |number: usize| json!([{ "object": format!("part {number}") }]);
        assert_eq!(read(vec![link(1), json!([7])]).unwrap().to_string(), "[[7]]");
        assert!(read(vec![link(0)]).is_err());
        assert!(read((1..9999).map(link).chain([json!(7)]).collect()).is_err());
    }
}
