//! A `[[folder]]` table as it is written: a few keys of its own, and any of a case's.

use std::collections::BTreeMap;

use regex::{Regex, RegexBuilder};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use toml::{Spanned, Value};

pub type FolderKeys = BTreeMap<Spanned<String>, Value>;

pub const OWN_KEYS: [&str; 5] =
    ["each", "exclude", "if_matches", "unless_matches", "expected_comment"];

/// A case for each file. In the keys of a case, {path} is the file, {stem} is that without its
/// extension, and {name} is that without its folders too.
#[derive(Deserialize, JsonSchema)]
pub struct FolderTable {
    /// The files, as a pattern such as "tests/**/*.in".
    pub each: String,
    /// Files, folders or patterns to leave out.
    #[serde(default)]
    pub exclude: Vec<String>,
    /// Take only the files whose text has a match for this regex.
    #[schemars(with = "Option<String>")]
    pub if_matches: Option<TextPattern>,
    /// Leave out the files whose text has a match for this regex.
    #[schemars(with = "Option<String>")]
    pub unless_matches: Option<TextPattern>,
    /// A regex for a comment in the file. Its first group is one line of the expected stdout.
    #[schemars(with = "Option<String>")]
    pub expected_comment: Option<TextPattern>,
}

/// A regex in which `^` and `$` are the ends of a line.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct TextPattern(pub Regex);

impl TryFrom<String> for TextPattern {
    type Error = regex::Error;

    fn try_from(source: String) -> Result<Self, Self::Error> {
        RegexBuilder::new(&source).multi_line(true).build().map(Self)
    }
}

/// A list of tables with the keys of both kinds.
pub fn schema<CaseTable: JsonSchema>(generator: &mut SchemaGenerator) -> Schema {
    let (mut folder, case) =
        (FolderTable::json_schema(generator), CaseTable::json_schema(generator));
    let inherited = case.get("properties").and_then(|keys| keys.as_object()).cloned();
    if let Some(own) = folder.get_mut("properties").and_then(|keys| keys.as_object_mut()) {
        own.extend(inherited.unwrap_or_default());
    }
    folder.insert("additionalProperties".into(), false.into());
    json_schema!({ "type": "array", "items": folder })
}
