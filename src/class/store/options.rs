//! The options of a run, which are kept with its results.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::folder::ResultStore;
use crate::base::disk;
use crate::base::fault::{Fault, Result};
use crate::base::text::count;
use crate::class::lms::Gradebook;

const OPTIONS: &str = "store/options.json";
/// Holds a copy of each file that the options name.
const COPIES: &str = "store/inputs";
/// An export that is older than this most likely lacks marks that the LMS has by now.
const FRESH_FOR: Duration = Duration::from_secs(24 * 3600);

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
    Scale,
    Shard,
}

/// Each option that is set, with its value as it was typed. That of a plain flag is empty.
#[derive(Clone, Default)]
pub struct Options {
    values: BTreeMap<Setting, OsString>,
    /// The run may have had others, or other values, so it cannot be repeated from these.
    pub is_partial: bool,
    /// Those that the course gave. Each run asks it again, and takes none of these from the last.
    from_course: BTreeSet<Setting>,
    /// When the gradebook was exported, if it is one that an earlier run was given.
    exported_at: Option<SystemTime>,
}

#[derive(Serialize, Deserialize)]
struct StoredOptions {
    /// Where the results folder was, so that the files can be found after a move.
    folder: String,
    values: BTreeMap<Setting, String>,
    #[serde(default)]
    is_partial: bool,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    from_course: BTreeSet<Setting>,
    /// A copy of the folder gives its files new dates, so this one is kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    exported_at: Option<SystemTime>,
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

    /// Sets an option that is not set yet.
    pub fn take_from_course(&mut self, setting: Setting, value: Option<impl Into<OsString>>) {
        if !self.has(setting) && value.is_some() {
            self.set(setting, value);
            self.from_course.insert(setting);
        }
    }

    pub fn is_from_course(&self, setting: Setting) -> bool {
        self.has(setting) && self.from_course.contains(&setting)
    }

    /// Those that the user gave, and not the course.
    pub fn typed(&self) -> Self {
        let typed = self.clone().only(|setting| !self.is_from_course(setting));
        Self { from_course: BTreeSet::new(), ..typed }
    }

    /// A sentence for staff if the gradebook is an earlier run's, and too old to go back to the LMS.
    pub fn stale_export(&self) -> Option<String> {
        let age = self.exported_at.filter(|_| self.has(Setting::Gradebook))?.elapsed().ok()?;
        (age > FRESH_FOR).then(|| {
            format!(
                "your export of the gradebook is {} old, and to upload it would undo the marks given \
                 since, so it is not filled in. Export it again, and pass that as --gradebook to \
                 `grade --as-before` or to `term`.",
                count((age.as_secs() / 86_400) as usize, "day")
            )
        })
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
        self.from_course.retain(|setting| !more.has(*setting));
        if more.has(Setting::Gradebook) {
            self.exported_at = more.exported_at;
        }
        self
    }

    /// Reads the gradebook, if one is named. `out` is the results folder.
    pub fn gradebook(&self, out: &Path) -> Result<Option<Gradebook>> {
        match (self.path(Setting::Gradebook), self.text(Setting::Column)) {
            (None, None) if self.has(Setting::Scale) => Err(Fault::new("--scale needs a gradebook")
                .help("it scales the marks to what the column of --gradebook is out of")),
            (None, None) => Ok(None),
            (None, _) | (_, None) => Err(Fault::new("--gradebook and --column go together").help(
                "name your export of the gradebook, and the heading of its column for these marks, which may also be its `column` in course.toml",
            )),
            (Some(path), _) if disk::is_same(path, &out.join("gradebook.csv")) => {
                Err(Fault::new(format!("{} would be written over", path.display()))
                    .help("give your export another name, or keep it outside --out"))
            }
            (Some(path), Some(column)) => Ok(Some(Gradebook::read(path, column)?.scaling(self.has(Setting::Scale)))),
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
        let Options { is_partial, from_course, exported_at, .. } = options.clone();
        let exported_at = exported_at.or_else(|| disk::modified(options.path(Setting::Gradebook)?));
        self.save_as(
            OPTIONS,
            &StoredOptions { folder, values, is_partial, from_course, exported_at },
        )
    }

    /// The last run's options, with each file where it is now.
    pub fn options(&self) -> Result<Option<Options>> {
        let Some(StoredOptions { folder, values, is_partial, from_course, exported_at }) =
            self.load(OPTIONS)?
        else {
            return Ok(None);
        };
        let mut options = Options { is_partial, from_course, ..Options::default() };
        for (setting, value) in values {
            match setting.is_file() {
                true => options.set(setting, self.find(setting, value.as_ref(), folder.as_ref())),
                false => options.set(setting, Some(value)),
            }
        }
        if let Some(path) = options.path(Setting::Gradebook) {
            // A new export may have been saved over the old one.
            let copy = copy_name(Setting::Gradebook);
            let is_same = std::fs::read(path).is_ok_and(|bytes| self.holds(&copy, &bytes));
            let then =
                exported_at.or_else(|| disk::modified(&self.path(&copy))).filter(|_| is_same);
            options.exported_at = then.into_iter().chain(disk::modified(path)).min();
        }
        Ok(Some(options))
    }

    /// The file that an option named, as it was in the last run that had that option.
    pub fn copy_of(&self, setting: Setting) -> Option<PathBuf> {
        Some(self.path(&copy_name(setting))).filter(|copy| copy.exists())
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
        let copy = self.copy_of(setting);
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
