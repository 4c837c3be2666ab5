//! Runs a build by its language's [`Shortcut`], where there is one and it is likely to pay.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};

use super::Builder;
use crate::base::digest::Digest;
use crate::base::disk;
use crate::base::fault::Result;
use crate::language::{self, Prelude, Shortcut};
use crate::model::{End, File, Isolation, Job, Outcome, Program};

impl Builder<'_> {
    /// `identity` is that of the program that the command starts.
    pub(super) fn run_quickly(&self, build: &Program, identity: &str) -> Result<Outcome> {
        let language = build.files.iter().find_map(|file| language::of(&file.path));
        let is_its_compiler = |language: &&dyn language::Language| {
            cfg!(target_os = "linux")
                && language.tool().is_ok_and(|tool| identity.starts_with(&tool.identity))
        };
        let mut quick = build.clone();
        match language.filter(is_its_compiler).and_then(|language| language.shortcut(build)) {
            // A server starts more slowly than the compiler does, so a lone build goes without.
            Some(Shortcut::Server(server)) => {
                quick.server =
                    self.cache.expects_more.swap(true, Ordering::Relaxed).then_some(server);
                return self.runner.run(&Job::build(&quick));
            }
            Some(Shortcut::Prelude(prelude)) => {
                quick.command.extend_from_slice(&prelude.options);
                if let Some(folder) = self.precompiled(prelude, build, identity) {
                    quick.command.extend(["-include".into(), folder.join(Prelude::HEADER).into()]);
                    quick.readable.push(folder);
                    let outcome = self.runner.run(&Job::build(&quick))?;
                    // Only the plain command may fail a submission, and in its own words.
                    if outcome.end == End::Exit(0) {
                        return Ok(outcome);
                    }
                }
            }
            None => {}
        }
        self.runner.run(&Job::build(build))
    }

    /// The folder that holds the compiled header. Making one costs as much as two builds, so that
    /// is done when it is wanted for the second time, and no other thread waits for it.
    fn precompiled(&self, prelude: Prelude, build: &Program, identity: &str) -> Option<PathBuf> {
        static ATTEMPTED: Mutex<Option<HashSet<PathBuf>>> = Mutex::new(None);
        // At this level jobs run as another user, who cannot get into the cache.
        let cache = self.cache.folder().filter(|_| self.runner.isolation() != Isolation::User)?;
        let words = prelude.command.iter().map(|word| word.as_encoded_bytes());
        let folder =
            cache.join(Digest::default().part(identity).part(&prelude.text).parts(words).finish());
        if folder.join(Prelude::COMPILED).is_file() {
            return Some(folder);
        }
        let is_first_use = std::fs::create_dir(&folder).is_ok();
        let claim = || {
            let mut attempted = ATTEMPTED.lock().unwrap_or_else(PoisonError::into_inner);
            attempted.get_or_insert_default().insert(folder.clone())
        };
        if is_first_use || !claim() {
            return None;
        }
        // No file of the submission is in sight, so none can get into what others will use.
        let files = [File::new(Prelude::HEADER, &*prelude.text)].into();
        let program = Program { command: prelude.command, files, ..build.clone() };
        let made =
            self.runner.run(&Job::build(&program)).ok().filter(|made| made.end == End::Exit(0))?;
        let compiled = made.into_files().into_iter().find(|file| file.path == Prelude::COMPILED)?;
        disk::write(&folder.join(Prelude::HEADER), prelude.text).ok()?;
        disk::write(&folder.join(Prelude::COMPILED), compiled.bytes).ok()?;
        Some(folder)
    }
}
