//! A notebook's file. Saved outputs and attachments are passed over as it is read.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::patterns::pattern;
use crate::base::text::clip;

#[derive(Deserialize)]
struct Notebook {
    cells: Option<Vec<Cell>>,
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
struct Metadata {
    #[serde(default)]
    kernelspec: Value,
}

#[derive(Deserialize)]
pub struct Cell {
    cell_type: String,
    source: Option<Source>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a cell's source is not text")]
enum Source {
    Whole(String),
    Lines(Vec<String>),
}

impl Cell {
    pub fn is_code(&self) -> bool {
        self.cell_type == "code"
    }

    /// A text cell is given without the pictures that were pasted into it.
    pub fn text(&self) -> String {
        static PICTURE: LazyLock<Regex> = LazyLock::new(|| pattern(";base64,[A-Za-z0-9+/=]+"));
        let text = match &self.source {
            Some(Source::Whole(text)) => text.clone(),
            Some(Source::Lines(lines)) => lines.concat(),
            None => String::new(),
        };
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if self.is_code() { text } else { PICTURE.replace_all(&text, ";base64,").into_owned() }
    }
}

/// `Err` is the rest of a sentence that starts with the file's name.
pub fn cells(bytes: &[u8]) -> Result<Vec<Cell>, String> {
    let unreadable =
        |cause: &str| format!("cannot be read as a notebook: {cause}. Save it again from Jupyter");
    let notebook: Notebook = serde_json::from_slice(bytes).map_err(|error| match bytes.trim() {
        [] => unreadable("it is empty"),
        all if all.contains_str("\n<<<<<<< ") => unreadable("it holds the marks of a Git conflict"),
        [b'{', ..] if error.is_eof() => unreadable("it is cut short"),
        [b'{', ..] => unreadable(&clip(error.to_string(), 200)),
        _ => unreadable("it is not JSON"),
    })?;
    let kernel = notebook.metadata.map(|metadata| metadata.kernelspec).unwrap_or_default();
    let language = kernel["language"].as_str().unwrap_or_default();
    if !language.is_empty() && !language.to_lowercase().contains("python") {
        return Err(format!("is a notebook in {}, and not in Python", clip(language, 40)));
    }
    notebook.cells.ok_or_else(|| unreadable("it has no list of cells"))
}

/// A notebook that holds these cells and nothing else.
pub fn write(cells: &[Cell]) -> Vec<u8> {
    let entry = |cell: &Cell| {
        let mut entry =
            json!({ "cell_type": cell.cell_type, "metadata": {}, "source": cell.text() });
        if cell.is_code() {
            (entry["execution_count"], entry["outputs"]) = (Value::Null, json!([]));
        }
        entry
    };
    let cells: Vec<_> = cells.iter().map(entry).collect();
    let notebook = json!({ "cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4 });
    format!("{notebook:#}\n").into_bytes()
}
