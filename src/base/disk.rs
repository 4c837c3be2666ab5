//! Reading and writing whole files, with faults that name the path.

use std::fs::{self, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use etcetera::BaseStrategy;

use super::encoding::{self, Provenance};
use super::fault::{Context, Result};

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).context(|| format!("cannot read {}", path.display()))
}

/// Replaces a file in one step, so that a kill or a full disk leaves the old contents whole.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    replace(path, |draft| draft.write_all(bytes.as_ref()))
}

/// As [`write`], but the contents also outlast a power cut. It is slower, so it is for what no run
/// could make again.
pub fn write_durably(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    replace(path, |draft| draft.write_all(bytes.as_ref()).and_then(|()| draft.sync_all()))?;
    // The new name is a change to the folder. Windows cannot sync one.
    fs::File::open(folder_of(path)).and_then(|folder| folder.sync_all()).ok();
    Ok(())
}

fn replace(path: &Path, fill: impl Fn(&mut fs::File) -> io::Result<()>) -> Result<()> {
    let folder = folder_of(path);
    let replace = || {
        fs::create_dir_all(folder)?;
        #[cfg(target_os = "linux")]
        if let Ok(draft) = whole_draft(folder, &fill) {
            return draft.persist(path).map_err(|failure| failure.error);
        }
        let mut draft =
            tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        fill(draft.as_file_mut())?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    replace().context(|| format!("cannot write {}", path.display()))
}

/// A draft that gets its name only when it is whole, so that a kill meanwhile leaves nothing behind.
/// Some file systems cannot make one.
#[cfg(target_os = "linux")]
fn whole_draft(
    folder: &Path,
    fill: impl Fn(&mut fs::File) -> io::Result<()>,
) -> io::Result<tempfile::TempPath> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, OFlags, linkat, open};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let mut file = fs::File::from(open(folder, flags, 0o666.into())?);
    fill(&mut file)?;
    let nameless = format!("/proc/self/fd/{}", file.as_raw_fd());
    let link = |name: &Path| Ok(linkat(CWD, &nameless, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
    Ok(tempfile::Builder::new().make_in(folder, link)?.into_temp_path())
}

/// Takes a lock, which lasts until the file is closed or the process ends. If another holds it,
/// this calls `waiting` and waits.
pub fn lock(path: &Path, waiting: impl FnOnce()) -> io::Result<fs::File> {
    fs::create_dir_all(folder_of(path))?;
    let file = fs::File::options().create(true).append(true).read(true).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            waiting();
            file.lock()?;
        }
        // Some clusters' file systems have no locks. Each write is still whole there.
        Err(TryLockError::Error(error)) if error.kind() == ErrorKind::Unsupported => {}
        other => other?,
    }
    Ok(file)
}

/// Where builds and facts about toolchains are kept. `None` if that folder cannot be made.
pub fn cache_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("FAIRMARK_CACHE").filter(|path| !path.is_empty());
    let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("fairmark"));
    let root = chosen.map(PathBuf::from).or_else(usual)?;
    let folder = std::path::absolute(root.join("builds-1")).ok()?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).ok().map(|()| folder)
}

/// The text of a suite's file, however an editor saved it. Lines end in LF.
pub fn decode(bytes: &[u8]) -> String {
    encoding::decode(bytes, Provenance::LikelyWestern).0.replace("\r\n", "\n")
}

/// The folder that holds a file. That of a bare name is `.`, where `parent` gives an empty path.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// When a file last changed, if it exists.
pub fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|about| about.modified()).ok()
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
