//! The options of a run, which are kept with its results.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::folder::ResultStore;
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::class::lms::Gradebook;

const OPTIONS: &str = "store/options.json";
/// Holds a copy of each file that the options name.
const COPIES: &str = "store/inputs";

/// An option of `grade` that decides the marks, or where they go.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Setting {
    Layout,
    Pattern,
    Due,
    LateUntil,
    Penalty,
    Times,
    Extensions,
    Adjustments,
    KeepHigher,
    Gradebook,
    Column,
    Shard,
}

/// Each option that is set, with its value as it was typed. That of a plain flag is empty.
#[derive(Clone, Default)]
pub struct Options {
    values: BTreeMap<Setting, OsString>,
    /// The run may have had others, or other values, so it cannot be repeated from these.
    pub is_partial: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredOptions {
    /// Where the results folder was, so that the files can be found after a move.
    folder: String,
    values: BTreeMap<Setting, String>,
    #[serde(default)]
    is_partial: bool,
}

impl Setting {
    /// Its flag, without the dashes.
    pub fn name(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().into()
    }

    fn is_file(self) -> bool {
        matches!(self, Self::Times | Self::Extensions | Self::Adjustments | Self::Gradebook)
    }

    /// The option that this one takes the place of.
    fn rival(self) -> Self {
        match self {
            Self::Layout => Self::Pattern,
            Self::Pattern => Self::Layout,
            _ => self,
        }
    }
}

impl Options {
    pub fn partial() -> Self {
        Self { is_partial: true, ..Self::default() }
    }

    pub fn set(&mut self, setting: Setting, value: Option<impl Into<OsString>>) {
        match value {
            Some(value) => self.values.insert(setting, value.into()),
            None => self.values.remove(&setting),
        };
    }

    pub fn has(&self, setting: Setting) -> bool {
        self.values.contains_key(&setting)
    }

    pub fn text(&self, setting: Setting) -> Option<&str> {
        self.values.get(&setting)?.to_str()
    }

    pub fn path(&self, setting: Setting) -> Option<&Path> {
        self.values.get(&setting).map(Path::new)
    }

    pub fn files(&self) -> impl Iterator<Item = (Setting, &Path)> {
        self.values.iter().filter(|(it, _)| it.is_file()).map(|(it, path)| (*it, Path::new(path)))
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// Those of these options that `other` leaves out.
    pub fn without(&self, other: &Self) -> Self {
        self.clone().only(|setting| !other.has(setting) && !other.has(setting.rival()))
    }

    pub fn only(mut self, is_kept: impl Fn(Setting) -> bool) -> Self {
        self.values.retain(|setting, _| is_kept(*setting));
        self
    }

    pub fn with(mut self, more: &Self) -> Self {
        self.values.extend(more.values.clone());
        self
    }

    /// Reads the gradebook, if one is named. `out` is the results folder.
    pub fn gradebook(&self, out: &Path) -> Result<Option<Gradebook>> {
        match (self.path(Setting::Gradebook), self.text(Setting::Column)) {
            (None, None) => Ok(None),
            (None, _) | (_, None) => Err(Fault::new("--gradebook and --column go together").help(
                "name your export of the gradebook, and the heading of its column for these marks",
            )),
            (Some(path), _) if disk::is_same(path, &out.join("gradebook.csv")) => {
                Err(Fault::new(format!("{} would be written over", path.display()))
                    .help("give your export another name, or keep it outside --out"))
            }
            (Some(path), Some(column)) => Gradebook::read(path, column).map(Some),
        }
    }

    /// As they would be typed in the current folder.
    pub fn command_line(&self) -> String {
        let here = std::env::current_dir().unwrap_or_default();
        let typed = |(setting, value): (&Setting, &OsString)| {
            let value = Path::new(value).strip_prefix(&here).map_or(&**value, Path::as_os_str);
            let value = value.to_string_lossy();
            let quoted = shlex::try_quote(&value).unwrap_or_default();
            let value = if value.is_empty() { String::new() } else { format!(" {quoted}") };
            format!("--{}{value}", setting.name())
        };
        self.values.iter().map(typed).collect::<Vec<_>>().join(" ")
    }
}

impl ResultStore {
    pub fn remember(&self, options: &Options) -> Result<()> {
        let mut values = BTreeMap::new();
        for (setting, value) in &options.values {
            let path = Path::new(value);
            // A pipe is no file, and cannot be read a second time.
            if setting.is_file() && path.is_file() {
                self.write(&copy_name(*setting), disk::read(path)?)?;
            }
            let value = if setting.is_file() { place(path).into() } else { value.clone() };
            values.insert(*setting, value.to_string_lossy().into_owned());
        }
        let folder = place(&self.path("store/..")).to_string_lossy().into_owned();
        self.save_as(OPTIONS, &StoredOptions { folder, values, is_partial: options.is_partial })
    }

    /// The last run's options, with each file where it is now.
    pub fn options(&self) -> Result<Option<Options>> {
        let Some(StoredOptions { folder, values, is_partial }) = self.load(OPTIONS)? else {
            return Ok(None);
        };
        let mut options = Options { is_partial, ..Options::default() };
        for (setting, value) in values {
            match setting.is_file() {
                true => options.set(setting, self.find(setting, value.as_ref(), folder.as_ref())),
                false => options.set(setting, Some(value)),
            }
        }
        Ok(Some(options))
    }

    /// Whether this is the store's copy of a file, which stands in for one that is gone.
    pub fn is_copy(&self, path: &Path) -> bool {
        disk::is_same(disk::folder_of(path), &self.path(COPIES))
    }

    /// Finds a file that was at `path` when this folder was at `old_folder`. It is looked for in
    /// the same place relative to the folder, since a course is mostly moved or copied whole.
    fn find(&self, setting: Setting, path: &Path, old_folder: &Path) -> Option<PathBuf> {
        let folder = place(&self.path("store/.."));
        let mut levels = old_folder.ancestors().zip(folder.ancestors());
        let moved = levels.find_map(|(old, new)| Some(new.join(path.strip_prefix(old).ok()?)));
        let was_inside = path.starts_with(old_folder);
        let found =
            moved.into_iter().chain((!was_inside).then(|| path.into())).find(|it| it.is_file());
        // Deleting the folder's own adjustments is how staff withdraw them.
        let is_withdrawn = was_inside && setting == Setting::Adjustments;
        let copy = Some(self.path(&copy_name(setting))).filter(|copy| copy.exists());
        found.or_else(|| (!is_withdrawn).then(|| copy.unwrap_or_else(|| path.into())))
    }
}

fn copy_name(setting: Setting) -> String {
    format!("{COPIES}/{}.csv", setting.name())
}

/// The absolute path, without links or `..`, so that two can be compared part by part.
fn place(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
