//! What `grade` takes from the last run into the same folder, and what it says of an option that
//! was given then and is left out now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::output::remark;
use crate::base::fault::{Fault, Result};
use crate::base::text::count;
use crate::class::output::StudentRow;
use crate::class::store::{LastRun, Options, ResultStore, Setting};

type Totals = BTreeMap<String, Option<f64>>;

pub struct EarlierRun {
    store: ResultStore,
    options: Option<Options>,
    /// The ledger, if there is one with no options beside it, as the first release left it.
    bare: Option<LastRun>,
}

impl EarlierRun {
    pub fn recall(out: &Path) -> Result<Self> {
        let store = ResultStore::peek(out);
        let options = store.options()?;
        let bare = if options.is_none() { store.ledger()? } else { None };
        Ok(Self { store, options, bare })
    }

    /// Adds the adjustments, which every run keeps, and with `--as-before` all the other options.
    pub fn complete(&self, mut given: Options, as_before: bool) -> Result<Options> {
        let mut taken = match &self.options {
            Some(earlier) => earlier.without(&given),
            None if as_before => {
                let folder = self.store.path("");
                return Err(Fault::new(format!(
                    "{} holds no options of an earlier run",
                    folder.display()
                ))
                .help("give them once without --as-before, and they are kept from then on"));
            }
            None => Options::default(),
        };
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
            let old = self.bare.as_ref().and_then(|last| last.class.adjustments.as_deref());
            given.set(Setting::Adjustments, self.store.usual_adjustments(old));
        }
        Ok(given)
    }

    /// These options, with those put back that the last run had.
    pub fn restore(&self, options: &Options) -> Options {
        options.clone().with(&self.left_out(options))
    }

    /// `compare` gives everyone's total with this run's options, and with the others put back.
    pub fn warn(
        &self,
        options: &Options,
        rows: &[StudentRow],
        compare: impl FnOnce() -> Result<[Totals; 2]>,
    ) {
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
        // The first release kept no options, but its marks show the effects of some.
        let Some(last) = &self.bare else { return };
        let rules = [
            (Setting::Penalty, Setting::LateUntil, "late penalty"),
            (Setting::KeepHigher, Setting::KeepHigher, "earlier mark"),
        ];
        for (setting, other, effect) in rules {
            let had = |row: &&StudentRow| {
                let old = last.standings.get(&row.person.id);
                old.is_some_and(|old| {
                    old.effects.contains_key(effect) && old.total != row.mark.total
                })
            };
            let moved = rows.iter().filter(had).count();
            if moved > 0 && !options.has(setting) && !options.has(other) {
                let (flag, effect) = (setting.name(), moves(moved));
                remark(format_args!(
                    "warning: the last run had --{flag}, and this one does not.{effect}\n"
                ));
            }
        }
    }

    fn left_out(&self, options: &Options) -> Options {
        self.options.as_ref().map(|earlier| earlier.without(options)).unwrap_or_default()
    }
}

fn moves(marks: usize) -> String {
    if marks == 0 {
        " That moves no mark.".into()
    } else {
        format!(" That moves {}.", count(marks, "mark"))
    }
}
