//! Writes exported files as a zip or into a folder, and never over someone's work.

use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::path::Path;

use bstr::ByteSlice;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::manifest::{self, EarlierExport};
use super::readme::README;
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};
use crate::model::File;

/// The comment that ends each zip, by which a later export knows it.
const SIGNATURE: &str = "Written by `fairmark export`.";

/// A repository may have this file already, and then our lines are added to its own.
pub const GIT_ATTRIBUTES: &str = ".gitattributes";
pub const ATTRIBUTES_HEADING: &str = "# Git must not change the line ends of the suite's files.";

pub struct Bundle {
    pub files: Vec<File>,
    /// Something that the instructor should know before using it.
    pub caveat: Option<String>,
    /// It comes with a list of its files, and may replace an earlier one that did.
    pub is_renewable: bool,
}

impl Bundle {
    pub fn new(files: Vec<File>) -> Self {
        Self { files, caveat: None, is_renewable: false }
    }

    pub fn renewable(files: Vec<File>) -> Self {
        Self { is_renewable: true, ..Self::new(files) }
    }

    /// Git's attributes are not on the list, since the file may hold a repository's own lines too.
    fn with_manifest(&self, mut files: Vec<File>) -> Vec<File> {
        let listed: Vec<_> = files.iter().filter(|it| it.path != GIT_ATTRIBUTES).cloned().collect();
        files.extend(self.is_renewable.then(|| manifest::of(&listed)));
        files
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
        for file in &self.with_manifest(self.files.clone()) {
            let mode = if file.executable { 0o755 } else { 0o644 };
            zip.start_file(&file.path, SimpleFileOptions::default().unix_permissions(mode))?;
            zip.write_all(&file.bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }

    /// The folder may hold other things, as a repository does. An earlier export must go whole, or
    /// a case that has since become hidden would stay behind.
    pub fn write_folder(&self, folder: &Path) -> Result<()> {
        let earlier = EarlierExport::in_folder(folder).filter(|_| self.is_renewable);
        let ours: HashSet<_> = earlier.iter().flat_map(EarlierExport::paths).collect();
        let our_tops: HashSet<_> = ours.iter().map(|path| top(path)).collect();
        let mut files = Vec::new();
        for file in &self.files {
            let is_shared = our_tops.contains(top(&file.path)) || top(&file.path) == ".github";
            let place = folder.join(if is_shared { &file.path } else { top(&file.path) });
            let is_free = place.symlink_metadata().is_err() || ours.contains(&*file.path);
            match &*file.path {
                path if is_free || path == GIT_ATTRIBUTES => files.push(file.clone()),
                // A course's own words are better than ours.
                README => {}
                _ => {
                    return Err(Fault::new(format!("{} exists already", place.display()))
                        .help("name a new folder, or remove what is there"));
                }
            }
        }
        earlier.iter().try_for_each(|earlier| earlier.remove(folder))?;
        // The list goes first, so that a run which is cut short can be replaced too.
        for file in self.with_manifest(files).iter().rev() {
            let path = folder.join(&file.path);
            let kept = (file.path == GIT_ATTRIBUTES).then(|| std::fs::read(&path).ok()).flatten();
            let kept = kept.map(|text| without_our_attributes(&text)).unwrap_or_default();
            disk::write(&path, [kept, file.bytes.clone()].concat())?;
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

fn top(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}

fn without_our_attributes(text: &[u8]) -> Vec<u8> {
    let (mut kept, mut is_ours) = (Vec::new(), false);
    for line in text.lines() {
        is_ours = line == ATTRIBUTES_HEADING.as_bytes()
            || (is_ours && line.starts_with(b"\"/") && line.ends_with(b" -text"));
        if !is_ours {
            kept.extend([line, b"\n"].concat());
        }
    }
    kept
}

pub fn script(path: &str, contents: impl Into<Vec<u8>>) -> File {
    File { executable: true, ..File::new(path, contents) }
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
