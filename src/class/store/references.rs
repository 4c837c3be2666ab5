//! The cases that each exercise's reference has passed, so that a regrade need not try them again.
//!
//! A failure is not stored, since mending the machine need not change any key.

use std::collections::BTreeMap;

use super::folder::ResultStore;
use super::record::Keys;
use crate::base::fault::Result;

const FILE: &str = "store/references.json";

impl ResultStore {
    /// By exercise. A damaged file counts as none.
    pub fn passed_by_references(&self) -> Result<BTreeMap<String, Keys>> {
        Ok(self.load(FILE)?.unwrap_or_default())
    }

    pub fn save_passed_by_references(&self, passed: &BTreeMap<String, Keys>) -> Result<()> {
        self.save_as(FILE, passed)
    }
}
