//! `check --watch`: runs again whenever the work is saved.
//!
//! It polls. That works alike on every system and on network drives, and sees an editor that saves
//! by replacing the file.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use walkdir::WalkDir;

use super::output::{Status, print, remark};
use super::source::SourceArgs;
use crate::base::fault::Result;
use crate::submission::Work;

const PAUSE: Duration = Duration::from_millis(150);
const MOST_FILES: usize = 10_000;

/// Calls `check` now and after each change, until the user interrupts. A change that leaves `work`
/// the same, as to a log or an editor's backup file, does not count.
pub fn watch(
    source: &SourceArgs,
    work: impl Fn() -> Vec<Work>,
    check: impl Fn() -> Result<Status>,
) -> Result<Status> {
    let named = source.command.iter().map(PathBuf::from).filter(|path| path.is_file());
    let paths =
        if source.command.is_empty() { vec![source.path().to_owned()] } else { named.collect() };
    let (mut seen, mut checked) = (stamps(&paths), work());
    // A mistake in the command ends it at once. Later, a file may be missing for only a moment.
    check()?;
    loop {
        remark("\nWatching for changes. Press Ctrl-C to stop.");
        loop {
            seen = next_change(&paths, seen);
            if std::mem::replace(&mut checked, work()) != checked || !source.command.is_empty() {
                break;
            }
        }
        if std::io::stdout().is_terminal()
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
        {
            // Past `print`, which strips it with the colours under NO_COLOR.
            let _ = std::io::Write::write_all(&mut std::io::stdout(), b"\x1b[2J\x1b[H");
        } else {
            print("\n")?;
        }
        if let Err(fault) = check() {
            crate::cli::output::complain(&fault);
        }
    }
}

type Stamps = Vec<(PathBuf, Option<SystemTime>, u64)>;

/// Waits until the files have changed and then stood still, so that a half-saved one is not run.
fn next_change(paths: &[PathBuf], old: Stamps) -> Stamps {
    let (mut last, mut pause) = (old.clone(), PAUSE);
    loop {
        sleep(pause);
        let start = Instant::now();
        let now = stamps(paths);
        // A large folder must not keep a laptop's fan running.
        pause = PAUSE.max(start.elapsed() * 10);
        if now != old && now == last {
            return now;
        }
        last = now;
    }
}

fn stamps(paths: &[PathBuf]) -> Stamps {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    // Files before folders, so that a huge folder of build products cannot crowd the work out.
    let walk = |path| WalkDir::new(path).sort_by_key(|entry| entry.file_type().is_dir());
    let entries = paths.iter().flat_map(|path| walk(path).into_iter().filter_entry(is_shown));
    let stamp = |entry: walkdir::DirEntry| {
        let about = entry.path().metadata().ok().filter(|about| about.is_file())?;
        Some((entry.into_path(), about.modified().ok(), about.len()))
    };
    entries.flatten().take(MOST_FILES).filter_map(stamp).collect()
}
