//! The files that were graded. Each record holds its own, so that the report, the marking page and
//! a merge of shards need no download.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::language::document;
use crate::model::{Exercise, File};
use crate::submission::{Work, repair_source};

/// What one student handed in for one exercise.
#[derive(Serialize, Deserialize)]
pub struct Sources {
    /// The main file comes first.
    pub files: Vec<SourceFile>,
    /// Names the files and nothing else, so it outlasts a change of the suite or of the machine.
    /// There is none where the files are not stored.
    pub digest: Option<String>,
    /// Whether there is nothing of the student's own: no text at all, or the untouched starter.
    pub is_blank: bool,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    pub path: String,
    content: StoredBytes,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredBytes {
    Text(String),
    Base64(String),
}

impl Sources {
    pub fn of(work: &Work, exercise: &Exercise) -> Self {
        let files = if let Work::Files(files) = work { &files[..] } else { &[] };
        let mut starter = exercise.starter.clone();
        if let Some(starter) = &mut starter {
            repair_source(starter);
        }
        let is_given = |file: &File| {
            let text = file.bytes.trim_ascii();
            text.is_empty() || starter.iter().any(|starter| starter.bytes.trim_ascii() == text)
        };
        let parts = files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
        Self {
            files: files.iter().map(SourceFile::of).collect(),
            digest: Some(Digest::default().parts(parts).finish()),
            is_blank: files.iter().all(is_given),
        }
    }

    pub fn not_stored() -> Self {
        Self { files: Vec::new(), digest: None, is_blank: false }
    }
}

impl SourceFile {
    fn of(file: &File) -> Self {
        let content = match str::from_utf8(&file.bytes) {
            Ok(text) => StoredBytes::Text(text.into()),
            Err(_) => StoredBytes::Base64(BASE64_STANDARD.encode(&file.bytes)),
        };
        Self { path: file.path.clone(), content }
    }

    /// What staff read and comment on. For a notebook, that is its cells and not its JSON.
    pub fn shown(&self) -> Vec<u8> {
        let bytes = self.bytes();
        let cells = document::named(&self.path).and_then(|document| document.readable(&bytes));
        cells.map_or(bytes, String::into_bytes)
    }

    pub fn bytes(&self) -> Vec<u8> {
        match &self.content {
            StoredBytes::Text(text) => text.clone().into_bytes(),
            StoredBytes::Base64(encoded) => BASE64_STANDARD.decode(encoded).unwrap_or_default(),
        }
    }
}
