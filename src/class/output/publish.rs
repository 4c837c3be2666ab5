//! Writes the output folder from records. A run and a merge both end here, so they agree.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::time::SystemTime;

use super::dossier::PackedDossier;
use super::mistakes::Failures;
use super::published::{Published, StudentRow};
use super::{copies, pages, tables, upload};
use crate::base::fault::{Fault, Result};
use crate::base::text::visible;
use crate::class::journal::{Author, Journal};
use crate::class::lms::{Filled, Gradebook, Person, StudentMark};
use crate::class::policy::{Assessment, Mark};
use crate::class::rubric::Markbook;
use crate::class::store::{
    CaseInfo, Class, LastRun, MarkSummary, Move, Options, Record, ResultStore, Setting, changes,
};
use crate::model::{StudentView, Verdict};
use crate::report::human;

pub struct Publisher {
    pub store: ResultStore,
    pub class: Class,
    pub journal: Journal,
    /// How many marks were changed by other markers' work.
    pub taken_in: usize,
    /// When `rubric.csv` was written, if it had to be.
    pub sheet_time: Option<SystemTime>,
    notes: Vec<String>,
    /// Whether to write `sources/`.
    pub copies_sources: bool,
    class_size: usize,
    earlier: Option<LastRun>,
    gradebook: Option<Gradebook>,
}

impl Publisher {
    /// `people` are everyone in the download. `others` are folders whose hand marks to take in.
    pub fn begin(
        store: ResultStore,
        earlier: Option<LastRun>,
        class: Class,
        gradebook: Option<Gradebook>,
        people: &[&Person],
        others: &[PathBuf],
    ) -> Result<Self> {
        if let Some(LastRun { class: other, .. }) = &earlier
            && (&other.target, other.shard) != (&class.target, class.shard)
        {
            let folder = store.path("");
            return Err(Fault::new(format!(
                "{} holds the marks of {}",
                folder.display(),
                other.name()
            ))
            .help(format!("give {} an --out of its own", class.name())));
        }
        let (last_run, marker) = (earlier.as_ref(), &Author::login());
        let synced =
            Markbook { store: &store, class: &class, people, last_run, marker }.sync(others)?;
        store.begin()?;
        Ok(Self {
            store,
            class,
            journal: synced.journal,
            taken_in: synced.taken_in,
            sheet_time: synced.written,
            notes: synced.notes,
            copies_sources: true,
            class_size: people.len(),
            earlier,
            gradebook,
        })
    }

    /// Takes up the last finished run, with its gradebook. It needs no suite and no download.
    /// `marker` is whoever saves `rubric.csv`, and `others` are other markers' files to take in.
    pub fn resume(store: ResultStore, marker: &str, others: &[PathBuf]) -> Result<Self> {
        let folder = store.path("");
        let Some(last) = store.last_run()?.filter(|_| store.is_finished()) else {
            return Err(Fault::new(format!("{} holds no finished run", folder.display()))
                .help("run `fairmark grade` with it as --out"));
        };
        let (class, people, last_run) = (&last.class, &last.people(), Some(&last));
        let synced = Markbook { store: &store, class, people, last_run, marker }.sync(others)?;
        let options = store.options()?.unwrap_or_default();
        let stale = options.stale_export();
        let gradebook = if stale.is_some() { None } else { options.gradebook(&folder)? };
        Ok(Self {
            store,
            journal: synced.journal,
            taken_in: synced.taken_in,
            sheet_time: synced.written,
            notes: synced.notes.into_iter().chain(stale).collect(),
            copies_sources: false,
            class_size: last.summaries.len(),
            class: last.class.clone(),
            earlier: Some(last),
            gradebook,
        })
    }

