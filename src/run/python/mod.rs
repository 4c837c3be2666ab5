//! The start-up hook that adapts Python to dialogues and keeps an interpreter warm.
//!
//! It is found through PYTHONPATH, so it works however the interpreter comes to be started, and
//! the submission itself is not touched.

mod forking;

use std::path::Path;

pub use forking::FORKING;

use super::environment::Environment;
use crate::model::File;

const HOOK: &str = include_str!("sitecustomize.py");

pub fn hook() -> File {
    File::new("sitecustomize.py", HOOK)
}

/// `folder` holds the [`hook`].
pub fn use_hook(environment: &mut Environment, folder: &Path) {
    let mut path = folder.as_os_str().to_owned();
    if let Some(rest) = environment.get("PYTHONPATH") {
        path.push(if cfg!(windows) { ";" } else { ":" });
        path.push(rest);
    }
    environment.insert("PYTHONPATH".into(), path);
}
