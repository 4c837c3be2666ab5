//! The program's side of the call protocol, which docs/writing/functions.md describes.

use std::{env, fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Deserialize)]
pub struct Call {
    pub name: String,
    #[serde(default)]
    arguments: Value,
    /// The case only asks whether the function exists.
    #[serde(default)]
    pub defines: bool,
}

impl Call {
    /// Hands the arguments to a function as a tuple. `None` if they do not fit it.
    pub fn to<A: DeserializeOwned, R: Serialize>(
        &self,
        function: impl FnOnce(A) -> R,
    ) -> Option<Value> {
        Some(json!(function(A::deserialize(&self.arguments).ok()?)))
    }
}

pub fn is_requested() -> bool {
    env::var_os("FAIRMARK_CALL").is_some()
}

/// Answers the call that this process was started for.
pub fn answer(dispatch: impl FnOnce(&Call) -> Option<Value>) -> io::Result<()> {
    let [Some(request), Some(reply)] = ["FAIRMARK_CALL", "FAIRMARK_ANSWER"].map(env::var_os) else {
        return Err(io::Error::other("this only answers function cases, for `fairmark`"));
    };
    let call: Call = serde_json::from_slice(&fs::read(request)?)?;
    let answer = match dispatch(&call) {
        Some(result) => json!({ "returned": result }),
        None => json!({ "missing": format!("There is no {} for these arguments.", call.name) }),
    };
    fs::write(reply, answer.to_string())
}
