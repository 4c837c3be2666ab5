//! Reading and writing whole files, with faults that name the path.

use std::fs;
use std::io::Write;
use std::path::Path;

use super::encoding::{self, Provenance};
use super::fault::{Context, Result};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).context(|| format!("cannot read {}", path.display()))
}

/// Replaces a file in one step, so that a kill or a full disk leaves the old contents whole.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let folder = folder_of(path);
    let replace = || {
        fs::create_dir_all(folder)?;
        let mut draft =
            tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        draft.write_all(bytes.as_ref())?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    replace().context(|| format!("cannot write {}", path.display()))
}

/// The text of a suite's file, however an editor saved it. Lines end in LF.
pub fn decode(bytes: &[u8]) -> String {
    encoding::decode(bytes, Provenance::LikelyWestern).0.replace("\r\n", "\n")
}

/// The folder that holds a file. That of a bare name is `.`, where `parent` gives an empty path.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether two paths lead to one file or folder that exists.
pub fn is_same(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// Whether a file's mode or, on Windows, its name says that it can be run.
pub fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return fs::metadata(path).is_ok_and(|about| {
        about.is_file() && std::os::unix::fs::MetadataExt::mode(&about) & 0o111 != 0
    });
    #[cfg(not(unix))]
    return path.is_file() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("exe"));
}
