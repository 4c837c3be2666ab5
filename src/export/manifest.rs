//! The list of what an export wrote into a folder, by which a later one may replace it.

use std::path::{Component, Path};

use super::seal;
use crate::base::fault::{Context, Fault, Result};
use crate::model::File;
use crate::suite::EXPORTED_FILES;

pub fn of(files: &[File]) -> File {
    File { path: EXPORTED_FILES.to_owned(), ..seal::manifest(files) }
}

/// The files of an earlier export, each with its digest.
pub struct EarlierExport(Vec<(String, String)>);

impl EarlierExport {
    pub fn in_folder(folder: &Path) -> Option<Self> {
        let text = std::fs::read_to_string(folder.join(EXPORTED_FILES)).ok()?;
        let stays_inside =
            |path: &str| Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
        let listed = text.lines().filter_map(|line| line.split_once("  "));
        let listed = listed.filter(|(_, path)| stays_inside(path));
        Some(Self(listed.map(|(digest, path)| (path.to_owned(), digest.to_owned())).collect()))
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(path, _)| path.as_str())
    }

    /// Removes its files, and the folders that this leaves empty. If any has been edited, none goes.
    pub fn remove(&self, folder: &Path) -> Result<()> {
        for (path, digest) in &self.0 {
            let file = folder.join(path);
            if std::fs::read(&file).is_ok_and(|bytes| seal::sha256(&bytes) != *digest) {
                let file = file.display();
                return Err(Fault::new(format!("{file} was changed after Fairmark wrote it"))
                    .help("keep the change somewhere else, delete that file, and run this again"));
            }
        }
        for path in self.paths().filter(|path| folder.join(path).is_file()) {
            let file = folder.join(path);
            std::fs::remove_file(&file).context(|| format!("cannot remove {}", file.display()))?;
            for parent in file.ancestors().skip(1).take(path.matches('/').count()) {
                std::fs::remove_dir(parent).ok();
            }
        }
        Ok(())
    }
}
