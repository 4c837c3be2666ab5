//! `check --watch`: runs again whenever the work is saved.

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::output::{Status, complain, print, remark};
use crate::base::fault::{Context, Result};

/// An editor saves in several steps. This wait lets it finish.
const SETTLING: Duration = Duration::from_millis(100);
/// A network drive may send no events, so the work is also looked at this often.
const PATIENCE: Duration = Duration::from_secs(2);

/// Calls `check` now, and again each time that `work` gives something new, until the user
/// interrupts. So a change to a log, or to an editor's backup file, does not count.
pub fn watch<T: PartialEq>(
    paths: &[PathBuf],
    work: impl Fn() -> T,
    check: impl Fn() -> Result<Status>,
) -> Result<Status> {
    let (sender, events) = mpsc::channel();
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(sender, config).context(|| "cannot watch files")?;
    for path in paths {
        // Many editors save by replacing the file, so a file is watched through its folder. Where
        // the system refuses a watch, the regular look still finds each change.
        let _ = match Path::new(".").join(path).parent().filter(|_| path.is_file()) {
            Some(folder) => watcher.watch(folder, RecursiveMode::NonRecursive),
            None => watcher.watch(path, RecursiveMode::Recursive),
        };
    }
    let mut checked = work();
    // A mistake in the command ends it at once. Later, a file may be missing for only a moment.
    check()?;
    loop {
        remark("\nWatching for changes. Ctrl-C stops it.");
        while std::mem::replace(&mut checked, work()) == checked {
            let _ = events.recv_timeout(PATIENCE);
            std::thread::sleep(SETTLING);
            while events.try_recv().is_ok() {}
        }
        if std::io::stdout().is_terminal() && std::env::var("TERM").as_deref() != Ok("dumb") {
            // This bypasses `print`, which would strip it with the colours under NO_COLOR.
            let mut stdout = std::io::stdout();
            let _ = stdout.write_all(b"\x1b[2J\x1b[H").and_then(|()| stdout.flush());
        } else {
            print("\n")?;
        }
        if let Err(fault) = check() {
            complain(&fault);
        }
    }
}
