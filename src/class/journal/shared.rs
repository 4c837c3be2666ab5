//! A comment is one thing, given to many. Its wording is a mark of nobody's, with versions of its
//! own, and each student's comment points to it. So a new wording also reaches those who were given
//! the old one in another marker's copy.

use super::entry::{Author, Entry, Id, comment_id};
use super::versions::Journal;
use crate::class::policy::HandMark;

/// The part of a comment that is the same for everyone who has it.
pub fn wording(content: &HandMark) -> HandMark {
    HandMark { file: String::new(), line: None, ..content.clone() }
}

impl Journal {
    /// Adds a version that was made here. A comment joins the shared one that has its wording, and
    /// stays with the code that it was written on.
    pub fn record(&mut self, mut entry: Entry) -> bool {
        if self.get(&entry.version).is_some() {
            return false;
        }
        let content = &entry.content;
        if entry.anchor.is_none() && content.line.is_some() {
            let mut replaced = entry.replaces.iter().filter_map(|version| self.get(version));
            let same_place = replaced
                .find(|old| (&old.content.file, old.content.line) == (&content.file, content.line));
            entry.anchor = same_place.and_then(|old| old.anchor.clone());
        }
        let is_comment = !content.is_vacant() && !content.marks_a_criterion();
        if is_comment && !entry.student.is_empty() && entry.shared.is_none() {
            entry.shared = Some(self.shared_comment(wording(content), &entry.author));
        }
        self.insert(entry)
    }

    /// What a shared comment says. It says several things if markers disagree.
    pub fn wordings(&self, shared: &str) -> Vec<&HandMark> {
        let mut wordings = Vec::new();
        for head in self.heads(shared) {
            if !wordings.contains(&&head.content) {
                wordings.push(&head.content);
            }
        }
        wordings
    }

    /// The standing versions that point to a shared comment, one for each mark.
    pub fn holders(&self, shared: &str) -> Vec<&Entry> {
        let marks = self.ever_given(shared).flat_map(|student| self.marks(student));
        let points_to_it = |head: &&Entry| head.shared.as_deref() == Some(shared);
        marks.filter_map(|mark| self.heads(mark).into_iter().find(points_to_it)).collect()
    }

    /// Whether a version has said this, under any wording that its shared comment has had.
    pub fn has_said(&self, entry: &Entry, content: &HandMark) -> bool {
        let mut wordings = entry.shared.iter().flat_map(|shared| self.versions(shared));
        entry.content == *content
            || wordings.any(|wording| entry.content.worded(&wording.content) == *content)
    }

    fn shared_comment(&mut self, wording: HandMark, author: &Author) -> Id {
        let says_it = |shared: &&Id| self.wordings(shared) == [&wording];
        if let Some(shared) = self.once_worded(&wording).iter().find(says_it) {
            return shared.clone();
        }
        let shared = comment_id("", &wording, |id| self.versions(id).next().is_none());
        self.insert(Entry::new("", &shared, Vec::new(), wording, author));
        shared
    }
}
