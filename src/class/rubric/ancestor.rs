//! What a sheet's author saw before they changed it, and so which mark each row is about.
//!
//! The heading of the last column has the stamp of the journal that the sheet was a view of. A sheet
//! from another folder has a stamp that means nothing here, but each row lists its mark's versions.
//! A sheet with neither was written from scratch, and has no ancestor.

use std::collections::{BTreeMap, HashSet};

use super::saved::SavedRow;
use crate::class::journal::{Entry, Id, Journal, comment_id, criterion_id};
use crate::class::policy::HandMark;

pub struct Ancestor<'a> {
    pub journal: &'a Journal,
    /// The journal as the sheet showed it.
    pub view: Option<Journal>,
    /// What earlier saves of the same view made of each mark. A spreadsheet that stays open goes on
    /// saving the view that it opened.
    pub earlier_saves: BTreeMap<&'a Id, Vec<&'a Entry>>,
}

/// All that a sheet says of one mark.
#[derive(Default)]
pub struct Claim {
    pub student: String,
    pub contents: Vec<HandMark>,
    pub versions: Vec<Id>,
    pub marker: String,
}

/// The versions that a change replaces, and the contents that would be no change.
#[derive(Default)]
pub struct Base {
    pub versions: Vec<Id>,
    pub contents: Vec<HandMark>,
}

impl<'a> Ancestor<'a> {
    /// `stamp` is empty for the folder's own sheet written from scratch, and absent for another's.
    pub fn new(journal: &'a Journal, stamp: Option<&str>) -> Self {
        let is_same_sheet = |entry: &&Entry| {
            stamp.is_some() && entry.author.sheet.as_deref() == stamp && !entry.student.is_empty()
        };
        let saved: Vec<_> = journal.entries().iter().filter(is_same_sheet).collect();
        let replaced: HashSet<_> = saved.iter().flat_map(|entry| &entry.replaces).collect();
        let mut earlier_saves: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for entry in saved.iter().filter(|entry| !replaced.contains(&entry.version)) {
            earlier_saves.entry(&entry.mark).or_default().push(*entry);
        }
        Self { journal, view: stamp.and_then(|stamp| journal.as_of(stamp)), earlier_saves }
    }

    /// Sorts the rows by mark. It also gives the mark of each row.
    pub fn claims(&self, rows: &[SavedRow]) -> (BTreeMap<Id, Claim>, Vec<Option<Id>>) {
        let (mut claims, mut marks) = (BTreeMap::<Id, Claim>::new(), vec![None; rows.len()]);
        // Unchanged rows come first, so that an edited copy of one is taken as a new comment.
        for is_last_pass in [false, true] {
            for (row, place) in rows.iter().zip(&mut marks).filter(|(_, mark)| mark.is_none()) {
                let Some(student) = &row.student else { continue };
                *place = match is_last_pass {
                    false => self.certain_mark(student, row),
                    true if row.content.is_vacant() => None,
                    true => Some(self.likely_mark(student, row, &claims)),
                };
                let Some(mark) = place else { continue };
                let claim = claims.entry(mark.clone()).or_default();
                let content = match row.content.is_vacant() {
                    true => self.deletion(mark).unwrap_or_else(|| {
                        HandMark::vacant(&row.content.exercise, &row.content.criterion)
                    }),
                    false => row.content.clone(),
                };
                if !claim.contents.contains(&content) {
                    claim.contents.push(content);
                }
                let named = row.versions.iter().find_map(|it| self.journal.mark_with(it));
                if claim.versions.is_empty() && named.is_none_or(|named| named == mark) {
                    claim.versions.clone_from(&row.versions);
                }
                (claim.student, claim.marker) = (student.clone(), row.marker.clone());
            }
        }
        (claims, marks)
    }

