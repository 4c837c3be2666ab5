//! A file that someone names outright. It may have any name, and be in any language.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use super::entry::Entry;
use super::names::{self, Likeness};
use super::{Submission, Work, extras, repair_source, source, tree};
use crate::base::fault::{Context, Fault, Result};
use crate::base::{disk, paths};
use crate::language::{self, document};
use crate::model::{Exercise, File};

const LARGEST: u64 = 256 << 20;

pub fn file(path: &Path, exercise: &Exercise) -> Result<Submission> {
    let shown = path.display();
    let about = fs::metadata(path).context(|| format!("cannot open {shown}"))?;
    if !about.is_file() || about.len() > LARGEST {
        return Err(Fault::new(format!(
            "{shown} is not a regular file of up to {} MB",
            LARGEST >> 20
        )));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut main = File::new(&*name, disk::read(path)?);
    let mut repairs = repair_source(&mut main);
    repairs.extend(if_handed_in(&main, exercise));
    let is_foreign = language::of(&name).is_some_and(|own| !own.owns(&exercise.file));
    let work = match source::wrong_kind(&main) {
        _ if source::is_binary(&main) => Work::Files(vec![main]),
        Some(kind) => Work::Missing(format!("{name} is {kind}, and not source code.")),
        // The exercise's other files belong to its own language.
        None if is_foreign => Work::Files(vec![main]),
        None => {
            let (main_path, around) = surroundings(path, &main, exercise);
            match extras::beside(main, &main_path, &around, exercise, &mut repairs) {
                Ok(files) => Work::Files(files),
                Err(Work::Ambiguous(why)) => return Err(Fault::new(why)),
                Err(work) => work,
            }
        }
    };
    Ok(Submission { work, repairs, misnamed: None, found_at: None })
}

/// Any file can be checked by name, but `grade` looks for the exercise's own. This says so.
fn if_handed_in(main: &File, exercise: &Exercise) -> Option<String> {
    let twin = document::twin_name(&exercise.file);
    let twin = twin.filter(|twin| paths::split(twin).1 == paths::split(&main.path).1);
    let (name, wanted) = (&main.path, paths::name(twin.as_ref().unwrap_or(&exercise.file)));
    let likeness = names::likeness(name, wanted);
    let is_other_kind = paths::split(name).1 != paths::split(wanted).1 || source::is_binary(main);
    let no_marks = |remedy| Some(format!("If handed in, {name} would get no marks: {remedy}."));
    match likeness {
        Some(Likeness::Exact | Likeness::Numbered) => None,
        None if is_other_kind => no_marks(format!("`grade` takes only {wanted}")),
        _ if exercise.exact_name => no_marks(format!("it must be named exactly {wanted}")),
        Some(Likeness::LetterCase | Likeness::ExtraExtension) => {
            names::renaming(name, wanted, likeness)
        }
        Some(Likeness::Reworded) | None => None,
    }
}

/// The files around a named one, and its own path among them. For `pkg/Main.java` they start above
/// `pkg`, where the exercise or the file itself says that it belongs to that folder.
fn surroundings(path: &Path, main: &File, exercise: &Exercise) -> (String, Vec<Entry>) {
    let folder = disk::folder_of(path).canonicalize().unwrap_or_default();
    let package = language::of(&main.path).map(|language| language.package_folder(main));
    let inner = [paths::folder(&exercise.file), package.as_deref().unwrap_or_default()];
    let inner = inner.into_iter().filter(|inner| folder.ends_with(inner)).max_by_key(|i| i.len());
    let climbs = language::uses(main)
        .iter()
        .any(|used| used.starts_with("../") && folder.join(used).is_file());
    let own_folder =
        folder.file_name().filter(|_| climbs).map(|name| format!("{}/", name.display()));
    let inner =
        inner.filter(|inner| !inner.is_empty()).or(own_folder.as_deref()).unwrap_or_default();
    let top = folder.ancestors().nth(inner.matches('/').count()).unwrap_or(&folder);
    // The folder may be someone's whole home, so it is listed only for a reason.
    let is_needed = !exercise.extra_files.is_empty()
        || language::uses(main)
            .iter()
            .any(|used| top.join(used).is_file() || folder.join(used).is_file());
    (format!("{inner}{}", main.path), if is_needed { tree::walk(top) } else { Vec::new() })
}

/// A script and the modules of its own language that it imports from around it, the script first.
/// `None` if there are no such modules.
pub fn with_modules(path: &Path) -> Option<Vec<File>> {
    let name = path.file_name()?.to_str()?;
    let (language, around) = (language::of(name)?, tree::walk(disk::folder_of(path)));
    let mut unread: HashMap<_, _> =
        around.iter().filter(|e| language.owns(&e.path)).map(|e| (e.path.as_str(), e)).collect();
    let mut files = vec![unread.remove(name)?.read(name).ok()?];
    let mut next = 0;
    while let Some(file) = files.get(next) {
        let starts = [paths::folder(&file.path), ""];
        let used =
            language::uses(file).into_iter().flat_map(|name| starts.map(|s| paths::join(s, &name)));
        let entries: Vec<_> = used.filter_map(|path| unread.remove(path.as_str())).collect();
        files.extend(entries.iter().filter_map(|entry| entry.read(&entry.path).ok()));
        next += 1;
    }
    (files.len() > 1).then_some(files)
}
