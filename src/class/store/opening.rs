//! The two ways to open a results folder. Either gives one in the present format.

use std::path::Path;

use super::folder::ResultStore;
use super::migration;
use crate::base::fault::Result;

impl ResultStore {
    /// Waits for any other run on this folder, after calling `waiting`.
    pub fn open(folder: &Path, waiting: impl FnOnce()) -> Result<Self> {
        let store = Self::locked(folder, waiting)?;
        migration::migrate(&store)?;
        Ok(store)
    }

    /// For reading while another run may be writing. Each file is whole, but they may disagree.
    pub fn peek(folder: &Path) -> Result<Self> {
        let store = Self::unlocked(folder);
        if migration::is_needed(&store) {
            Self::open(folder, || {})?;
        }
        Ok(store)
    }
}
