//! What `grade` takes from the last run into the same folder, and what it says of an option that
//! was given then and is left out now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::output::remark;
use crate::base::fault::{Fault, Result};
use crate::base::text::count;
use crate::class::store::{Options, ResultStore, Setting};

type Totals = BTreeMap<String, Option<f64>>;

pub struct EarlierRun {
    store: ResultStore,
    options: Option<Options>,
}

impl EarlierRun {
    pub fn recall(out: &Path) -> Result<Self> {
        let store = ResultStore::peek(out)?;
        Ok(Self { options: store.options()?.as_ref().map(Options::typed), store })
    }

    /// Adds the adjustments, which every run keeps, and with `--as-before` all the other options.
    pub fn complete(&self, mut given: Options, as_before: bool) -> Result<Options> {
        if as_before && self.options.as_ref().is_none_or(|earlier| earlier.is_partial) {
            let folder = self.store.path("");
            return Err(Fault::new(format!(
                "{} holds no options of an earlier run",
                folder.display()
            ))
            .help("give them once without --as-before, and they are kept from then on"));
        }
        let mut taken = self.left_out(&given);
        if !as_before {
            taken = taken.only(|setting| setting == Setting::Adjustments);
        } else if !taken.is_empty() {
            remark(format_args!("As before: {}", taken.command_line()));
        }
        for (setting, _) in taken.files().filter(|(_, path)| self.store.is_copy(path)) {
            let flag = setting.name();
            remark(format_args!(
                "note: the file for --{flag} is gone, so the last run's copy is used"
            ));
        }
        given = given.with(&taken);
        if !given.has(Setting::Adjustments) {
            let usual = Some(self.store.path("adjustments.csv")).filter(|path| path.exists());
            given.set(Setting::Adjustments, usual);
        }
        Ok(given)
    }

    /// These options, with those put back that the last run had.
    pub fn restore(&self, options: &Options) -> Options {
        options.clone().with(&self.left_out(options))
    }

    /// `compare` gives everyone's total with this run's options, and with the others put back.
    pub fn warn(&self, options: &Options, compare: impl FnOnce() -> Result<[Totals; 2]>) {
        let gone = self.left_out(options);
        if !gone.is_empty() {
            let effect = compare().map_or(String::new(), |[now, before]| {
                let ids: BTreeSet<_> = now.keys().chain(before.keys()).collect();
                moves(ids.into_iter().filter(|id| now.get(*id) != before.get(*id)).count())
            });
            let gone = gone.command_line();
            remark(format_args!(
                "warning: the last run had {gone}, and this one does not.{effect}\n\
                 To undo this, run again with {gone}. Next time, --as-before keeps the options.\n"
            ));
        }
    }

    fn left_out(&self, options: &Options) -> Options {
        self.options.as_ref().map(|earlier| earlier.without(&options.typed())).unwrap_or_default()
    }
}

fn moves(marks: usize) -> String {
    if marks == 0 {
        " That moves no mark.".into()
    } else {
        format!(" That moves {}.", count(marks, "mark"))
    }
}
