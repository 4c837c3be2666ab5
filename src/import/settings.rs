//! One of a package's YAML files. The versions of the format spell several things in several ways.

use serde_json::{Map, Value};

use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};

#[derive(Clone, Default)]
pub struct Settings {
    /// The file that they were last read from, for errors.
    pub path: String,
    pub keys: Map<String, Value>,
}

impl Settings {
    pub fn parse(path: &str, bytes: &[u8]) -> Result<Self> {
        let text = disk::decode(bytes);
        let is_blank = |line: &str| line.trim().is_empty() || line.trim().starts_with('#');
        let keys = match text.lines().all(is_blank) {
            true => None,
            false => serde_saphyr::from_str(&text).context(|| format!("cannot read {path}"))?,
        };
        let mut keys: Map<_, _> = keys.unwrap_or_default();
        keys.retain(|_, value| !value.is_null());
        Ok(Self { path: path.into(), keys })
    }

    /// A key that is not known might change a verdict, so it is refused.
    pub fn only(self, known: &[&str]) -> Result<Self> {
        match self.keys.keys().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(self.refusal(&format!("the unknown key `{key}`"))),
            None => Ok(self),
        }
    }

    pub fn refusal(&self, what: &str) -> Fault {
        Fault::new(format!("{what} in {} cannot be carried over", self.path))
    }

    /// These settings, and the outer ones that they do not replace.
    pub fn over(mut self, outer: &Self) -> Self {
        for (key, value) in &outer.keys {
            self.keys.entry(key).or_insert_with(|| value.clone());
        }
        self
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.contains_key(key)
    }

    /// The map under a key. It is empty if there is none.
    pub fn part(&self, key: &str) -> Self {
        let keys = self.keys.get(key).and_then(Value::as_object).cloned().unwrap_or_default();
        Self { path: self.path.clone(), keys }
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.keys.get(key).and_then(scalar)
    }

    /// A list, or one string that is split at its spaces.
    pub fn words(&self, key: &str) -> Result<Vec<String>> {
        let words = match self.keys.get(key) {
            None => Some(Vec::new()),
            Some(Value::Array(items)) => items.iter().map(scalar).collect(),
            Some(one) => scalar(one).map(|text| text.split_whitespace().map(Into::into).collect()),
        };
        words.ok_or_else(|| self.refusal(&format!("this form of `{key}`")))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let Some(value) = self.keys.get(key) else { return Ok(None) };
        let text = scalar(value).unwrap_or_else(|| value.to_string());
        let number = text.parse().ok().filter(|number| (0.0..=1e9).contains(number));
        number.map(Some).ok_or_else(|| self.refusal(&format!("`{key}: {text}`")))
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
