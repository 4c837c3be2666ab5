//! The changes that the page sends. Each names the versions that it replaces, and is refused if they
//! are no longer the ones that stand, so a stale tab can overwrite nothing.

use serde::{Deserialize, Serialize};

use super::session::Session;
use crate::base::fault::{Fault, Result};
use crate::class::journal::{Author, Entry, Id, comment_id, criterion_id, wording};
use crate::class::policy::HandMark;
use crate::class::rubric::checked;

/// A change that is found to be made already is the page's own if it is this recent.
const RETRY_SECONDS: i64 = 600;

/// Changes to one student's marks or, with no student, to the wording of shared comments.
#[derive(Deserialize)]
pub struct Revision {
    student: String,
    /// The digest of the files that the marker saw.
    work: String,
    /// The standing versions of each mark to delete.
    remove: Vec<Vec<Id>>,
    add: Vec<Addition>,
}

#[derive(Deserialize, Serialize)]
pub struct Addition {
    #[serde(flatten)]
    pub content: HandMark,
    #[serde(default)]
    pub replaces: Vec<Id>,
    /// The version that the text was taken from, which has any names that the page was not sent.
    #[serde(default)]
    pub like: Option<Id>,
}

/// Puts back what `version` replaced.
#[derive(Deserialize)]
pub struct Undo {
    version: Id,
    replaces: Vec<Id>,
}

/// What came of one removal, addition or undoing.
#[derive(Serialize)]
pub struct Made {
    mark: Id,
    /// There is none if the mark already said this.
    version: Option<Id>,
    /// Those that stood before.
    replaced: Vec<Id>,
    /// Those that stand now.
    versions: Vec<Id>,
}

pub fn revise(session: &mut Session, revisions: Vec<Revision>) -> Result<Vec<Made>> {
    let (author, mut made) = (session.author(), Vec::new());
    for Revision { student, work, remove, add } in revisions {
        let student = if student.is_empty() { student } else { session.id(&student)?.clone() };
        for replaces in remove {
            let old = replaced(session, &student, &replaces)?.filter(|_| !student.is_empty());
            let old = old.ok_or_else(|| Fault::new("the change does not say what to delete"))?;
            let entry = Entry::new(&student, &old.mark, Vec::new(), old.deletion(), &author);
            made.push(apply(session, vec![entry], &replaces)?);
        }
        for addition in add {
            let mut entry = entry_for(session, &student, &addition, &author)?;
            entry.work = Some(work.clone()).filter(|work| !work.is_empty());
            made.push(apply(session, vec![entry], &addition.replaces)?);
        }
    }
    Ok(made)
}

pub fn undo(session: &mut Session, undos: Vec<Undo>) -> Result<Vec<Made>> {
    let (author, mut made) = (session.author(), Vec::new());
    for Undo { version, replaces } in undos {
        let journal = &session.journal;
        let undone = journal.get(&version).ok_or_else(unknown)?;
        let before = undone.replaces.iter().filter_map(|version| journal.get(version));
        let mut entries: Vec<_> =
            before.map(|old| Entry { author: author.clone(), ..old.clone() }).collect();
        if entries.is_empty() {
            entries.push(Entry::new(
                &undone.student,
                &undone.mark,
                Vec::new(),
                undone.deletion(),
                &author,
            ));
        }
        made.push(apply(session, entries, &replaces)?);
    }
    Ok(made)
}

