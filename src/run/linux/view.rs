//! Decides which of the machine's files a job can see.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::model::Isolation;

/// What any program needs in order to start.
const SYSTEM: [&str; 9] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/nix/store", "/gnu/store"];
/// Container images keep their own projects here.
const SOURCES: [&str; 2] = ["/usr/src", "/usr/local/src"];
/// The sandbox has its own of each of these, so a grant of one is a grant of its entries.
const REPLACED: [&str; 3] = ["/", "/tmp", "/dev/shm"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sight {
    Shown,
    Hidden,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileView {
    /// A file follows the rule of its nearest listed ancestor, and is hidden if it has none. The
    /// keys are real paths, held as `OsString` because serde refuses a path that is not UTF-8.
    pub rules: BTreeMap<OsString, Sight>,
    /// The symbolic links that lead to shown paths, each with its target.
    pub links: BTreeMap<OsString, OsString>,
    /// Only root can read something that is granted, so the job's user may ignore file modes.
    pub ignores_modes: bool,
}

impl FileView {
    pub fn new(level: Isolation, readable: &[PathBuf], secrets: &[PathBuf]) -> Self {
        let mut view = Self::default();
        let readable: Vec<_> = readable.iter().filter_map(|path| view.resolve(path)).collect();
        let (wide, exact): (Vec<_>, Vec<_>) = readable.iter().partition(|path| is_replaced(path));
        view.ignores_modes = rustix::process::geteuid().is_root()
            && match level {
                // The sandbox makes its own folders above a grant, so their modes do not matter.
                Isolation::Namespaces => !readable.iter().all(|path| is_open(path)),
                Isolation::Landlock => !readable.iter().all(|path| is_public(path)),
                // Modes are all that protects files at these levels.
                Isolation::User | Isolation::Portable => false,
            };

        // Where two name the same path, the later one wins.
        view.add(Sight::Shown, optional_software());
        view.add(Sight::Shown, wide.into_iter().flat_map(|folder| entries(folder)));
        view.add(Sight::Hidden, SOURCES);
        view.add(Sight::Hidden, secrets);
        if view.ignores_modes {
            view.add(Sight::Hidden, private_settings());
        }
        view.add(Sight::Shown, SYSTEM);
        view.add(Sight::Shown, exact);

        let all = view.clone();
        let inherited = |path: &Path| path.parent().map_or(Sight::Hidden, |above| all.of(above));
        view.rules.retain(|path, sight| *sight != inherited(path.as_ref()));
        view.links.retain(|link, _| all.of(link.as_ref()) == Sight::Hidden);
        view
    }

    pub fn of(&self, path: &Path) -> Sight {
        *path.ancestors().find_map(|p| self.rules.get(p.as_os_str())).unwrap_or(&Sight::Hidden)
    }

    pub fn all(&self, sight: Sight) -> impl Iterator<Item = &Path> {
        self.rules.iter().filter(move |rule| *rule.1 == sight).map(|(path, _)| path.as_ref())
    }

    fn add(&mut self, sight: Sight, paths: impl IntoIterator<Item = impl AsRef<Path>>) {
        for path in paths {
            let real = match sight {
                Sight::Shown => self.resolve(path.as_ref()),
                Sight::Hidden => fs::canonicalize(path).ok(),
            };
            self.rules.extend(real.filter(|p| !is_special(p)).map(|path| (path.into(), sight)));
        }
    }

    /// The real path, if it exists. The links on the way to it are noted.
    fn resolve(&mut self, path: &Path) -> Option<PathBuf> {
        let real = fs::canonicalize(path).ok()?;
        for part in path.ancestors().filter(|_| real != path) {
            let Ok(target) = fs::read_link(part) else { continue };
            let folder = fs::canonicalize(part.parent()?).ok()?;
            let link = folder.join(part.file_name()?);
            if !is_special(&link) && self.links.insert(link.into(), (&target).into()).is_none() {
                self.resolve(&folder.join(target));
            }
        }
        Some(real)
    }
}

fn is_replaced(path: &Path) -> bool {
    REPLACED.iter().any(|folder| path == Path::new(folder))
}

fn is_special(path: &Path) -> bool {
    let is_device = path.starts_with("/dev") && !path.starts_with("/dev/shm");
    is_replaced(path) || is_device || path.starts_with("/proc")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let expand = |path: PathBuf| if is_replaced(&path) { entries(&path) } else { vec![path] };
    paths.filter(|path| !path.is_symlink()).flat_map(expand).collect()
}

/// The folders of /opt that have a `bin`. The others may hold people's own work.
fn optional_software() -> impl Iterator<Item = PathBuf> {
    entries("/opt".as_ref()).into_iter().filter(|folder| folder.join("bin").is_dir())
}

/// Whether any user can reach a path, and read and execute it as its owner can.
pub fn is_public(path: &Path) -> bool {
    is_open(path) && path.ancestors().skip(1).all(|folder| mode(folder) & 0o001 != 0)
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).map_or(0, |about| about.mode())
}

fn is_open(path: &Path) -> bool {
    let mode = mode(path);
    mode & 0o004 != 0 && (mode & 0o100 == 0 || mode & 0o001 != 0)
}

/// Password hashes, keys and the like, which only their modes protect.
fn private_settings() -> &'static [PathBuf] {
    static FOUND: std::sync::LazyLock<Vec<PathBuf>> = std::sync::LazyLock::new(|| {
        let entries = WalkDir::new("/etc").into_iter().flatten();
        let real = entries.filter(|entry| !entry.file_type().is_symlink());
        let private =
            real.filter(|e| fs::metadata(e.path()).is_ok_and(|about| about.mode() & 0o004 == 0));
        private.map(walkdir::DirEntry::into_path).collect()
    });
    &FOUND
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_rule_wins() {
        let root = tempfile::tempdir().unwrap();
        let at = |path: &str| root.path().canonicalize().unwrap().join(path);
        fs::create_dir_all(at("course/suite/tools")).unwrap();
        std::os::unix::fs::symlink("course/suite/tools", at("link")).unwrap();

        let view = FileView::new(
            Isolation::Namespaces,
            &[at("course"), at("link")],
            &[at("course/suite"), "/".into()],
        );
        assert_eq!(view.of(&at("other")), Sight::Hidden);
        assert_eq!(view.of(&at("course/notes")), Sight::Shown);
        assert_eq!(view.of(&at("course/suite/cases")), Sight::Hidden);
        assert_eq!(view.of(&at("course/suite/tools/cc")), Sight::Shown);
        assert_eq!(view.of(Path::new("/usr/bin")), Sight::Shown);
        assert!(view.links.contains_key(at("link").as_os_str()));
    }
}
