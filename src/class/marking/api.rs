//! What the marking page can ask for and change. Nothing is kept between requests, so each answer
//! is true of the folder as it is, whatever a regrade or a spreadsheet has just done.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::base::digest::Digest;
use crate::base::fault::{Fault, Result};
use crate::class::output::dossier::{case_list, dossier};
use crate::class::policy::{HandMark, HandMarks};
use crate::class::rubric::{FILE_NAME, Markbook, Revision};
use crate::class::store::{Class, LastRun, MarkSummary, ResultStore};

/// How many different comments the page is offered to use again.
const MOST_REUSED: usize = 1000;

pub struct MarkingApi {
    pub folder: PathBuf,
    store: ResultStore,
}

impl MarkingApi {
    /// A mistake in `rubric.csv` shows here, before any page opens.
    pub fn open(folder: &Path) -> Result<Self> {
        let api = Self { folder: folder.into(), store: ResultStore::peek(folder)? };
        api.read().map(|_| api)
    }

    pub fn roster(&self) -> Result<Value> {
        let (LastRun { class, summaries, .. }, book) = &self.read()?;
        let mut summaries: Vec<_> = summaries.values().collect();
        summaries.sort_by_cached_key(|summary| summary.person.order());
        let hands: Vec<_> =
            summaries.iter().map(|s| book.marks_of(&s.person.id, &s.files)).collect();
        let students =
            summaries.iter().zip(&hands).map(|(summary, hand)| progress(class, summary, hand));
        Ok(json!({
            "target": class.name(),
            "exercises": class.exercises,
            "rubric": class.rubric,
            "cases": case_list(class),
            "students": students.into_iter().collect::<Value>(),
            "comments": reusable(hands.iter().flat_map(|hand| &hand.marks)),
        }))
    }

    /// The mark is worked out here, so that it is right even before the outputs are written.
    pub fn student(&self, wanted: &str) -> Result<Value> {
        let (run, book) = self.read()?;
        let (id, summary) = (run.summaries.iter().find(|(id, _)| alias(id) == wanted))
            .ok_or_else(|| Fault::new("there is no such student in this folder"))?;
        let mut record = self.store.record(id)?.ok_or_else(|| {
            Fault::new("this student's results are lost")
                .help("run the same `fairmark grade` again")
        })?;
        let hand = book.marks_of(id, &record.digests());
        record.work_out(&hand);
        let mut dossier = dossier(&record);
        (dossier["entries"], dossier["has_work"]) = (json!(hand.marks), json!(!summary.is_empty));
        Ok(dossier)
    }

    /// For each revision, why it was refused, if it was. The others are on disk when this returns.
    pub fn revise(&self, revisions: Vec<Revision>) -> Result<Vec<Option<Fault>>> {
        self.rewrite(|run, book| {
            let revise = |revision: Revision| match run.summaries.contains_key(&revision.student) {
                true => book.revise(revision, &run.class).err(),
                false => Some(Fault::new("this student is no longer in the download")),
            };
            Ok(revisions.into_iter().map(revise).collect())
        })
    }

    /// Adds other markers' files, or none if one has a mistake. Returns how many rows were new.
    pub fn merge(&self, files: &[PathBuf]) -> Result<usize> {
        self.rewrite(|run, book| {
            let absorb = |path: &PathBuf| {
                let path = if path.is_dir() { path.join(FILE_NAME) } else { path.clone() };
                if !path.exists() {
                    return Err(Fault::new(format!("{} does not exist", path.display())));
                }
                Ok(book.absorb(Markbook::of_run(&path, run)?))
            };
            files.iter().map(absorb).sum()
        })
    }

    fn rewrite<T>(&self, change: impl FnOnce(&LastRun, &mut Markbook) -> Result<T>) -> Result<T> {
        let _lock = Markbook::lock(&self.folder)?;
        let (run, mut book) = self.read()?;
        let outcome = change(&run, &mut book)?;
        book.save().map(|()| outcome)
    }

    fn read(&self) -> Result<(LastRun, Markbook)> {
        let run = self.store.last_run()?.ok_or_else(|| {
            Fault::new(format!("{} holds no results", self.folder.display()))
                .help("name the --out folder of a `fairmark grade` that has finished")
        })?;
        let book = Markbook::of_run(&self.folder.join(FILE_NAME), &run)?;
        Ok((run, book))
    }
}

/// Stands for a student in the page's address, and in place of a hidden name.
fn alias(id: &str) -> String {
    Digest::default().part(id).finish()[..16].to_owned()
}

fn progress(class: &Class, summary: &MarkSummary, hand: &HandMarks) -> Value {
    let is_unmarked = |id: &&String| {
        let mut awards = class.rubric_of(id).iter().map(|criterion| hand.award(id, criterion));
        !summary.is_empty && awards.any(|award| award.points().is_none())
    };
    json!({
        "id": summary.person.id,
        "alias": alias(&summary.person.id),
        "label": summary.person.label(),
        "has_work": !summary.is_empty,
        "unmarked": class.exercises.iter().filter(is_unmarked).collect::<Vec<_>>(),
        "resubmitted": hand.resubmitted,
    })
}

/// Each different comment with its points, the most used first.
fn reusable<'a>(marks: impl Iterator<Item = &'a HandMark>) -> Value {
    let mut uses = BTreeMap::new();
    for mark in marks.filter(|mark| !mark.comment.is_empty()) {
        // A remark on a criterion may be used anywhere. The reason for an override belongs to it.
        let criterion = if mark.points.is_some() { mark.criterion.as_str() } else { "" };
        let key = (&mark.exercise, criterion, &mark.comment, mark.points.map(f64::to_bits));
        *uses.entry(key).or_insert(0_usize) += 1;
    }
    let mut uses: Vec<_> = uses.into_iter().collect();
    uses.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let entry = |((exercise, criterion, comment, points), uses): ((_, _, _, Option<u64>), _)| {
        let points = points.map(f64::from_bits);
        json!({"exercise": exercise, "criterion": criterion, "comment": comment, "points": points, "uses": uses})
    };
    uses.into_iter().take(MOST_REUSED).map(entry).collect()
}
