//! Writes the output folder from records. A run and a merge both end here, so they agree.

use std::collections::BTreeMap;

use super::changes::{self, Move, Standing};
use super::gradebook::{Filled, Gradebook};
use super::intake::Person;
use super::mark::Mark;
use super::record::Record;
use super::store::{Ledger, Store, file_name};
use super::{Class, pages, tables};
use crate::base::fault::{Fault, Result};
use crate::base::text::visible;
use crate::model::{CaseResult, StudentView, Verdict};
use crate::report::human;

pub struct Publisher {
    pub store: Store,
    pub class: Class,
    earlier: Option<Ledger>,
}

/// What is kept in memory of each student, once their record is on disk.
pub struct Row {
    pub person: Person,
    pub mark: Mark,
    pub repairs: Vec<String>,
    /// One for each case of the class.
    pub verdicts: Vec<Verdict>,
    pub wrong_outputs: Vec<WrongOutput>,
    /// HTML, with nothing hidden.
    pub evidence: String,
    standing: Standing,
}

pub struct WrongOutput {
    pub case: usize,
    pub digest: String,
    pub cause: String,
    pub message: String,
}

pub struct Outcome {
    pub class: Class,
    pub rows: Vec<Row>,
    /// `None` on a first run.
    pub moves: Option<Vec<Move>>,
    pub gradebook: Option<Filled>,
}

impl Publisher {
    pub fn begin(store: Store, earlier: Option<Ledger>, class: Class) -> Result<Self> {
        if let Some(Ledger { class: other, .. }) = &earlier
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

    pub fn add(&self, record: Record) -> Result<Row> {
        self.store.save(&record)?;
        let Record { person, mark, results, .. } = &record;
        let (name, target, redacted) =
            (feedback_name(person), &self.class.target, StudentView::new(results));
        self.store.write(&format!("{name}.txt"), feedback(target, person, mark, &redacted))?;
        self.store.write(&format!("{name}.html"), pages::feedback(target, &record, &redacted)?)?;
        let cases = || results.exercises.iter().flat_map(|exercise| &exercise.cases);
        Ok(Row {
            repairs: results.exercises.iter().flat_map(|e| e.notes.iter().cloned()).collect(),
            verdicts: cases().map(|case| case.judgement.verdict).collect(),
            wrong_outputs: cases().enumerate().filter_map(WrongOutput::of).collect(),
            evidence: pages::evidence(&record)?,
            standing: Standing::of(&record, self.earlier(&person.id)),
            person: record.person,
            mark: record.mark,
        })
    }

    pub fn finish(self, mut rows: Vec<Row>, gradebook: Option<&Gradebook>) -> Result<Outcome> {
        let Self { store, class, earlier } = self;
        rows.sort_by_cached_key(|row| row.person.order());
        let standings: BTreeMap<_, _> =
            rows.iter().map(|row| (row.person.id.clone(), row.standing.clone())).collect();
        let marks: Vec<_> = rows.iter().map(|row| (&row.person, row.mark.total)).collect();
        let outcome = Outcome {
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
        store.finish(&Ledger { class: outcome.class.clone(), standings })?;
        Ok(outcome)
    }
}

impl Row {
    pub fn needs_a_look(&self) -> bool {
        !self.mark.is_overridden && !self.mark.flags.is_empty()
    }
}

impl WrongOutput {
    fn of((case, result): (usize, &CaseResult)) -> Option<Self> {
        let judgement = &result.judgement;
        let digest = &judgement.evidence.output_digest;
        (judgement.verdict.is_failure() && !digest.is_empty()).then(|| Self {
            case,
            digest: digest.clone(),
            cause: judgement.cause().into(),
            message: judgement.message.clone(),
        })
    }
}

impl Outcome {
    /// How many students are still to be graded.
    pub fn pending(&self) -> usize {
        self.rows.iter().filter(|row| row.mark.is_pending()).count()
    }

    /// Everyone and everything that could not be paired off, under a heading for each kind.
    pub fn lists(&self) -> Vec<(&str, &[String])> {
        let mut lists = vec![
            ("In the download, but no student's work", &self.class.strays[..]),
            ("Given a time, but not in the download", &self.class.strangers),
        ];
        if let Some(filled) = &self.gradebook {
            lists.extend([
                ("In the download, but not in the gradebook", &filled.unlisted[..]),
                ("In the gradebook, but not in the download", &filled.absent),
                ("Matched to the gradebook by name alone", &filled.matched_by_name),
                ("Excused in the gradebook, and left so", &filled.excused),
            ]);
        }
        lists.retain(|(_, names)| !names.is_empty());
        lists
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