    /// The students of the last finished run.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.earlier.iter().flat_map(|last| last.summaries.keys())
    }

    pub fn record(&self, id: &str) -> Result<Record> {
        self.store.record(id)?.ok_or_else(|| {
            Fault::new(format!("the results of {id} are lost")).help("run `fairmark grade` again")
        })
    }

    pub fn earlier(&self, id: &str) -> Option<&MarkSummary> {
        self.earlier.as_ref()?.summary(id)
    }

    pub fn work_out(&self, record: &mut Record) {
        record.work_out(self.journal.marks_of(&record.person.id, &record.digests()));
    }

    pub fn add(&self, mut record: Record) -> Result<StudentRow> {
        self.work_out(&mut record);
        self.store.save(&record)?;
        let Record { person, mark, results, .. } = &record;
        let (name, target, redacted) =
            (upload::feedback_name(person), &self.class.target, StudentView::new(results));
        self.store.write(&format!("{name}.txt"), feedback(target, person, mark, &redacted))?;
        self.store.write(&format!("{name}.html"), pages::feedback(target, &record, &redacted)?)?;
        // After `--student`, the others' results may be of cases that have since come or gone.
        let verdicts = results.exercises.iter().flat_map(|exercise| {
            exercise.cases.iter().map(|case| ((&exercise.id, &case.name), case.judgement.verdict))
        });
        let verdicts: HashMap<_, _> = verdicts.collect();
        let verdict = |case: &CaseInfo| verdicts.get(&(&case.exercise, &case.name)).copied();
        let mut repairs: Vec<_> = results.exercises.iter().flat_map(|e| e.notes.clone()).collect();
        if self.copies_sources {
            repairs.extend(copies::write(&self.store, &record, self.earlier(&person.id)));
        }
        let own_work = record.sources.iter().map(|it| it.digest.clone().filter(|_| !it.is_blank));
        Ok(StudentRow {
            repairs,
            verdicts: self
                .class
                .cases
                .iter()
                .map(|it| verdict(it).unwrap_or(Verdict::Skipped))
                .collect(),
            failures: Failures::all(&record),
            own_work: own_work.collect(),
            dossier: PackedDossier::of(&record, self.class_size),
            summary: MarkSummary::of(&record, self.earlier(&person.id)),
            extension: record.circumstances.timing.extension,
            person: record.person,
            reply_to: record.reply_to,
            team: record.team,
            mark: record.mark,
        })
    }

    /// Ends a run: says who moved, keeps the earlier marks in `history`, and remembers the options.
    pub fn finish(mut self, mut rows: Vec<StudentRow>, options: &Options) -> Result<Published> {
        self.catch_up(&mut rows)?;
        let store = &self.store;
        let kept_higher = store.options()?.is_some_and(|last| last.has(Setting::KeepHigher));
        if kept_higher && !options.has(Setting::KeepHigher) {
            for row in &mut rows {
                row.summary.released =
                    self.earlier(&row.person.id).map_or(Vec::new(), |old| old.held.clone());
            }
        }
        let moves = self.earlier.as_ref().map(|LastRun { class, summaries: before, .. }| {
            changes::between(before, &summaries(&rows), &[class.worth(), self.class.worth()])
        });
        let outcome = self.gather(rows, moves);
        if store.path("grades.csv").exists()
            && !store.holds("grades.csv", &tables::grades(&outcome)?)
        {
            store.archive()?;
        }
        if let Some(moves) = &outcome.moves {
            store.write("changes.csv", tables::changes(moves)?)?;
        }
        if let Some(earlier) = self.earlier.as_ref().filter(|_| self.copies_sources) {
            copies::remove_departed(store, earlier, &outcome.rows);
        }
        store.remember(options)?;
        self.write(&outcome)?;
        store.finish()?;
        Ok(outcome)
    }

    /// Writes the marks again between runs. The history and the last run's moves stay as they are.
    pub fn refresh(&self, mut rows: Vec<StudentRow>) -> Result<Published> {
        for row in &mut rows {
            row.summary.released =
                self.earlier(&row.person.id).map_or(Vec::new(), |old| old.released.clone());
        }
        let outcome = self.gather(rows, self.earlier.as_ref().and_then(|last| last.moves.clone()));
        self.write(&outcome)?;
        Ok(outcome)
    }

    /// Takes in the marks that staff gave while this run went on.
    fn catch_up(&mut self, rows: &mut [StudentRow]) -> Result<()> {
        let people: Vec<_> = rows.iter().map(|row| &row.person).collect();
        let (store, class, last_run) = (&self.store, &self.class, self.earlier.as_ref());
        let marker = &Author::login();
        let synced = Markbook { store, class, people: &people, last_run, marker }.sync(&[])?;
        for note in synced.notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        let old = std::mem::replace(&mut self.journal, synced.journal);
        for row in rows {
            let (id, files) = (&row.person.id, &row.summary.files);
            if old.marks_of(id, files) != self.journal.marks_of(id, files) {
                *row = self.add(self.record(id)?)?;
            }
        }
        Ok(())
    }

    fn gather(&self, mut rows: Vec<StudentRow>, moves: Option<Vec<Move>>) -> Published {
        rows.sort_by_cached_key(|row| row.person.order());
        let gradebook = self.gradebook.as_ref().map(|gradebook| {
            let marks = rows.iter().map(|StudentRow { person, mark, .. }| StudentMark {
                person,
                total: mark.total,
                comment: upload::comment(mark),
            });
            match only_zeros(&rows) {
                Some(fault) => Filled::refused(fault),
                None => {
                    gradebook.fill(self.class.layout, &marks.collect::<Vec<_>>(), self.class.max)
                }
            }
        });
        let (assignments, notes) = (self.journal.assignments(), self.notes.clone());
        Published { class: self.class.clone(), rows, moves, gradebook, assignments, notes }
    }

    fn write(&self, outcome: &Published) -> Result<()> {
        let (store, grades) = (&self.store, tables::grades(outcome)?);
        match &outcome.gradebook {
            Some(Filled { csv: Some(csv), .. }) => store.write("gradebook.csv", csv)?,
            Some(_) => store.remove("gradebook.csv")?,
            // An upload of the old one would undo this run.
            None if !store.holds("grades.csv", &grades) => store.remove("gradebook.csv")?,
            None => {}
        }
        store.write("grades.csv", grades)?;
        store.write("feedback.zip", upload::feedback_zip(outcome, store)?)?;
        store.write("report.html", pages::report(outcome)?)?;
        let (class, moves) = (outcome.class.clone(), outcome.moves.clone());
        let summaries = summaries(&outcome.rows);
        let known = self.earlier.iter().flat_map(|last| last.absent.iter().chain(&last.summaries));
        let absent = known.filter(|(id, _)| !summaries.contains_key(*id));
        let absent = absent.map(|(id, summary)| (id.clone(), summary.clone())).collect();
        store.save_last_run(&LastRun { class, summaries, absent, moves })
    }
}

