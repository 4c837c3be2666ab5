//! What has been found out about installed programs. Each question is asked once of an
//! installation, and its answer is kept in the cache.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::tool::Tool;
use crate::base::digest::Digest;
use crate::base::disk;
use crate::base::fault::Result;

type Answer = Arc<OnceLock<Result<String>>>;

#[derive(Default)]
pub struct ToolFacts {
    known: Mutex<HashMap<(&'static str, PathBuf), Answer>>,
}

impl ToolFacts {
    /// `conditions` are whatever else the answer depends on. A fault is not kept beyond this
    /// process, since it may pass.
    pub fn about<'a>(
        &self,
        program: &Path,
        question: &'static str,
        conditions: impl IntoIterator<Item = &'a str>,
        find_out: impl FnOnce(&Tool) -> Result<String>,
    ) -> Result<String> {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let answer = Arc::clone(known.entry((question, program.into())).or_default());
        drop(known);
        let recall_or_find = || {
            let tool = Tool::at(program.into());
            // A virtual environment shares its identity with the Python behind it, but not its path.
            let key = Digest::default()
                .parts([env!("CARGO_PKG_VERSION"), question, &tool.identity])
                .part(program.as_os_str().as_encoded_bytes())
                .parts(conditions);
            let file = disk::cache_folder().map(|folder| folder.join(key.finish()));
            let stored = file.as_ref().and_then(|file| std::fs::read(file).ok());
            if let Some(answer) = stored.and_then(|json| serde_json::from_slice(&json).ok()) {
                return Ok(answer);
            }
            let answer = find_out(&tool)?;
            if let Some(file) = file {
                // A cache that cannot be written only costs asking again.
                let _ = disk::write(&file, serde_json::Value::from(&*answer).to_string());
            }
            Ok(answer)
        };
        answer.get_or_init(recall_or_find).clone()
    }
}
