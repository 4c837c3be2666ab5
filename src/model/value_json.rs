//! A value as the JSON of the call protocol.

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::value::{Instance, Value, latin};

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
            },
        })
    }
}
