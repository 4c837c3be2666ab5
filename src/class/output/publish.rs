//! Writes the output folder from records. A run and a merge both end here, so they agree.

use std::collections::BTreeMap;

use super::published::{Published, StudentRow, WrongOutput};
use super::{pages, tables, upload};
use crate::base::fault::{Fault, Result};
use crate::base::text::visible;
use crate::class::lms::{Gradebook, Person, StudentMark};
use crate::class::policy::Mark;
use crate::class::store::{
    Class, LastRun, Move, Options, Record, ResultStore, Setting, Standing, changes,
};
use crate::model::StudentView;
use crate::report::human;

pub struct Publisher {
    pub store: ResultStore,
    pub class: Class,
    earlier: Option<LastRun>,
    gradebook: Option<Gradebook>,
}

impl Publisher {
    pub fn begin(
        store: ResultStore,
        earlier: Option<LastRun>,
        class: Class,
        gradebook: Option<Gradebook>,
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
        store.begin()?;
        Ok(Self { store, class, earlier, gradebook })
    }

    /// Takes up the last finished run, with its gradebook. It needs no suite and no download.
    pub fn resume(store: ResultStore) -> Result<Self> {
        let folder = store.path("");
        let Some(last) = store.ledger()?.filter(|_| store.is_finished()) else {
            return Err(Fault::new(format!("{} holds no finished run", folder.display()))
                .help("run `fairmark grade` with it as --out"));
        };
        let gradebook = store.options()?.unwrap_or_default().gradebook(&folder)?;
        Ok(Self { store, class: last.class.clone(), earlier: Some(last), gradebook })
    }

    /// The records of the students of the last finished run.
    pub fn records(&self) -> impl Iterator<Item = Result<Record>> {
        self.earlier.iter().flat_map(|last| last.standings.keys()).map(|id| {
            self.store.record(id)?.ok_or_else(|| {
                Fault::new(format!("the results of {id} are lost"))
                    .help("run `fairmark grade` again")
            })
        })
    }

    pub fn earlier(&self, id: &str) -> Option<&Standing> {
        self.earlier.as_ref()?.standings.get(id)
    }

    pub fn add(&self, mut record: Record) -> Result<StudentRow> {
        if let Some(grounds) = &record.grounds {
            record.mark = grounds.mark(&record.results.exercises);
        }
        self.store.save(&record)?;
        let Record { person, mark, results, .. } = &record;
        let (name, target, redacted) =
            (upload::feedback_name(person), &self.class.target, StudentView::new(results));
        self.store.write(&format!("{name}.txt"), feedback(target, person, mark, &redacted))?;
        self.store.write(&format!("{name}.html"), pages::feedback(target, &record, &redacted)?)?;
        let cases = || results.exercises.iter().flat_map(|exercise| &exercise.cases);
        Ok(StudentRow {
            repairs: results.exercises.iter().flat_map(|e| e.notes.iter().cloned()).collect(),
            verdicts: cases().map(|case| case.judgement.verdict).collect(),
            wrong_outputs: cases().enumerate().filter_map(WrongOutput::of).collect(),
            evidence: pages::evidence(&record)?,
            standing: Standing::of(&record, self.earlier(&person.id)),
            person: record.person,
            reply_to: record.reply_to,
            mark: record.mark,
        })
    }

    /// Ends a run: says who moved, keeps the earlier marks in `history`, and remembers the options.
    pub fn finish(self, mut rows: Vec<StudentRow>, options: Option<&Options>) -> Result<Published> {
        let store = &self.store;
        let keeps_higher =
            |options: Option<&Options>| options.is_some_and(|it| it.has(Setting::KeepHigher));
        if keeps_higher(store.options()?.as_ref()) && !keeps_higher(options) {
            for row in &mut rows {
                row.standing.let_go = self.earlier(&row.person.id).and_then(|old| old.earned);
            }
        }
        let moves = self.earlier.as_ref().map(|LastRun { class, standings: before, .. }| {
            changes::between(before, &standings(&rows), &[class.worth(), self.class.worth()])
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
        options.map(|options| store.remember(options)).transpose()?;
        self.write(&outcome)?;
        store.finish()?;
        Ok(outcome)
    }

    /// Writes the marks again between runs. The history and the last run's moves stay as they are.
    pub fn refresh(&self, mut rows: Vec<StudentRow>) -> Result<Published> {
        for row in &mut rows {
            row.standing.let_go = self.earlier(&row.person.id).and_then(|old| old.let_go);
        }
        let outcome = self.gather(rows, self.earlier.as_ref().and_then(|last| last.moves.clone()));
        self.write(&outcome)?;
        Ok(outcome)
    }

    fn gather(&self, mut rows: Vec<StudentRow>, moves: Option<Vec<Move>>) -> Published {
        rows.sort_by_cached_key(|row| row.person.order());
        let gradebook = self.gradebook.as_ref().map(|gradebook| {
            let marks = rows.iter().map(|StudentRow { person, mark, .. }| StudentMark {
                person,
                total: mark.total,
                comment: upload::comment(mark),
            });
            gradebook.fill(self.class.layout, &Vec::from_iter(marks))
        });
        Published { class: self.class.clone(), rows, moves, gradebook }
    }

    fn write(&self, outcome: &Published) -> Result<()> {
        let (store, grades) = (&self.store, tables::grades(outcome)?);
        match &outcome.gradebook {
            Some(filled) => store.write("gradebook.csv", &filled.csv)?,
            // An upload of the old one would undo this run.
            None if !store.holds("grades.csv", &grades) => store.remove("gradebook.csv")?,
            None => {}
        }
        store.write("grades.csv", grades)?;
        store.write("feedback.zip", upload::feedback_zip(outcome, store)?)?;
        store.write("report.html", pages::report(outcome, store)?)?;
        let (class, moves) = (outcome.class.clone(), outcome.moves.clone());
        store.save_ledger(&LastRun { class, standings: standings(&outcome.rows), moves })
    }
}

fn standings(rows: &[StudentRow]) -> BTreeMap<String, Standing> {
    rows.iter().map(|row| (row.person.id.clone(), row.standing.clone())).collect()
}

fn feedback(target: &str, person: &Person, mark: &Mark, redacted: &StudentView) -> String {
    let account =
        mark.account().into_iter().map(|(label, amount)| format!("  {label:14}{amount:>7}"));
    let heading = [format!("Feedback on {target} for {}", person.label()), mark.headline()];
    let lines = heading.into_iter().chain(account).chain(mark.notes.iter().cloned());
    let unseen = "The mark also covers hidden cases, which are not shown below.".to_owned();
    let lines = lines.chain((redacted.tally().hidden > 0.0).then_some(unseen));
    let summary: String = lines.map(|line| visible(line) + "\n").collect();
    format!("{summary}\n{}", human::feedback(redacted))
}
