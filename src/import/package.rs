//! The files of a problem package, in a folder or a zip, with its links followed.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;

use crate::base::fault::{Context, Fault, Result};
use crate::base::{disk, paths, text};
use crate::model::RelativePath;
use crate::suite::LARGEST_FILE;

const MOST_FILES: usize = 100_000;
const MOST_BYTES: u64 = 4 << 30;
/// How many links may lead through one another.
const DEEPEST: usize = 8;

pub struct Package {
    pub name: String,
    files: BTreeMap<String, Stored>,
    zip: Option<RefCell<ZipArchive<fs::File>>>,
}

#[derive(Clone)]
struct Stored {
    place: Place,
    size: u64,
}

#[derive(Clone)]
enum Place {
    Disk(PathBuf),
    Zip(usize),
}

/// Each link, with the path in the package that it leads to.
type Links = BTreeMap<String, String>;

impl Package {
    pub fn open(path: &Path) -> Result<Self> {
        let cannot = || format!("cannot open {}", path.display());
        let real = path.canonicalize().context(cannot)?;
        let name = if real.is_dir() { real.file_name() } else { real.file_stem() };
        let name = name.unwrap_or_default().to_string_lossy().into_owned();
        let mut package = Self { name, files: BTreeMap::new(), zip: None };
        let links = if real.is_dir() {
            package.list_folder(&real)?
        } else if real.is_file() {
            let zip = ZipArchive::new(fs::File::open(&real).context(cannot)?);
            package
                .list_zip(zip.context(|| format!("{} is not a folder or a zip", path.display()))?)?
        } else {
            return Err(Fault::new(format!("{} is neither a file nor a folder", path.display())));
        };
        package.follow(links)?;
        package.enter_wrapper();
        if !package.has("problem.yaml") {
            return Err(Fault::new(format!("{} has no problem.yaml", path.display()))
                .help("name the folder or the zip of one Kattis problem"));
        }
        if package.files.values().map(|file| file.size).fold(0, u64::saturating_add) > MOST_BYTES {
            return Err(Fault::new(format!(
                "the package is over the limit of {} GB",
                MOST_BYTES >> 30
            )));
        }
        Ok(package)
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    /// The path itself if it is a file, or else every file under it, in order.
    pub fn files<'a>(&'a self, path: &str) -> Vec<&'a str> {
        let own = self.files.get_key_value(path).into_iter().chain(under(&self.files, path));
        own.map(|(path, _)| path.as_str()).collect()
    }

    /// The paths of the files and folders that a folder holds directly.
    pub fn children(&self, folder: &str) -> Vec<String> {
        let child = |(path, _): (&String, _)| {
            Some(format!("{folder}/{}", path[folder.len() + 1..].split('/').next()?))
        };
        let mut children: Vec<_> = under(&self.files, folder).filter_map(child).collect();
        children.sort();
        children.dedup();
        children
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let file = self.files.get(path).ok_or_else(|| Fault::new(format!("{path} is missing")))?;
        if file.size > LARGEST_FILE {
            let limit = text::size(LARGEST_FILE);
            return Err(Fault::new(format!(
                "{path} is over the limit of {limit} for a file of a suite"
            )));
        }
        let (mut bytes, cannot) = (Vec::new(), || format!("cannot read {path}"));
        match (&file.place, &self.zip) {
            (Place::Disk(real), _) => bytes = disk::read(real)?,
            (Place::Zip(index), Some(zip)) => {
                let mut zip = zip.borrow_mut();
                let member = zip.by_index(*index).context(cannot)?;
                member.take(file.size + 1).read_to_end(&mut bytes).context(cannot)?;
            }
            (Place::Zip(_), None) => {}
        }
        match bytes.len() as u64 == file.size {
            true => Ok(bytes),
            false => Err("it does not have the size that is listed").context(cannot),
        }
    }

    fn list_folder(&mut self, root: &Path) -> Result<Links> {
        let mut links = Links::new();
        let inside = |path: &Path| {
            let parts = path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy());
            Some(parts.collect::<Vec<_>>().join("/"))
        };
        let is_wanted =
            |entry: &walkdir::DirEntry| inside(entry.path()).is_some_and(|path| !is_ignored(&path));
        for entry in WalkDir::new(root).min_depth(1).into_iter().filter_entry(is_wanted) {
            let entry = entry.context(|| "cannot list the package")?;
            let path = inside(entry.path()).unwrap_or_default();
            if entry.path_is_symlink() {
                let target = entry.path().canonicalize().ok().and_then(|real| inside(&real));
                links.insert(path, target.unwrap_or_else(|| "..".into()));
            } else if entry.file_type().is_file() {
                let size = entry.metadata().context(|| format!("cannot read {path}"))?.len();
                self.add(path, Stored { place: Place::Disk(entry.into_path()), size })?;
            }
        }
        Ok(links)
    }

    fn list_zip(&mut self, mut zip: ZipArchive<fs::File>) -> Result<Links> {
        let (mut links, cannot) = (Links::new(), || "cannot read the zip");
        for index in 0..zip.len() {
            let member = zip.by_index(index).context(cannot)?;
            let path = String::from_utf8_lossy(member.name_raw()).replace('\\', "/");
            let path = path.trim_start_matches("./").to_owned();
            if member.is_dir() || is_ignored(&path) {
            } else if member.is_symlink() {
                let mut target = String::new();
                member.take(4096).read_to_string(&mut target).context(cannot)?;
                links.insert(path.clone(), paths::join(paths::folder(&path), &target));
            } else {
                self.add(path, Stored { place: Place::Zip(index), size: member.size() })?;
            }
        }
        self.zip = Some(zip.into());
        Ok(links)
    }

    fn add(&mut self, path: String, file: Stored) -> Result<()> {
        self.files.insert(path, file);
        match self.files.len() {
            ..=MOST_FILES => Ok(()),
            _ => Err(Fault::new(format!(
                "the package has more than the limit of {MOST_FILES} files"
            ))),
        }
    }

    /// A link stands for the file that it leads to, or for all the files of the folder.
    fn follow(&mut self, mut links: Links) -> Result<()> {
        for _ in 0..DEEPEST {
            for (link, target) in links.clone() {
                let found = self.files(&target).into_iter();
                let found: Vec<_> = found
                    .map(|path| (path[target.len()..].to_owned(), self.files[path].clone()))
                    .collect();
                if !found.is_empty() && under(&links, &target).next().is_none() {
                    links.remove(&link);
                    for (rest, file) in found {
                        self.add(format!("{link}{rest}"), file)?;
                    }
                }
            }
        }
        // These folders are not carried over, so nothing is lost with a link in them.
        let is_spare = |part: &str| {
            ["input_", "generators", "attachments"].iter().any(|start| part.starts_with(start))
        };
        match links.keys().find(|link| !link.split('/').take(2).any(is_spare)) {
            Some(link) => {
                Err(Fault::new(format!("the link {link} leads to no file in the package"))
                    .help("replace it with a copy of its target"))
            }
            None => Ok(()),
        }
    }

    /// A zip often holds one folder, which is then the package and gives its name.
    fn enter_wrapper(&mut self) {
        let folders = self.files.keys().filter_map(|path| path.strip_suffix("/problem.yaml"));
        let folders: Vec<_> =
            folders.filter(|path| !path.contains('/')).map(str::to_owned).collect();
        if let ([folder], false) = (&folders[..], self.has("problem.yaml")) {
            let inner = under(&self.files, folder);
            self.files =
                inner.map(|(path, file)| (path[folder.len() + 1..].into(), file.clone())).collect();
            self.name.clone_from(folder);
        }
    }
}

fn under<'a, T>(
    all: &'a BTreeMap<String, T>,
    folder: &str,
) -> impl Iterator<Item = (&'a String, &'a T)> + use<'a, T> {
    // `0` is the character after `/`.
    all.range(format!("{folder}/")..format!("{folder}0"))
}

/// The format has a judge ignore these. A path that would leave the package is among them.
fn is_ignored(path: &str) -> bool {
    let is_clutter = |part: &str| {
        part.starts_with(['.', '-']) && part != ".timelimit"
            || ["__MACOSX", "__pycache__"].contains(&part)
    };
    path.split('/').any(is_clutter) || RelativePath::try_from(path.to_owned()).is_err()
}
