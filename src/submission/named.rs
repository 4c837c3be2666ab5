//! A file that someone names outright. It may have any name, and be in any language.

use std::fs;
use std::path::Path;

use super::{Submission, Tree, Work, names, repair_source, source};
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};
use crate::language;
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
    let likeness = names::likeness(&name, &exercise.file);
    if likeness == Some(names::Likeness::ExtraExtension)
        || likeness == Some(names::Likeness::LetterCase)
    {
        repairs.extend(names::renaming(&name, &exercise.file, likeness));
    }
    let work = match source::wrong_kind(&main).filter(|_| !source::is_binary(&main)) {
        Some(kind) => Work::Missing(format!("{name} is {kind}, and not source code.")),
        None => Work::Files([main].into_iter().chain(neighbours(path, &name, exercise)?).collect()),
    };
    Ok(Submission { work, repairs, misnamed: None })
}

/// The exercise's `extra_files`, from the folder of the named file. A file in another language is
/// on its own.
fn neighbours(path: &Path, name: &str, exercise: &Exercise) -> Result<Vec<File>> {
    let is_foreign = language::of(name).is_some_and(|own| !own.owns(&exercise.file));
    if exercise.extra_files.is_empty() || is_foreign {
        return Ok(Vec::new());
    }
    let found = Tree::open(disk::folder_of(path))?.find_at(name, exercise);
    match found.map(|submission| submission.work) {
        Some(Work::Files(files)) => Ok(files.into_iter().skip(1).collect()),
        Some(Work::Ambiguous(why)) => Err(Fault::new(why)),
        _ => Ok(Vec::new()),
    }
}
