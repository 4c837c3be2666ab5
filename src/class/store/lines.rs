//! Finds the line that a comment is about among the files that were graded.

use super::sources::Sources;
use crate::base::disk;
use crate::class::policy::Anchor;

impl Sources {
    /// The file with this name or, for no name, the main file.
    pub fn text(&self, path: &str) -> Option<String> {
        let file = self.files.iter().find(|file| path.is_empty() || file.path.trim() == path)?;
        Some(disk::decode(&file.shown()))
    }

    /// Where a comment's line is in these files, if it still is, and the code that it is about.
    pub fn locate(
        &self,
        path: &str,
        line: usize,
        anchor: Option<&Anchor>,
    ) -> (Option<usize>, String) {
        let text = self.text(path).unwrap_or_default();
        match anchor.filter(|anchor| Some(&anchor.work) != self.digest.as_ref()) {
            Some(anchor) => (anchor.find(&text), anchor.code().into()),
            None => (Some(line), Anchor::new("", &text, line).code().into()),
        }
    }
}
