//! Writes the output folder from records. A run and a merge both end here, so they agree.

use std::collections::BTreeMap;

use super::published::{Published, StudentRow, WrongOutput};
use super::{pages, tables};
use crate::base::fault::{Fault, Result};
use crate::base::text::visible;
use crate::class::lms::{Gradebook, Person};
use crate::class::policy::Mark;
use crate::class::store::{Class, LastRun, Record, ResultStore, Standing, changes, file_name};
use crate::model::StudentView;
use crate::report::human;

pub struct Publisher {
    pub store: ResultStore,
    pub class: Class,
    earlier: Option<LastRun>,
}

impl Publisher {
    pub fn begin(store: ResultStore, earlier: Option<LastRun>, class: Class) -> Result<Self> {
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
        Ok(Self { store, class, earlier })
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
            (feedback_name(person), &self.class.target, StudentView::new(results));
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
            mark: record.mark,
        })
    }

    pub fn finish(
        self,
        mut rows: Vec<StudentRow>,
        gradebook: Option<&Gradebook>,
    ) -> Result<Published> {
        let Self { store, class, earlier } = self;
        rows.sort_by_cached_key(|row| row.person.order());
        let standings: BTreeMap<_, _> =
            rows.iter().map(|row| (row.person.id.clone(), row.standing.clone())).collect();
        let marks: Vec<_> = rows.iter().map(|row| (&row.person, row.mark.total)).collect();
        let outcome = Published {
            moves: earlier.as_ref().map(|earlier| changes::between(&earlier.standings, &standings)),
            gradebook: gradebook.map(|book| book.fill(class.layout, &marks)).transpose()?,
            class,
            rows,
        };
        let grades = tables::grades(&outcome)?;
        if store.path("grades.csv").exists() && !store.holds("grades.csv", &grades) {
            store.archive()?;
            // An upload of the old one would undo this run.
            store.remove("gradebook.csv")?;
        }
        store.write("grades.csv", grades)?;
        if let Some(filled) = &outcome.gradebook {
            store.write("gradebook.csv", &filled.csv)?;
        }
        if let Some(moves) = &outcome.moves {
            store.write("changes.csv", tables::changes(moves)?)?;
        }
        store.write("report.html", pages::report(&outcome, &store)?)?;
        store.finish(&LastRun { class: outcome.class.clone(), standings })?;
        Ok(outcome)
    }
}

fn feedback_name(Person { id, name, .. }: &Person) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut prefix: String = words.take(4).map(|word| format!("{word}_")).collect();
    prefix.truncate(if name == id { 0 } else { prefix.floor_char_boundary(80) });
    format!("feedback/{prefix}{}", file_name(id))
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
