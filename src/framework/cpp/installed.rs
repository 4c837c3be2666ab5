//! Finds a C++ test library on this machine.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::Edition;
use crate::language;

/// The compiler looks in these by itself.
const SYSTEM: [&str; 2] = ["/usr/local", "/usr"];

#[derive(Default)]
pub struct Installed {
    pub compiling: Vec<String>,
    pub linking: Vec<String>,
    pub readable: Vec<PathBuf>,
    /// It changes when the library does, so that nothing compiled for another version is used.
    pub stamp: String,
}

/// Looks under each folder of CMAKE_PREFIX_PATH, beside the compiler, and in the system's folders.
pub fn find(edition: &Edition) -> Option<Installed> {
    let named = ["CMAKE_PREFIX_PATH", "CONDA_PREFIX"].into_iter().filter_map(env::var_os);
    let named = named.flat_map(|list| env::split_paths(&list).collect::<Vec<_>>());
    let compiler = language::named("C++").tool().ok();
    let beside = compiler.and_then(|tool| Some(tool.path.parent()?.parent()?.to_owned()));
    let beside = beside.filter(|prefix| !is_system(prefix));
    let usual = ["/opt/homebrew"].into_iter().chain(SYSTEM).map(PathBuf::from);
    let mut prefixes = named.chain(beside).chain(usual).filter(|prefix| prefix.is_absolute());
    let (prefix, header) = prefixes.find_map(|prefix| {
        let header = fs::metadata(prefix.join("include").join(edition.header)).ok()?;
        Some((prefix, header))
    })?;
    let mut installed = Installed {
        stamp: format!("{:?}", (header.len(), header.modified().ok())),
        linking: edition.libraries.iter().map(|flag| flag.to_string()).collect(),
        ..Installed::default()
    };
    if !is_system(&prefix) {
        let [headers, libraries @ ..] = ["include", "lib", "lib64"].map(|name| prefix.join(name));
        installed.compiling.push(format!("-isystem{}", headers.display()));
        installed.readable.push(headers);
        for folder in libraries.into_iter().filter(|folder| folder.is_dir()) {
            installed
                .linking
                .extend(["-L", "-Wl,-rpath,"].map(|it| format!("{it}{}", folder.display())));
            installed.readable.push(folder);
        }
    }
    Some(installed)
}

fn is_system(prefix: &Path) -> bool {
    SYSTEM.iter().chain(&["/"]).any(|system| prefix == Path::new(system))
}

pub fn how_to_install(Edition { packages, header, .. }: &Edition) -> String {
    format!(
        "run `apt install {packages}`, or name the folder above include/{header} in CMAKE_PREFIX_PATH"
    )
}
