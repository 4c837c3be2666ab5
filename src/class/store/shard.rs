//! The shards of a class, put together again.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::folder::ResultStore;
use super::options::Options;
use super::record::Record;
use super::run::{Class, LastRun, Shard};
use crate::base::fault::{Fault, Result};

/// The finished shards of one class, with none absent.
pub struct Shards(Vec<(ResultStore, LastRun)>);

impl Shards {
    pub fn open(folders: &[PathBuf], out: &Path, waiting: impl Fn(&Path)) -> Result<Self> {
        let mut shards: Vec<(ResultStore, LastRun)> = Vec::new();
        let mut places = HashSet::from([out.canonicalize().ok()]);
        for folder in folders {
            let fault = |what: &str| Fault::new(format!("{} {what}", folder.display()));
            if !ResultStore::is_in(folder) {
                return Err(fault("holds no results").help("name the --out folder of each shard"));
            }
            // Locking one folder twice would wait for ever.
            if !places.insert(folder.canonicalize().ok()) {
                return Err(fault("is named twice").help("name each shard once, and a new --out"));
            }
            let store = ResultStore::open(folder, || waiting(folder))?;
            let Some(run) = store.last_run()?.filter(|_| store.is_finished()) else {
                return Err(fault("is unfinished").help("run that shard's command again"));
            };
            let Class { digest, shard, .. } = &run.class;
            let mut others = shards.iter().map(|(_, other)| &other.class);
            if others.clone().any(|other| other.digest != *digest || other.shard.of != shard.of) {
                return Err(fault(&format!("was not graded as {} was", folders[0].display()))
                    .help("every shard needs the same suite, download, options and N"));
            }
            if others.any(|other| other.shard == *shard) {
                return Err(fault(&format!("is shard {shard} again")).help("name each shard once"));
            }
            shards.push((store, run));
        }
        let of = shards.first().map_or(1, |(_, run)| run.class.shard.of);
        let is_absent = |shard: &Shard| !shards.iter().any(|(_, l)| l.class.shard == *shard);
        match (1..=of).map(|number| Shard { number, of }).find(is_absent) {
            Some(shard) => Err(Fault::new(format!("shard {shard} is not among these"))
                .help("name the --out folder of every shard")),
            None => Ok(Self(shards)),
        }
    }

    pub fn class(&self) -> Class {
        let mut reference_failures = Vec::new();
        for Class { shard, reference_failures: own, .. } in self.0.iter().map(|(_, run)| &run.class)
        {
            reference_failures
                .extend(own.iter().map(|failure| format!("shard {shard}, {failure}")));
        }
        Class { shard: Shard::WHOLE, reference_failures, ..self.0[0].1.class.clone() }
    }

    /// The options that every shard was graded with.
    pub fn options(&self) -> Result<Options> {
        Ok(self.0[0].0.options()?.unwrap_or_else(Options::partial))
    }

    /// Each shard's folder, and its last run.
    pub fn runs(&self) -> &[(ResultStore, LastRun)] {
        &self.0
    }

    pub fn records(&self) -> impl Iterator<Item = Result<Record>> {
        self.0.iter().flat_map(|(store, run)| {
            run.summaries.keys().map(|id| {
                store.record(id)?.ok_or_else(|| {
                    Fault::new(format!("shard {} has lost the results of {id}", run.class.shard))
                        .help("run that shard's command again")
                })
            })
        })
    }
}
