//! The walls of the `landlock` level: the machine's own files stay in sight, but only the [`FileView`]
//! can be read, and only the job's folders written.

use std::fs;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreatedAttr, Scope,
};

use super::NamedStep;
use super::mounts::DEVICES;
use crate::run::linux::view::{FileView, Sight};

/// The later versions add rights over devices and sockets, which seccomp guards here.
const FILE_RIGHTS: ABI = ABI::V3;

pub struct PathRights(Vec<(PathFd, BitFlags<AccessFs>)>);

impl PathRights {
    pub fn new(view: &FileView, readable: &Path, writable: [&Path; 2]) -> Self {
        let (read, all) = (AccessFs::from_read(FILE_RIGHTS), AccessFs::from_all(FILE_RIGHTS));
        let mut paths: Vec<(PathBuf, _)> = Vec::new();
        for path in view.all(Sight::Shown) {
            allow_around_secrets(view, path, &mut paths);
        }
        // Runtimes read their own entries in /proc. Landlock keeps those of others closed.
        paths.extend([readable, Path::new("/proc")].map(|path| (path.into(), read)));
        paths.extend(writable.map(|path| (path.into(), all)));
        paths.extend(DEVICES.map(|device| (device.into(), all)));
        let open = |(path, rights): (PathBuf, BitFlags<AccessFs>)| {
            let fitting = if path.is_dir() { all } else { AccessFs::from_file(FILE_RIGHTS) };
            Some((PathFd::new(&path).ok()?, rights & fitting))
        };
        Self(paths.into_iter().filter_map(open).collect())
    }

    /// A job on a terminal may open that one terminal again, as /dev/stdout does.
    pub fn compile(&self, terminal: Option<BorrowedFd>) -> io::Result<OwnedFd> {
        let terminal = terminal.map(|fd| (fd, AccessFs::from_file(FILE_RIGHTS)));
        let rules = self.0.iter().map(|(path, rights)| (path.as_fd(), *rights)).chain(terminal);
        let create = || {
            let handled = Ruleset::default().handle_access(AccessFs::from_all(FILE_RIGHTS))?;
            let rules = rules.map(|(fd, rights)| Ok(PathBeneath::new(fd, rights)));
            handled
                .scope(Scope::Signal)?
                .create()?
                .add_rules::<_, _, _, landlock::RulesetError>(rules)
        };
        let ruleset: Option<OwnedFd> = create().step("set up Landlock")?.into();
        ruleset.ok_or("this kernel does not have it").step("use Landlock")
    }
}

/// Landlock can only allow. So a folder with a secret somewhere inside is allowed entry by entry.
fn allow_around_secrets(
    view: &FileView,
    path: &Path,
    allowed: &mut Vec<(PathBuf, BitFlags<AccessFs>)>,
) {
    let secrets: Vec<_> =
        view.all(Sight::Hidden).filter(|secret| secret.starts_with(path)).collect();
    if secrets.is_empty() {
        return allowed.push((path.into(), AccessFs::from_read(FILE_RIGHTS)));
    }
    if !secrets.iter().any(|secret| secret.is_dir()) {
        allowed.push((path.into(), AccessFs::ReadDir.into()));
    }
    for entry in fs::read_dir(path).into_iter().flatten().flatten() {
        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        if !is_link && !view.rules.contains_key(entry.path().as_os_str()) {
            allow_around_secrets(view, &entry.path(), allowed);
        }
    }
}

/// Landlock can do this from Linux 6.12.
pub fn confines_signals() -> bool {
    strict().scope(Scope::Signal).is_ok()
}

/// Landlock can do this from Linux 6.2.
pub fn confines_truncation() -> bool {
    strict().handle_access(AccessFs::Truncate).is_ok()
}

fn strict() -> Ruleset {
    Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}
