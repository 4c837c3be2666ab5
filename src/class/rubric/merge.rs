//! Turns what was changed in a sheet into versions in the journal. A mark that the sheet shows as
//! its author first saw it is left alone, whatever has happened to it since.

use std::collections::{BTreeMap, HashSet};

use super::ancestor::{Ancestor, Claim};
use super::saved::SavedSheet;
use crate::class::journal::{Author, Entry, Id, Journal};
use crate::class::policy::HandMark;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// The folder's own `rubric.csv`.
    Own,
    /// A file that another marker sent.
    Sent,
}

pub struct Merged {
    /// The mark of each row of the sheet.
    pub marks: Vec<Option<Id>>,
    /// How many marks the sheet deleted.
    pub deleted: usize,
    /// How many marks stand although the sheet lacks them, or shows them as they were.
    pub unseen: usize,
    /// How many marks stay deleted although the sheet shows them.
    pub gone: usize,
    /// Whether the sheet changed a mark, or lacks a change that was saved from the same view. Otherwise
    /// it may be only the file that Fairmark last wrote, which the page's changes have overtaken.
    pub was_saved: bool,
}

pub fn merge(journal: &mut Journal, sheet: &SavedSheet, origin: Origin, author: &Author) -> Merged {
    let stamp = sheet.columns.stamp.as_deref().or((origin == Origin::Own).then_some(""));
    let ancestor = Ancestor::new(journal, stamp);
    let (mut claims, marks) = ancestor.claims(&sheet.rows);
    let is_rewritten = stamp == Some("");

    // Two people may have opened one view, so a save goes on from the last only if it shows some
    // of that save's changes.
    let earlier = || ancestor.earlier_saves.values().flatten().filter(|it| !it.content.is_vacant());
    let is_repeated =
        |old: &&&Entry| claims.get(&old.mark).is_some_and(|it| it.contents.contains(&old.content));
    let repeated = earlier().filter(is_repeated).count();
    let goes_on = origin == Origin::Own && (is_rewritten || repeated > 0);

    let mut shown: Vec<&Entry> = Vec::new();
    if let Some(view) = &ancestor.view {
        // A marker may send back only the rows of their own students.
        let named: HashSet<_> = sheet.rows.iter().filter_map(|row| row.student.as_ref()).collect();
        for student in view.students().filter(|it| origin == Origin::Own || named.contains(it)) {
            let live = view.marks(student).iter().filter(|mark| view.is_live(mark));
            shown.extend(live.filter_map(|mark| view.versions(mark).next()));
        }
    } else if is_rewritten && 2 * repeated >= earlier().count() {
        shown.extend(earlier());
    }
    for entry in shown {
        claims.entry(entry.mark.clone()).or_insert_with(|| Claim {
            student: entry.student.clone(),
            contents: vec![entry.deletion()],
            ..Claim::default()
        });
    }

    let author = Author { sheet: stamp.map(String::from), ..author.clone() };
    let mut changes = Vec::new();
    for (mark, claim) in &claims {
        changes.extend(changes_to(mark, claim, &ancestor, goes_on, &author));
    }
    let is_taken_back = |old: &&Entry| {
        !claims.get(&old.mark).is_some_and(|claim| claim.contents.contains(&old.content))
    };
    let mut was_saved =
        is_rewritten || ancestor.earlier_saves.values().flatten().any(is_taken_back);
    let mut deleted = 0;
    for entry in changes {
        tracing::info!("{}: {} has {}", author.via, entry.student, entry.content.summary());
        let deletes = entry.content.is_vacant() && journal.is_live(&entry.mark);
        let is_new = journal.record(entry);
        (deleted, was_saved) = (deleted + usize::from(is_new && deletes), was_saved || is_new);
    }
    let is_gone = |(mark, claim): &(&Id, &Claim)| {
        !journal.is_live(mark) && !claim.contents.iter().all(HandMark::is_vacant)
    };
    let gone = claims.iter().filter(is_gone).count();
    Merged { marks, deleted, unseen: unseen(journal, &claims), gone, was_saved }
}

fn changes_to(
    mark: &Id,
    claim: &Claim,
    ancestor: &Ancestor,
    goes_on: bool,
    author: &Author,
) -> Vec<Entry> {
    let journal = ancestor.journal;
    let base = ancestor.base(mark, &claim.versions);
    let mut contents = claim.contents.clone();
    // Beside a mark, an empty row means something only where it shows one side of a conflict.
    let shows_conflict = base.contents.len() > 1 && base.contents.iter().any(HandMark::is_vacant);
    if !shows_conflict && !contents.iter().all(HandMark::is_vacant) {
        contents.retain(|content| !content.is_vacant());
    }
    let saved = ancestor.earlier_saves.get(mark).map_or(&[][..], Vec::as_slice);
    let was_saved = |content: &HandMark| saved.iter().any(|old| old.content == *content);
    if contents.iter().all(was_saved) && (contents.len() == saved.len() || !goes_on) {
        return Vec::new();
    }
    let is_within_base = contents.iter().all(|content| base.contents.contains(content));
    if is_within_base && (ancestor.view.is_none() || contents.len() == base.contents.len()) {
        return Vec::new();
    }

    let mut replaces = base.versions;
    if goes_on {
        let own = saved.iter().filter(|old| old.author.via == author.via);
        replaces.extend(own.map(|old| old.version.clone()));
    }
    if author.sheet.as_deref() == Some("") && !contents.iter().all(HandMark::is_vacant) {
        // A file that is written anew replaces what was typed into that file, in any view.
        let typed = journal.heads(mark).into_iter().filter(|head| head.author.via == author.via);
        replaces.extend(typed.map(|head| head.version.clone()));
    }
    // A row of this mark that an earlier sheet brought from the other folder is now out of date.
    let is_earlier_row = |entry: &&Entry| {
        let mut unknown = entry.replaces.iter().filter(|it| journal.get(it).is_none()).peekable();
        unknown.peek().is_some() && unknown.all(|version| claim.versions.contains(version))
    };
    let earlier_rows: Vec<_> = journal.versions(mark).filter(is_earlier_row).collect();

    let marker = if claim.marker.is_empty() { &author.marker } else { &claim.marker };
    let author = Author { marker: marker.clone(), ..author.clone() };
    let mut changes = Vec::new();
    for content in contents {
        let is_known = |entry| journal.has_said(entry, &content);
        let is_known_comment = !content.marks_a_criterion() && journal.versions(mark).any(is_known);
        if replaces.is_empty() && (is_known_comment || content.is_vacant()) {
            continue;
        }
        let mut entry = Entry::new(&claim.student, mark, replaces.clone(), content, &author);
        // These are left out of the version's name, so that merging the sheet again adds nothing.
        entry.replaces.extend(earlier_rows.iter().map(|old| old.version.clone()));
        changes.push(entry);
    }
    changes
}

fn unseen(journal: &Journal, claims: &BTreeMap<Id, Claim>) -> usize {
    let is_unseen = |mark: &&Id| {
        let claimed = claims.get(*mark).map_or(&[][..], |claim| &claim.contents);
        journal.contents(mark).iter().any(|it| !it.is_vacant() && !claimed.contains(it))
    };
    journal.students().flat_map(|student| journal.marks(student)).filter(is_unseen).count()
}
