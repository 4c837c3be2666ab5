//! One part of a class, for one machine of several; and the parts put together again.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Class;
use super::record::Record;
use super::store::{Ledger, Store};
use crate::base::digest::Digest;
use crate::base::fault::{Fault, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    number: u32,
    of: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// It depends on the id alone, so a student stays with their stored results as a class grows.
    pub fn holds(self, id: &str) -> bool {
        let hash = Digest::default().part(id).finish();
        u32::from_str_radix(&hash[..8], 16).unwrap_or_default() % self.of == self.number - 1
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(number, of): (&str, &str)| Some((number.parse().ok()?, of.parse().ok()?));
        match text.split_once('/').and_then(parse) {
            Some((number, of)) if (1..=of).contains(&number) => Ok(Self { number, of }),
            _ => Err("write it like 2/8; the first shard is 1"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

/// The finished shards of one class, with none absent.
pub struct Shards(Vec<(Store, Ledger)>);

impl Shards {
    pub fn open(folders: &[PathBuf], out: &Path, waiting: impl Fn(&Path)) -> Result<Self> {
        let mut shards: Vec<(Store, Ledger)> = Vec::new();
        let mut places = HashSet::from([out.canonicalize().ok()]);
        for folder in folders {
            let fault = |what: &str| Fault::new(format!("{} {what}", folder.display()));
            if !Store::is_in(folder) {
                return Err(fault("holds no results").help("name the --out folder of each shard"));
            }
            // Locking one folder twice would wait for ever.
            if !places.insert(folder.canonicalize().ok()) {
                return Err(fault("is named twice").help("name each shard once, and a new --out"));
            }
            let store = Store::open(folder, || waiting(folder))?;
            let Some(ledger) = store.ledger()?.filter(|_| store.is_finished()) else {
                return Err(fault("is unfinished").help("run that shard's command again"));
            };
            let Class { digest, shard, .. } = &ledger.class;
            let mut others = shards.iter().map(|(_, other)| &other.class);
            if others.clone().any(|other| other.digest != *digest || other.shard.of != shard.of) {
                return Err(fault(&format!("was not graded as {} was", folders[0].display()))
                    .help("every shard needs the same suite, download, options and N"));
            }
            if others.any(|other| other.shard == *shard) {
                return Err(fault(&format!("is shard {shard} again")).help("name each shard once"));
            }
            shards.push((store, ledger));
        }
        let of = shards.first().map_or(1, |(_, ledger)| ledger.class.shard.of);
        let is_absent = |shard: &Shard| !shards.iter().any(|(_, l)| l.class.shard == *shard);
        match (1..=of).map(|number| Shard { number, of }).find(is_absent) {
            Some(shard) => Err(Fault::new(format!("shard {shard} is not among these"))
                .help("name the --out folder of every shard")),
            None => Ok(Self(shards)),
        }
    }

    pub fn class(&self) -> Class {
        Class { shard: Shard::WHOLE, ..self.0[0].1.class.clone() }
    }

    pub fn records(&self) -> impl Iterator<Item = Result<Record>> {
        self.0.iter().flat_map(|(store, ledger)| {
            ledger.standings.keys().map(|id| {
                store.record(id)?.ok_or_else(|| {
                    Fault::new(format!("shard {} has lost the results of {id}", ledger.class.shard))
                        .help("run that shard's command again")
                })
            })
        })
    }
}
