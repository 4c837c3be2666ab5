//! Who had what, and when: the journal as `mark --history` prints it.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::entry::Entry;
use super::versions::Journal;
use crate::base::text::{visible, width};
use crate::class::policy::HandMark;

/// One change of one student's mark.
#[derive(Serialize)]
pub struct Event {
    /// In RFC 3339.
    pub time: String,
    #[serde(skip)]
    moment: Timestamp,
    pub marker: String,
    pub via: String,
    pub student: String,
    pub exercise: String,
    /// There are several where it settled a conflict, and none where the mark was new.
    pub before: Vec<HandMark>,
    /// There is none where the mark was deleted.
    pub after: Option<HandMark>,
}

/// The oldest comes first. A new wording of a shared comment is a change for each who had it.
pub fn events(journal: &Journal) -> Vec<Event> {
    let (mut events, mut so_far) = (Vec::new(), Journal::default());
    for entry in journal.entries() {
        if !entry.student.is_empty() {
            let seen = so_far.readings(&entry.mark).into_iter();
            let replaced = seen.filter(|old| entry.replaces.contains(&old.entry.version));
            let before = replaced.map(|old| old.content).collect();
            events.push(event(entry, &entry.student, before, entry.content.clone()));
        } else if !entry.replaces.is_empty() {
            for holder in so_far.holders(&entry.mark) {
                let after = holder.content.worded(&entry.content);
                events.push(event(entry, &holder.student, so_far.contents(&holder.mark), after));
            }
        }
        so_far.insert(entry.clone());
    }
    events.sort_by_key(|event| event.moment);
    events
}

fn event(entry: &Entry, student: &str, mut before: Vec<HandMark>, after: HandMark) -> Event {
    let moment = Timestamp::from_second(entry.author.time).unwrap_or_default();
    before.retain(|old| !old.is_vacant());
    Event {
        time: moment.to_string(),
        moment,
        marker: entry.author.marker.clone(),
        via: entry.author.via.clone(),
        student: student.into(),
        exercise: after.exercise.clone(),
        before,
        after: Some(after).filter(|after| !after.is_vacant()),
    }
}

/// `label` gives the name to show for a student's id.
pub fn table(events: &[Event], label: impl Fn(&str) -> String) -> String {
    let mut rows =
        vec![["when", "marker", "in", "student", "exercise", "change"].map(String::from)];
    let zone = TimeZone::system();
    for event in events {
        let when = event.moment.to_zoned_datetime(zone.clone()).strftime("%Y-%m-%d %H:%M:%S");
        let Event { marker, via, student, exercise, .. } = event;
        let cells = [&when.to_string(), marker, via, &label(student), exercise, &event.change()];
        rows.push(cells.map(visible));
    }
    let widest = |column: usize| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0);
    let widths = [0, 1, 2, 3, 4].map(widest);
    let mut text = String::new();
    for row in &rows {
        for (cell, room) in row.iter().zip(widths) {
            text += &format!("{cell}{}", " ".repeat(room + 2 - width(cell)));
        }
        text += &format!("{}\n", row[5]);
    }
    text
}

impl Event {
    fn change(&self) -> String {
        let before: Vec<_> = self.before.iter().map(HandMark::summary).collect();
        let before = before.join(" or ");
        match &self.after {
            None if before.is_empty() => "deleted a mark".into(),
            None => format!("deleted {before}"),
            Some(after) if before.is_empty() => format!("gave {}", after.summary()),
            Some(after) if before == after.summary() => format!("kept {before}"),
            Some(after) => format!("changed {before} to {}", after.summary()),
        }
    }
}