/// Makes `entries` the standing versions of their mark, if `seen` are the ones that stand now.
fn apply(session: &mut Session, entries: Vec<Entry>, seen: &[Id]) -> Result<Made> {
    let journal = &mut session.journal;
    let mark = entries[0].mark.clone();
    let (heads, readings) = (journal.heads(&mark), journal.readings(&mark));
    if let ([entry], [reading]) = (&entries[..], &readings[..])
        && entry.shared.is_none()
        && entry.content == reading.content
        && (entry.work.is_none() || entry.work == reading.entry.work)
    {
        // The answer to an earlier try of this very change may have been lost.
        let Entry { version, replaces, author, .. } = reading.entry;
        let is_retry = !seen.contains(version)
            && (&author.marker, &author.via) == (&entry.author.marker, &entry.author.via)
            && entry.author.time - author.time < RETRY_SECONDS
            && (seen.iter().all(|it| replaces.contains(it)));
        let (version, versions) = (is_retry.then(|| version.clone()), journal.head_ids(&mark));
        let replaced = if is_retry { replaces.clone() } else { versions.clone() };
        return Ok(Made { mark, version, replaced, versions });
    }
    let is_unseen = |head: &&&Entry| !head.content.is_vacant() && !seen.contains(&head.version);
    let is_gone = |version: &Id| !heads.iter().any(|head| head.version == *version);
    if let Some(head) =
        heads.iter().find(is_unseen).or(heads.first().filter(|_| seen.iter().any(is_gone)))
    {
        let did = if head.content.is_vacant() { "deleted" } else { "changed" };
        let by = if head.author.marker.is_empty() { "someone" } else { &head.author.marker };
        return Err(Fault::new(format!("{by} {did} this mark elsewhere in the meantime"))
            .help("the page now shows it as it stands"));
    }
    let (replaces, mut version) = (journal.head_ids(&mark), None);
    for Entry { student, content, author, shared, work, anchor, .. } in entries {
        let new = Entry::new(&student, &mark, replaces.clone(), content, &author);
        version = Some(new.version.clone());
        tracing::info!("the page: {student} has {}", new.content.summary());
        journal.record(Entry { shared, work, anchor, ..new });
    }
    Ok(Made { version, replaced: replaces, versions: journal.head_ids(&mark), mark })
}

fn entry_for(
    session: &Session,
    student: &str,
    addition: &Addition,
    author: &Author,
) -> Result<Entry> {
    let journal = &session.journal;
    let content = checked(unmasked(session, student, addition)?, &session.run.class)?;
    if content.is_vacant() {
        return Err(Fault::new("the comment is empty"));
    }
    let old = replaced(session, student, &addition.replaces)?;
    let mark = match old {
        _ if content.marks_a_criterion() && !student.is_empty() => {
            criterion_id(student, &content.exercise, &content.criterion)
        }
        Some(old) if !old.is_for_criterion() && !content.marks_a_criterion() => old.mark.clone(),
        None if !student.is_empty() => {
            let says_it = |mark: &&Id| journal.contents(mark) == [content.clone()];
            let known = journal.marks(student).iter().find(says_it).cloned();
            known.unwrap_or_else(|| comment_id(student, &content, |mark| !journal.is_live(mark)))
        }
        _ => return Err(unknown()),
    };
    if old.is_some_and(|old| old.mark != mark) {
        return Err(unknown());
    }
    let content = if student.is_empty() { wording(&content) } else { content };
    Ok(Entry::new(student, &mark, Vec::new(), content, author))
}

/// The addition, with the names back in its comment and in its file's name.
fn unmasked(session: &Session, student: &str, addition: &Addition) -> Result<HandMark> {
    let Session { journal, masker, run, .. } = session;
    let mut content = addition.content.clone();
    if let Some(source) = addition.like.as_ref().and_then(|version| journal.get(version)) {
        let wordings = source.shared.iter().flat_map(|shared| journal.wordings(shared));
        let about = session.addressees(source);
        let texts: Vec<_> = wordings.chain([&source.content]).map(|it| &it.comment).collect();
        let unedited = texts.iter().find(|text| masker.prose(text, &about) == content.comment);
        content.comment =
            masker.restore(&content.comment, unedited.unwrap_or(&texts[0]), &about)?;
    }
    let graded = run.summaries.get(student).into_iter().flat_map(|summary| &summary.sources);
    let old = addition.replaces.iter().filter_map(|version| journal.get(version));
    let mut paths = old.map(|entry| &entry.content.file).chain(graded);
    if !paths.clone().any(|path| *path == content.file)
        && let Some(path) = paths.find(|path| masker.prose(path, &[student]) == content.file)
    {
        content.file.clone_from(path);
    }
    Ok(content)
}

/// One of the versions that a change names, after checking that all are of one mark of the student's.
fn replaced<'a>(session: &'a Session, student: &str, versions: &[Id]) -> Result<Option<&'a Entry>> {
    let entries: Option<Vec<_>> = versions.iter().map(|it| session.journal.get(it)).collect();
    let is_one_mark =
        |all: &Vec<&Entry>| all.iter().all(|it| it.student == student && it.mark == all[0].mark);
    Ok(entries.filter(is_one_mark).ok_or_else(unknown)?.first().copied())
}

fn unknown() -> Fault {
    Fault::new("the change is to a mark that this folder does not have").help("load the page again")
}