/// Where each week's file has the same name, this is the only sign of the wrong download.
fn only_zeros(rows: &[StudentRow]) -> Option<Fault> {
    const FEWEST: usize = 5;
    let marked = || rows.iter().filter(|row| row.mark.total.is_some());
    let is_zero = |row: &StudentRow| row.mark.raw == Some(0.0) && row.mark.total == Some(0.0);
    (marked().count() >= FEWEST && marked().all(is_zero)).then(|| {
        Fault::new("nobody in the download earned a point, so no gradebook was written").help(
            "check that it is this assignment's download; report.html shows how the work fails",
        )
    })
}

fn summaries(rows: &[StudentRow]) -> BTreeMap<String, MarkSummary> {
    rows.iter().map(|row| (row.person.id.clone(), row.summary.clone())).collect()
}

fn feedback(target: &str, person: &Person, mark: &Mark, redacted: &StudentView) -> String {
    let account =
        mark.account().into_iter().map(|(label, amount)| format!("  {label:14}{amount:>7}"));
    let heading = [format!("Feedback on {target} for {}", person.label()), mark.headline()];
    let lines = heading.into_iter().chain(account).chain(mark.notes.iter().cloned());
    let unseen = "The mark also covers hidden cases, which are not shown below.".to_owned();
    let lines = lines.chain((redacted.tally().hidden > 0.0).then_some(unseen));
    let lines = lines.chain(mark.by_hand.iter().flat_map(Assessment::lines));
    let summary: String = lines.map(|line| visible(line) + "\n").collect();
    format!("{summary}\n{}", human::feedback(redacted))
}
