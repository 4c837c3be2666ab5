//! Writes the C that calls one function. It depends on the arguments' types and not on their
//! values, so one build serves every case of that function.

use crate::base::fault::{Fault, Result};
use crate::model::{Call, File, Value};

/// A type that a value can have in C.
#[derive(Clone, Copy, PartialEq)]
enum Scalar {
    Integer,
    Real,
    Text,
}

impl Scalar {
    fn of(value: &Value) -> Result<Self> {
        match value {
            Value::Bool(_) | Value::Int(_) | Value::Char(_) => Ok(Self::Integer),
            Value::Float(_) => Ok(Self::Real),
            Value::Str(_) => Ok(Self::Text),
            _ => Err(Fault::new(format!("a C function cannot be given {value}"))
                .help("use numbers, strings, char('a'), and flat lists of these")),
        }
    }

    /// One float in a list makes it a list of floats.
    fn of_all(items: &[Value]) -> Result<Self> {
        let kinds = items.iter().map(Self::of).collect::<Result<Vec<_>>>()?;
        match kinds.iter().filter(|kind| **kind == Self::Text).count() {
            0 if kinds.contains(&Self::Real) => Ok(Self::Real),
            0 => Ok(Self::Integer),
            texts if texts == kinds.len() => Ok(Self::Text),
            _ => Err(Fault::new("an array in C cannot mix strings and numbers")),
        }
    }

    /// The usual type of an array's items, and another that is also met.
    fn item_types(self) -> [&'static str; 2] {
        match self {
            Self::Integer => ["int", "long"],
            Self::Real => ["double", "float"],
            Self::Text => ["char *", "const char *"],
        }
    }

    /// A variable's type, and the call that reads it.
    fn reader(self) -> (&'static str, &'static str) {
        match self {
            Self::Integer => ("long long", "fairmark_read_integer()"),
            Self::Real => ("double", "fairmark_read_real()"),
            Self::Text => ("char *", "fairmark_read_string()"),
        }
    }
}

/// `choice` picks among the types of an array's items.
pub fn source(main: &File, call: &Call, choice: usize) -> Result<String> {
    let (mut reads, mut names, mut writes) = (String::new(), Vec::new(), Vec::new());
    for (index, argument) in call.arguments.iter().flatten().enumerate() {
        let name = format!("fairmark_{index}");
        if let Value::List(items) = argument {
            let scalar = Scalar::of_all(items)?;
            let (item, read) = (scalar.item_types()[choice], scalar.reader().1);
            reads += &format!("    FAIRMARK_READ_ARRAY({item}, {name}, {read});\n");
            writes.push(format!("FAIRMARK_WRITE_ARRAY({name});"));
        } else {
            let (kind, read) = Scalar::of(argument)?.reader();
            reads += &format!("    {kind} {name} = {read};\n");
            writes.push(format!("FAIRMARK_WRITE({name});"));
        }
        names.push(name);
    }
    // In parentheses, a name that was never declared is an error and not a guess.
    let result = match call.arguments {
        Some(_) => format!("FAIRMARK_RESULT(({})({}))", call.name, names.join(", ")),
        // Only a function can be dereferenced so often, and only one with a body can be linked.
        None if call.defines => {
            format!("({{ void *volatile fairmark_f = (void *)&****{}; !!fairmark_f; }})", call.name)
        }
        None => format!("(1 ? ({0}) : ({0}))", call.name),
    };
    let (file, writes) = (&main.path, writes.join(r#" fairmark_write(","); "#));
    Ok(format!(
        r#"#include "{file}"
#include "fairmark-call.h"
void fairmark_call(void) {{
{reads}    __auto_type fairmark_result = {result};
    fairmark_write("{{\"returned\": ");
    FAIRMARK_WRITE(fairmark_result);
    fairmark_write(", \"arguments\": [");
    {writes}
    fairmark_write("]}}");
}}
"#
    ))
}

/// The arguments as call.c reads them.
pub fn request(call: &Call) -> String {
    let arguments = call.arguments.iter().flatten().map(words);
    [u8::from(call.after_main).to_string()]
        .into_iter()
        .chain(arguments)
        .collect::<Vec<_>>()
        .join(" ")
}

fn words(value: &Value) -> String {
    match value {
        Value::Bool(truth) => u8::from(*truth).to_string(),
        Value::Char(letter) => u32::from(*letter).to_string(),
        Value::Str(text) => format!("{} {text}", text.len()),
        Value::List(items) => {
            items.iter().fold(items.len().to_string(), |all, item| all + " " + &words(item))
        }
        number => number.to_string(),
    }
}
