//! Writes exported files as a zip or into a folder, and never over someone's work.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};
use crate::model::File;

/// The comment that ends each zip, by which a later export knows it.
const SIGNATURE: &str = "Written by `fairmark export`.";

/// A repository may have this file already, and then our lines are added to its own.
pub const GIT_ATTRIBUTES: &str = ".gitattributes";

pub struct Bundle {
    pub files: Vec<File>,
    /// Something that the instructor should know before using it.
    pub caveat: Option<String>,
}

impl Bundle {
    pub fn new(files: Vec<File>) -> Self {
        Self { files, caveat: None }
    }

    /// Replaces an earlier export, but no other file: not even a zip, which may be a class's work.
    pub fn write_zip(&self, path: &Path) -> Result<()> {
        let is_foreign = |old: Vec<u8>| !old.is_empty() && !old.ends_with(SIGNATURE.as_bytes());
        if path.is_dir() || std::fs::read(path).is_ok_and(is_foreign) {
            return Err(Fault::new(format!(
                "{} exists, and is not a zip that `export` wrote",
                path.display()
            ))
            .help("name a new file, such as --out autograder.zip"));
        }
        disk::write(path, self.zip().context(|| "cannot make the zip")?)
    }

    fn zip(&self) -> ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.set_comment(SIGNATURE)?;
        for file in &self.files {
            let mode = if file.executable { 0o755 } else { 0o644 };
            zip.start_file(&file.path, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(&file.bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// The folder may hold other things, as a repository does, but no part of an earlier export:
    /// a case that has since become hidden would stay behind.
    pub fn write_folder(&self, folder: &Path) -> Result<()> {
        for file in self.files.iter().filter(|file| file.path != GIT_ATTRIBUTES) {
            let top = file.path.split('/').next().filter(|top| *top != ".github");
            let ours = folder.join(top.unwrap_or(&file.path));
            if ours.symlink_metadata().is_ok() {
                return Err(Fault::new(format!("{} exists already", ours.display()))
                    .help("name a new folder with --out, or remove the earlier export"));
            }
        }
        for file in &self.files {
            let path = folder.join(&file.path);
            let earlier = std::fs::read(&path).map(|text| [&text[..], b"\n"].concat());
            disk::write(&path, [earlier.unwrap_or_default(), file.bytes.clone()].concat())?;
            #[cfg(unix)]
            if file.executable {
                let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
                std::fs::set_permissions(&path, mode)
                    .context(|| format!("cannot make {} executable", path.display()))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zip_replaces_an_earlier_export_and_no_other_zip() {
        let folder = tempfile::tempdir().unwrap();
        let (path, bundle) = (folder.path().join("a.zip"), Bundle::new(vec![File::new("a", "b")]));
        bundle.write_zip(&path).and_then(|()| bundle.write_zip(&path)).unwrap();
        let theirs = ZipWriter::new(Cursor::new(Vec::new())).finish().unwrap().into_inner();
        std::fs::write(&path, &theirs).unwrap();
        assert!(bundle.write_zip(&path).is_err());
        assert_eq!(std::fs::read(&path).unwrap(), theirs);
    }
}
