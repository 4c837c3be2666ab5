//! Values as C, C++ and Java write them. Only strings and three words differ from Python.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::base::patterns::pattern;
use crate::language::Notation;
use crate::model::Value;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""(?:\\.|[^"\\])*"|'((?:\\.|[^'\\])*)'|\w+"#));

pub fn from_python(text: &str) -> String {
    let spell = |token: &Captures| match (&token[0], token.get(1)) {
        (_, Some(inside)) => {
            format!("\"{}\"", inside.as_str().replace("\\'", "'").replace('"', "\\\""))
        }
        ("True", _) => "true".into(),
        ("False", _) => "false".into(),
        ("None", _) => "null".into(),
        (other, _) => other.into(),
    };
    TOKEN.replace_all(text, spell).into_owned()
}

pub fn to_python(text: &str, notation: &dyn Notation) -> String {
    let spell = |token: &Captures| {
        String::from(match &token[0] {
            "true" if notation.has_integer_truth() => "1",
            "false" if notation.has_integer_truth() => "0",
            "true" => "True",
            "false" => "False",
            "null" | "NULL" | "nullptr" => "None",
            other => other,
        })
    };
    TOKEN.replace_all(text, spell).into_owned()
}

/// The item whose type holds all of them: a float among ints, or a full list among empty ones.
pub fn widest<'a>(items: impl IntoIterator<Item = &'a Value>) -> &'a Value {
    fn width(value: &Value) -> usize {
        match value {
            Value::None => 0,
            Value::Float(_) => 3,
            Value::Int(number) if i32::try_from(*number).is_err() => 2,
            Value::List(items) | Value::Set(items) => items.iter().map(width).max().unwrap_or(0),
            _ => 1,
        }
    }
    items.into_iter().max_by_key(|item| width(item)).unwrap_or(&Value::Int(0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Java;

    #[test]
    fn a_value_survives_the_other_notation() {
        let python = r#"[True, None, 'None', "it's", 'a "b" \'c\'', '\\', {'k': False}]"#;
        let java = r#"[true, null, "None", "it's", "a \"b\" 'c'", "\\", {"k": false}]"#;
        assert_eq!(from_python(python), java);
        assert_eq!(to_python(java, &Java).parse::<Value>(), Ok(python.parse().unwrap()));
    }
}
