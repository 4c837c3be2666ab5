//! One name in a download, which reads the same whether the download is a folder or an archive.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::disk;
use crate::base::encoding::{self, Provenance};
use crate::base::fault::{Context, Fault, Result};
use crate::submission::archive::{self, Budget};
use crate::submission::tree::{self, Entry, Source};

#[derive(Clone)]
pub struct Item {
    pub name: String,
    body: Body,
}

#[derive(Clone)]
enum Body {
    /// Not walked until its student's turn comes.
    Folder(PathBuf),
    ArchivedFolder(Vec<Entry>),
    File(Source),
}

impl Item {
    /// The names at the top of a download.
    pub fn open(path: &Path) -> Result<Vec<Self>> {
        let name = path.display().to_string();
        let body = match fs::metadata(path).context(|| format!("cannot open {name}"))? {
            about if about.is_dir() => Body::Folder(path.into()),
            about if about.is_file() => Body::File(Source::Disk(path.into())),
            _ => Body::File(Source::Unusable(tree::irregular(false))),
        };
        Self { name, body }.children()
    }

    pub fn children(&self) -> Result<Vec<Self>> {
        match &self.body {
            Body::Folder(path) => {
                let children =
                    tree::children(path).context(|| format!("cannot read {}", self.name));
                on_disk(children?)
            }
            Body::ArchivedFolder(entries) => Ok(by_first_name(entries.clone())),
            Body::File(source) => {
                let file = Entry { path: self.name.clone(), source: source.clone() };
                let members = archive::list(&file, &mut Budget::whole_class()).map_err(|problem| {
                    Fault::new(problem.sentence(&self.name).trim_end_matches('.'))
                        .help("name the zip as it was downloaded, or the folder that it unpacks to")
                });
                Ok(by_first_name(members?))
            }
        }
    }

    /// A file itself, or what a folder holds.
    pub fn entries(&self) -> Vec<Entry> {
        match &self.body {
            Body::Folder(path) => tree::walk(path),
            Body::ArchivedFolder(entries) => entries.clone(),
            Body::File(source) => vec![Entry::new(&self.name, source.clone())],
        }
    }

    /// The text of a small file, or nothing if it cannot be read.
    pub fn text(&self) -> String {
        let file = self.entries().first().and_then(|entry| entry.read("").ok());
        encoding::decode(&file.map(|file| file.bytes).unwrap_or_default(), Provenance::Anywhere).0
    }

    pub fn renamed(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }

    pub fn is_folder(&self) -> bool {
        !matches!(self.body, Body::File(_))
    }

    pub fn is_container(&self) -> bool {
        self.is_folder() || archive::stem(&self.name).is_some()
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self.body, Body::Folder(_) | Body::File(Source::Disk(_)))
    }

    pub fn is_named(&self, names: &[&str]) -> bool {
        names.contains(&self.name.as_str())
    }

    pub fn is_at(&self, other: &Path) -> bool {
        let Body::Folder(path) = &self.body else { return false };
        path.file_name() == other.file_name() && disk::is_same(path, other)
    }
}

fn on_disk(children: Vec<(String, PathBuf, fs::FileType)>) -> Result<Vec<Item>> {
    let names = children.iter().map(|(_, path, _)| path.file_name().unwrap_or_default());
    let names = encoding::decode_names(&names.map(OsStr::as_encoded_bytes).collect::<Vec<_>>());
    let mut seen = HashSet::new();
    let item = |(name, (_, path, kind)): (String, (String, PathBuf, fs::FileType))| {
        let name = name.replace(char::is_control, "\u{fffd}");
        if !seen.insert(name.clone()) {
            return Err(Fault::new(format!("two names in the download both read as {name}"))
                .help("rename one, so that two students' work is not mixed"));
        }
        // A link to a folder is followed here alone: no student can make one at this level.
        let body = if kind.is_file() {
            Body::File(Source::Disk(path))
        } else if path.is_dir() {
            Body::Folder(path)
        } else {
            Body::File(Source::Unusable(tree::irregular(kind.is_symlink())))
        };
        Ok(Item { name, body })
    };
    names.into_iter().zip(children).map(item).collect()
}

fn by_first_name(entries: Vec<Entry>) -> Vec<Item> {
    let mut items = Vec::new();
    let mut folders: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
    for Entry { path, source } in entries {
        let escapes = matches!(source, Source::Unusable(_)) && path.starts_with("..");
        match path.split_once('/').filter(|_| !escapes) {
            Some((folder, rest)) => {
                folders.entry(folder.into()).or_default().push(Entry { path: rest.into(), source });
            }
            None => items.push(Item { name: path, body: Body::File(source) }),
        }
    }
    let folder = |(name, entries)| Item { name, body: Body::ArchivedFolder(entries) };
    items.extend(folders.into_iter().map(folder));
    items
}
