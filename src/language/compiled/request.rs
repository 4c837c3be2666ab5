//! The request, in a form that C can read with `fscanf`.
//!
//! A value is a tag, a number and whatever follows, each ended by a space:
//!
//! | tag | the number | what follows |
//! |---|---|---|
//! | `n`, `b`, `i`, `f`, `c` | 0 for None, a bool, an int, a float, a character's code | |
//! | `s` | a string's length | its bytes |
//! | `l`, `t`, `e` | the length of a list, a tuple or a set | its items |
//! | `d` | a dict's length | each key and its value |
//!
//! The request holds whether the case is a `repl`, and `after_main`. A call goes on with its name,
//! `defines`, its list of arguments, and then the JSON of each argument as a string.

use crate::model::{Action, Value};

pub fn text(action: &Action) -> String {
    let mut text = String::new();
    let Action::Call(call) = action else {
        return [true, false].map(|truth| format!("b {} ", u8::from(truth))).concat();
    };
    let heading = [
        Value::Bool(false),
        Value::Bool(call.after_main),
        Value::Str(call.name.clone()),
        Value::Bool(call.defines),
        call.arguments.clone().map_or(Value::None, Value::List),
    ];
    let as_json = |argument: &Value| Value::Str(serde_json::json!(argument).to_string());
    let values = heading.into_iter().chain(call.arguments.iter().flatten().map(as_json));
    for value in values {
        write(&value, &mut text);
    }
    text
}

fn write(value: &Value, text: &mut String) {
    let (tag, number, items) = match value {
        Value::Bool(truth) => ('b', u8::from(*truth).to_string(), Vec::new()),
        Value::Int(_) | Value::BigInt(_) => ('i', value.to_string(), Vec::new()),
        Value::Float(_) => ('f', value.to_string(), Vec::new()),
        Value::Char(letter) => ('c', u32::from(*letter).to_string(), Vec::new()),
        Value::Str(string) => ('s', format!("{} {string}", string.len()), Vec::new()),
        Value::List(items) => ('l', items.len().to_string(), items.iter().collect()),
        Value::Tuple(items) => ('t', items.len().to_string(), items.iter().collect()),
        Value::Set(items) => ('e', items.len().to_string(), items.iter().collect()),
        Value::Dict(pairs) => {
            ('d', pairs.len().to_string(), pairs.iter().flat_map(|(k, v)| [k, v]).collect())
        }
        Value::Bytes(bytes) => {
            return write(
                &Value::List(bytes.iter().map(|&byte| Value::Int(byte.into())).collect()),
                text,
            );
        }
        _ => ('n', "0".into(), Vec::new()),
    };
    *text += &format!("{tag} {number} ");
    for item in items {
        write(item, text);
    }
}