    pub fn base(&self, mark: &str, listed: &[Id]) -> Base {
        let is_in = |journal: &Journal| listed.iter().all(|it| journal.get(it).is_some());
        if let Some(view) = self.view.as_ref().filter(|view| is_in(view)) {
            return Base { versions: view.head_ids(mark), contents: view.contents(mark) };
        }
        if !is_in(self.journal) {
            // The mark was changed in the other folder, and only this row tells what it became.
            return Base { versions: listed.to_vec(), contents: Vec::new() };
        }
        let known: Vec<_> = listed.iter().filter_map(|it| self.journal.get(it)).collect();
        let mut base = Base::default();
        for entry in &known {
            if !known.iter().any(|later| later.replaces.contains(&entry.version)) {
                let wordings = entry.shared.iter().flat_map(|it| self.journal.versions(it));
                base.contents.extend(wordings.map(|it| entry.content.worded(&it.content)));
                base.contents.push(entry.content.clone());
                base.versions.push(entry.version.clone());
            }
        }
        base
    }

    /// The content that deletes a mark which the journal knows.
    fn deletion(&self, mark: &str) -> Option<HandMark> {
        self.journal.versions(mark).next().map(Entry::deletion)
    }

    /// The mark of a row that is for a criterion, is as it was, or has been emptied.
    fn certain_mark(&self, student: &str, row: &SavedRow) -> Option<Id> {
        let content = &row.content;
        let criterion = || criterion_id(student, &content.exercise, &content.criterion);
        if content.marks_a_criterion() {
            return Some(criterion());
        }
        let named = self.named_comment(student, row);
        if content.is_vacant() {
            return named.cloned().or_else(|| (!content.criterion.is_empty()).then(criterion));
        }
        if let Some(mark) = named {
            return self.base(mark, &row.versions).contents.contains(content).then(|| mark.clone());
        }
        let says_it = |mark: &&Id| {
            let saved = self.earlier_saves.get(*mark).into_iter().flatten();
            let said_here = |entry| self.journal.has_said(entry, content);
            saved.into_iter().any(|entry| entry.content == *content)
                || match &self.view {
                    Some(view) => view.contents(mark).contains(content),
                    None if row.versions.is_empty() => self.journal.versions(mark).any(said_here),
                    // Its versions began in the other folder, so it is no old state of a mark here.
                    None => self.journal.contents(mark).contains(content),
                }
        };
        self.journal.marks(student).iter().find(says_it).cloned()
    }

    /// The mark of a comment that was edited or is new.
    fn likely_mark(&self, student: &str, row: &SavedRow, claims: &BTreeMap<Id, Claim>) -> Id {
        let content = &row.content;
        let rows_for = |mark: &Id| claims.get(mark).map_or(0, |claim| claim.contents.len());
        if let Some(mark) = self.named_comment(student, row)
            && rows_for(mark)
                < self.view.as_ref().map_or(1, |view| view.contents(mark).len().max(1))
        {
            return mark.clone();
        }
        // A row that was typed and saved has no version until the sheet is opened again.
        let is_corrected = |entry: &&Entry| {
            let old = &entry.content;
            let is_alike = old.comment == content.comment
                || (old.points.is_some() && strsim::jaro(&old.comment, &content.comment) > 0.9);
            let is_same_place = (&old.exercise, &old.criterion, &old.file, old.line)
                == (&content.exercise, &content.criterion, &content.file, content.line);
            is_alike && is_same_place && !old.marks_a_criterion() && rows_for(&entry.mark) == 0
        };
        let marks = self.journal.marks(student).iter();
        let mut saved = marks.filter_map(|mark| self.earlier_saves.get(mark)).flatten().copied();
        if let Some(entry) = saved.find(is_corrected) {
            return entry.mark.clone();
        }
        let known = self.view.as_ref().unwrap_or(self.journal);
        comment_id(student, content, |mark| match claims.get(mark) {
            Some(claim) => claim.contents.contains(content),
            None => !known.is_live(mark),
        })
    }

    /// The comment whose versions a row lists, unless the row was copied to another student.
    fn named_comment(&self, student: &str, row: &SavedRow) -> Option<&'a Id> {
        let mark = row.versions.iter().find_map(|version| self.journal.mark_with(version))?;
        let first = self.journal.versions(mark).next()?;
        let is_same = first.student == student && first.content.exercise == row.content.exercise;
        (is_same && !first.is_for_criterion()).then_some(mark)
    }
}
