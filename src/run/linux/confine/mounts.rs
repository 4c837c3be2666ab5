//! Builds the file system that a job sees at the `namespaces` level: a read-only root that holds
//! only the [`FileView`], and one small disk in memory for all that the job writes.

use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use rustix::fs::StatVfsMountFlags;
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{chdir, pivot_root};

use super::NamedStep;
use crate::run::folder::MOST_FILES;
use crate::run::linux::view::{FileView, Sight};
use crate::run::own_paths::{TEMPORARY, WORK};

pub const STORE: &str = "/.fairmark";
const WRITABLE: [(&str, &str); 3] = [("work", WORK), ("tmp", TEMPORARY), ("tmp", "/dev/shm")];

pub const DEVICES: [&str; 6] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];
const DEVICE_LINKS: [(&str, &str); 5] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    ("/dev/ptmx", "pts/ptmx"),
];

const PLAIN: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

/// Returns the one handle through which [`STORE`] can be written.
pub fn build(view: &FileView) -> io::Result<fs::File> {
    stage().step("mount a file system")?;
    let store = furnish().step("mount /dev and /proc")?;
    for (path, &sight) in &view.rules {
        let path = Path::new(path);
        apply(path, sight).step(&format!("mount {} in the sandbox", path.display()))?;
    }
    for (link, target) in &view.links {
        make_way(link.as_ref())?;
        symlink(target, inside(link.as_ref()))?;
    }
    move_in().step("change the root folder")?;
    make_read_only().step("make the sandbox read-only")?;
    Ok(store)
}

pub fn resize_disk(bytes: u64) -> io::Result<()> {
    Ok(mount::mount_remount(TEMPORARY, PLAIN, format!("size={bytes}"))?)
}

/// Moves to a temporary root, which has the machine's files in /old and the sandbox's in /new.
fn stage() -> io::Result<()> {
    mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    empty_folder("/tmp")?;
    fs::create_dir("/tmp/old")?;
    pivot_root("/tmp", "/tmp/old")?;
    chdir("/")?;
    fs::write("/empty", "")?;
    empty_folder("/new")?;
    fs::create_dir("/disk")?;
    let options = std::ffi::CString::new(format!("size=1m,nr_inodes={MOST_FILES}"))?;
    mount::mount("tmpfs", "/disk", "tmpfs", PLAIN, &*options)?;
    ["/disk/work", "/disk/tmp", "/disk/store"].into_iter().try_for_each(fs::create_dir)
}

fn furnish() -> io::Result<fs::File> {
    for (part, place) in WRITABLE.into_iter().chain([("store", STORE)]) {
        bind(&Path::new("/disk").join(part), place.as_ref())?;
    }
    DEVICES.iter().try_for_each(|device| apply(device.as_ref(), Sight::Shown))?;
    DEVICE_LINKS.iter().try_for_each(|(link, target)| symlink(target, inside(link.as_ref())))?;
    ["/new/dev/pts", "/new/proc"].into_iter().try_for_each(fs::create_dir)?;
    let terminals = c"newinstance,ptmxmode=0666,mode=0600,max=8";
    let flags = MountFlags::NOSUID | MountFlags::NOEXEC;
    mount::mount("devpts", "/new/dev/pts", "devpts", flags, terminals)?;
    mount::mount("proc", "/new/proc", "proc", PLAIN | MountFlags::NOEXEC, None)?;
    fs::File::open("/disk/store")
}

fn apply(path: &Path, sight: Sight) -> io::Result<()> {
    let real = Path::new("/old").join(path.strip_prefix("/").unwrap_or(path));
    match sight {
        // It was there when the view was made, but need not be now.
        _ if !real.exists() => Ok(()),
        Sight::Shown => bind(&real, path),
        Sight::Hidden if real.is_dir() => empty_folder(inside(path)),
        Sight::Hidden => bind("/empty".as_ref(), path),
    }
}

fn bind(source: &Path, path: &Path) -> io::Result<()> {
    make_way(path)?;
    let place = inside(path);
    if source.is_dir() {
        fs::create_dir_all(&place)?;
    } else if !place.exists() {
        fs::write(&place, "")?;
    }
    Ok(mount::mount_bind_recursive(source, place)?)
}

/// Makes the folders above a path. Those under /tmp get a mount of their own, which a job can
/// neither change nor move.
fn make_way(path: &Path) -> io::Result<()> {
    let is_writable = |folder: &Path| WRITABLE.iter().any(|(_, place)| folder == Path::new(place));
    let top = path.ancestors().skip(1).find(|folder| folder.parent().is_some_and(is_writable));
    if let Some(top) = top.map(inside).filter(|top| !top.exists()) {
        empty_folder(top)?;
    }
    fs::create_dir_all(inside(path.parent().unwrap_or(path)))
}

fn empty_folder(place: impl AsRef<Path>) -> io::Result<()> {
    fs::create_dir_all(&place)?;
    Ok(mount::mount("tmpfs", place.as_ref(), "tmpfs", PLAIN, c"mode=0755")?)
}

fn inside(path: &Path) -> PathBuf {
    Path::new("/new").join(path.strip_prefix("/").unwrap_or(path))
}

fn move_in() -> io::Result<()> {
    chdir("/new")?;
    pivot_root(".", ".")?;
    mount::unmount(".", UnmountFlags::DETACH)?;
    Ok(chdir("/")?)
}

/// Goes by the kernel's list of mounts, because a granted folder brings along those inside it.
fn make_read_only() -> io::Result<()> {
    let table = fs::read("/proc/self/mountinfo")?;
    let places = table.split(|&b| b == b'\n').filter_map(|line| line.split(|&b| b == b' ').nth(4));
    for place in places.map(unescape) {
        if WRITABLE.iter().any(|(_, writable)| place == Path::new(writable)) {
            continue;
        }
        let remount = |about: rustix::fs::StatVfs| {
            // A namespace may not lift these, so they must be asked for again.
            let mut flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID;
            flags.set(MountFlags::NODEV, about.f_flag.contains(StatVfsMountFlags::NODEV));
            flags.set(MountFlags::NOEXEC, about.f_flag.contains(StatVfsMountFlags::NOEXEC));
            mount::mount_remount(&place, flags, "")
        };
        match rustix::fs::statvfs(&place).map_err(io::Error::from) {
            // Another mount covers it, or it is out of the caller's reach and so of the job's.
            Err(e) if matches!(e.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {}
            about => match remount(about?) {
                Err(rustix::io::Errno::INVAL) => {}
                done => done?,
            },
        }
    }
    Ok(())
}

/// The table writes a space, and a few other bytes, as a backslash and three octal digits.
fn unescape(field: &[u8]) -> PathBuf {
    let mut pieces = field.split(|&byte| byte == b'\\');
    let mut path = pieces.next().unwrap_or_default().to_vec();
    for (digits, rest) in pieces.filter_map(|piece| piece.split_at_checked(3)) {
        path.push(digits.iter().fold(0, |byte, digit| byte << 3 | digit & 7));
        path.extend(rest);
    }
    OsString::from_vec(path).into()
}
