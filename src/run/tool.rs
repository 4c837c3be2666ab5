//! Finds installed programs.
//!
//! A version manager's shim takes ten times as long to start as the interpreter behind it, and
//! needs the user's home. So it is resolved here, once, and jobs run the real thing.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, fs};

use super::compiler;
use crate::base::disk::is_executable;

/// An installed program, seen past any version manager's shim.
#[derive(Clone, Debug)]
pub struct Tool {
    pub path: PathBuf,
    /// The folders that it needs, for [`Program::readable`](super::Program::readable).
    pub readable: Vec<PathBuf>,
    /// Changes whenever the installation does; part of cache keys.
    pub identity: String,
}

impl Tool {
    /// The first of `names` on PATH. Each answer is remembered for the life of the process.
    pub fn find(names: &[&str]) -> Option<Self> {
        static KNOWN: Mutex<BTreeMap<String, Option<Tool>>> = Mutex::new(BTreeMap::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        names.iter().find_map(|&name| {
            known.entry(name.to_owned()).or_insert_with(|| Self::named(name)).clone()
        })
    }

    fn named(name: &str) -> Option<Self> {
        let mut tool = Self::at(locate(name)?);
        // Asking runs it unconfined, so it must be one that the user has put on PATH.
        if compiler::is_named(name) && Path::new(name).components().count() == 1 {
            tool.readable.extend(compiler::runtime(&tool.path));
        }
        Some(tool)
    }

    /// The program at an absolute path.
    pub fn at(path: PathBuf) -> Self {
        let mut readable = needs(&path);
        if let Some(interpreter) = interpreter(&path) {
            readable.extend(needs(&interpreter));
        }
        readable.dedup();
        let real = fs::canonicalize(&path).unwrap_or_else(|_| path.clone());
        let stamp = fs::metadata(&real).map(|about| (about.len(), about.modified().ok())).ok();
        Self { identity: format!("{} {stamp:?}", real.display()), path, readable }
    }
}

/// Tests whether a job can run a file, where jobs run as another user and so cannot run them all.
pub static USABLE: OnceLock<fn(&Path) -> bool> = OnceLock::new();

fn locate(name: &str) -> Option<PathBuf> {
    if Path::new(name).components().count() > 1 {
        return std::path::absolute(name).ok().filter(|path| is_executable(path));
    }
    let mut found = on_path(name).into_iter().filter_map(|path| past_shim(path, name));
    let first = found.next()?;
    match USABLE.get() {
        Some(is_usable) if !is_usable(&first) => found.find(|path| is_usable(path)).or(Some(first)),
        _ => Some(first),
    }
}

/// Relative entries of PATH are passed over: the working folder may be a submission.
pub fn on_path(name: &str) -> Vec<PathBuf> {
    let file = format!("{}{}", name.trim_end_matches(".exe"), env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH").unwrap_or_else(|| super::environment::SYSTEM_PATH.into());
    let candidates = env::split_paths(&folders).map(|folder| folder.join(&file));
    candidates.filter(|path| path.is_absolute() && is_executable(path)).collect()
}

/// The real program behind a version manager's shim. `None` if the shim has nothing behind it.
fn past_shim(path: PathBuf, name: &str) -> Option<PathBuf> {
    let folder = path.parent()?;
    let root = folder.parent().unwrap_or(folder);
    let manager = root.file_name().unwrap_or_default().to_string_lossy();
    let manager = manager.trim_start_matches('.');
    let rustup = folder.join(format!("rustup{}", env::consts::EXE_SUFFIX));
    let size = |file: &Path| fs::metadata(file).map(|about| about.len()).ok();
    if cfg!(windows) && name.starts_with("py") && (name == "py" || folder.ends_with("WindowsApps"))
    {
        // `py` is a launcher. A python.exe in WindowsApps leads either to the Microsoft Store's
        // Python, or to a stub that offers to install it and prints no path.
        path_from(Command::new(&path).args([
            "-I",
            "-Xutf8",
            "-c",
            "import sys; print(sys.executable)",
        ]))
    } else if size(&rustup) == size(&path) && rustup != path {
        ask(&rustup, name)
    } else if folder.ends_with("shims") && manager == "pyenv" {
        pyenv_choice(root, name).or_else(|| ask(&root.join("libexec/pyenv"), name))
    } else if folder.ends_with("shims") || manager == "volta" {
        let own = root.join("bin").join(manager);
        let mut managers = on_path(manager).into_iter().chain(is_executable(&own).then_some(own));
        managers.next().map_or(Some(path.clone()), |manager| ask(&manager, name))
    } else {
        Some(path)
    }
}

/// Every manager has a `which`. It runs at the root, where no submission's settings can steer it.
fn ask(manager: &Path, name: &str) -> Option<PathBuf> {
    path_from(Command::new(manager).args(["which", name]))
}

fn path_from(question: &mut Command) -> Option<PathBuf> {
    let answer = question.current_dir("/").stdin(Stdio::null()).output().ok()?;
    let path = PathBuf::from(String::from_utf8(answer.stdout).ok()?.trim_end());
    is_executable(&path).then_some(path)
}

/// pyenv's usual answer, without the 50 ms that asking takes.
fn pyenv_choice(root: &Path, name: &str) -> Option<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    let local = here.ancestors().map(|folder| folder.join(".python-version"));
    let mut files = local.chain([root.join("version")]).filter(|file| file.is_file());
    let chosen = env::var("PYENV_VERSION").ok().filter(|version| !version.is_empty());
    let chosen = chosen.or_else(|| fs::read_to_string(files.next()?).ok())?;
    let versions = chosen.split([':', ' ', '\r', '\n']).take_while(|&version| version != "system");
    versions
        .filter(|version| !version.contains('/') && !version.starts_with('.'))
        .map(|version| root.join("versions").join(version).join("bin").join(name))
        .find(|path| is_executable(path))
}

/// The program that a script's `#!` line names.
fn interpreter(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    fs::File::open(script).ok()?.take(256).read_to_end(&mut start).ok()?;
    let start = String::from_utf8_lossy(start.strip_prefix(b"#!")?).into_owned();
    let mut words = start.lines().next()?.split_whitespace();
    match words.next()? {
        launcher if launcher.ends_with("/env") => locate(words.find(|w| !w.starts_with('-'))?),
        path => Some(path.into()),
    }
}

/// The installation around a program, and around each link on the way to it.
fn needs(program: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| {
        Some(fs::canonicalize(link.parent()?).ok()?.join(fs::read_link(link).ok()?))
    };
    let hops = std::iter::successors(Some(program.to_owned()), follow).take(40);
    let mut needs: Vec<_> = hops.map(|hop| installation(&hop).unwrap_or(hop)).collect();
    if program.file_name().is_some_and(|name| name.to_string_lossy().starts_with("python")) {
        let user_packages = env::home_dir().map(|home| home.join(".local/lib"));
        needs.extend(user_packages.filter(|folder| folder.is_dir()));
    }
    needs
}

/// The folder above `bin`, if it holds one toolchain and not a person's files or a whole system.
fn installation(program: &Path) -> Option<PathBuf> {
    let prefix = program.parent().filter(|folder| folder.ends_with("bin"))?.parent()?;
    let real = fs::canonicalize(prefix).ok()?;
    let is_home = env::home_dir().is_some_and(|home| home.starts_with(&real));
    let is_wide = is_home || real.parent().is_none() || real.ends_with(".local");
    let has_parts = ["lib", "libexec", "pkg"].iter().any(|part| prefix.join(part).is_dir());
    (has_parts && !is_wide).then(|| prefix.to_owned())
}
