//! A submission that cannot be built by itself, as tests cannot without what they test.

use super::subject::Calls;
use super::{Builder, Subject, is_reserved, name_to_build_under, overlay};
use crate::language;
use crate::model::{Exercise, File, Program};

impl Builder<'_> {
    /// Its files have the names that a build would give them. There must be at least one.
    pub fn unbuilt(&self, exercise: &Exercise, mut sources: Vec<File>) -> Subject {
        let name = name_to_build_under(&sources[0], exercise);
        let own_name =
            (name != sources[0].path).then(|| std::mem::replace(&mut sources[0].path, name));
        sources.retain(|file| !is_reserved(&file.path, &[]));
        let files = overlay(sources.clone(), exercise.support.clone());
        let language = language::of_files(&files, &exercise.flags);
        let calls = Calls {
            flags: exercise.flags.clone(),
            wanted_name: exercise.file.clone(),
            ..Calls::default()
        };
        let program = Program { files: files.into(), ..Program::default() };
        Subject { program, sources, language, own_name, calls, ..Subject::default() }
    }
}
