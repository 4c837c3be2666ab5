//! Which attempt counts, and whether it was in time. A file's own date is never evidence.

use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};

use super::penalty::{Penalty, Period};
use super::times::Times;
use crate::base::fault::{Fault, Result};
use crate::base::text::count;
use crate::class::lms::{Attempt, Student};
use crate::class::time;

/// One assignment cannot know how many days a student has left.
pub const LATE_DAYS_TO_COME: &str = "Late days are not counted here. Your statement for the term spends them, and may lower this penalty.";

#[derive(Debug, Default)]
pub struct LateRules {
    pub due: Option<ZonedDateTime>,
    /// Work after this earns nothing.
    pub late_until: Option<ZonedDateTime>,
    pub penalty: Option<Penalty>,
    pub times: Times,
    /// The due date is the course's, and was not asked for in this run.
    pub is_of_course: bool,
    pub has_late_days: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timing {
    pub submitted: String,
    /// `2 days`, `yes` where that is all that is known, or nothing.
    pub late: String,
    pub cost: Cost,
    /// For the student to read.
    pub notes: Vec<String>,
    /// For staff to look into.
    pub doubts: Vec<String>,
    /// The student's own due date, if they have an extension.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub extension: String,
    #[serde(default)]
    pub lateness: Lateness,
}

/// What the term needs to spend late days on a piece of work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Lateness {
    #[default]
    InTime,
    /// Both times have their zone, since the length of a day depends on it.
    Late {
        due: String,
        submitted: String,
    },
    Unknown,
}

impl Lateness {
    pub fn dates(&self) -> Option<(ZonedDateTime, ZonedDateTime)> {
        let Self::Late { due, submitted } = self else { return None };
        due.parse().ok().zip(submitted.parse().ok())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Cost {
    #[default]
    Nothing,
    Points(f64),
    Everything,
    Unknown,
}

/// One student's dates. An extension moves both.
struct Dates {
    due: ZonedDateTime,
    late_until: Option<ZonedDateTime>,
}

impl LateRules {
    pub fn new(due: Option<&str>, until: Option<&str>, penalty: Option<Penalty>) -> Result<Self> {
        let read = |flag: &str, text, zone| {
            let blame = |fault: Fault| Fault { cause: format!("{flag} {}", fault.cause), ..fault };
            time::deadline(text, zone).map_err(blame)
        };
        if until.is_some() && due.is_none() {
            return Err(Fault::new("--late-until needs a due date").help("pass --due"));
        }
        let due = due.map(|text| read("--due", text, None)).transpose()?;
        let zone = due.as_ref().map(ZonedDateTime::time_zone);
        let late_until = until.map(|text| read("--late-until", text, zone)).transpose()?;
        if late_until.is_some() && late_until < due {
            return Err(Fault::new("--late-until is before --due")
                .help("it is the last moment at which late work is accepted"));
        }
        Ok(Self { due, late_until, penalty, ..Self::default() })
    }

    /// Refuses rules that nothing in the download could trigger. Under the course's own dates, each
    /// student is flagged instead.
    pub fn check(&self, students: &[Student]) -> Result<()> {
        let mut attempts = students.iter().flat_map(|student| &student.attempts);
        let has_times =
            !self.times.submitted.is_empty() || attempts.clone().any(|a| a.time.is_some());
        match (&self.due, self.penalty) {
            _ if attempts.any(|attempt| attempt.marked_late.is_some()) => Ok(()),
            (None, Some(_)) => Err(Fault::new("--penalty needs a due date").help("pass --due")),
            (Some(_), _) if !has_times && !self.is_of_course => {
                Err(Fault::new("nothing says when work was handed in")
                    .help("pass --times, with Moodle's worksheet or a CSV of `student,submitted`"))
            }
            _ => Ok(()),
        }
    }

    pub fn apply<'a>(&self, student: &'a Student, full_mark: f64) -> (&'a Attempt, Timing) {
        let id = &student.person.id;
        let dates = self.dates(id);
        let cutoff = dates.as_ref().map(|d| d.late_until.as_ref().unwrap_or(&d.due).timestamp());
        let (attempt, choice) = counted(&student.attempts, cutoff);
        let submitted = self.times.submitted.get(id).map(ZonedDateTime::timestamp).or(attempt.time);
        let zone = self.due.as_ref().map_or(jiff::tz::TimeZone::UTC, |due| due.time_zone().clone());
        let submitted = submitted.map(|time| time.to_zoned_datetime(zone.clone()));
        let mut timing = match (&dates, &submitted, attempt.marked_late) {
            (Some(dates), Some(submitted), _) => self.timed(dates, submitted, full_mark),
            (_, _, Some(true)) => self.untimed(id, full_mark),
            (Some(_), None, None) if !self.is_only_shown() => Timing {
                lateness: Lateness::Unknown,
                doubts: vec!["No time of submission is known, so it was taken as in time.".into()],
                ..Timing::default()
            },
            _ => Timing::default(),
        };
        timing.submitted = submitted.as_ref().map(time::show).unwrap_or_default();
        if let Some(Dates { due, .. }) = dates.filter(|_| self.times.extended.contains_key(id)) {
            timing.extension = time::show(&due);
            timing
                .notes
                .insert(0, format!("An extension moved the due date to {}.", timing.extension));
        }
        timing.notes.extend(choice);
        let passed_over = student.attempts.iter().filter(|other| other.time > attempt.time);
        for typed in passed_over.filter_map(|other| other.typed.as_ref()) {
            timing
                .doubts
                .push(format!("A later attempt has no files, and was not graded: {typed}"));
        }
        let in_time = attempt.superseded.iter().filter(|time| Some(**time) <= cutoff).max();
        if let Some(earlier) = in_time.filter(|_| attempt.time > cutoff) {
            timing.doubts.push(format!(
                "An attempt of {} met the deadline, but the export lacks its files. Make it the \
                 active one and export again.",
                time::show(&earlier.to_zoned_datetime(zone))
            ));
        }
        (attempt, timing)
    }

    /// Whether the course has a due date only to tell students of it.
    fn is_only_shown(&self) -> bool {
        self.is_of_course
            && self.penalty.is_none()
            && self.late_until.is_none()
            && !self.has_late_days
    }

    fn dates(&self, id: &str) -> Option<Dates> {
        let usual = self.due.as_ref()?;
        let due =
            self.times.extended.get(id).unwrap_or(usual).with_time_zone(usual.time_zone().clone());
        let moved = |until: &ZonedDateTime| until.saturating_add(usual.duration_until(&due));
        Some(Dates { late_until: self.late_until.as_ref().map(moved), due })
    }

    fn timed(&self, dates: &Dates, submitted: &ZonedDateTime, full_mark: f64) -> Timing {
        if *submitted <= dates.due {
            return Timing::default();
        }
        let period = self.penalty.and_then(Penalty::period).unwrap_or(Period::Day);
        let periods = period.begun(&dates.due, submitted);
        let late = count(periods as usize, period.noun());
        let mut notes = vec![format!(
            "Handed in {} and due {}, which counts as {late} late.",
            time::show(submitted),
            time::show(&dates.due)
        )];
        let cost = match (&dates.late_until, self.penalty) {
            (Some(until), _) if submitted > until => {
                notes.push(format!("Late work was accepted until {}.", time::show(until)));
                Cost::Everything
            }
            (_, Some(penalty)) => Cost::Points(penalty.points(periods, full_mark)),
            (_, None) => Cost::Nothing,
        };
        if self.has_late_days && matches!(cost, Cost::Points(_)) {
            notes.push(LATE_DAYS_TO_COME.into());
        }
        let lateness =
            Lateness::Late { due: dates.due.to_string(), submitted: submitted.to_string() };
        Timing { late, cost, notes, lateness, ..Timing::default() }
    }

    /// The LMS says that the work is late, and not by how much.
    fn untimed(&self, id: &str, full_mark: f64) -> Timing {
        let needs_time = self.late_until.is_some()
            || self.penalty.is_some_and(|penalty| {
                penalty.period().is_some() || self.times.extended.contains_key(id)
            });
        let mut timing =
            Timing { late: "yes".into(), lateness: Lateness::Unknown, ..Timing::default() };
        timing.notes.push("Canvas marked this work as late.".into());
        if needs_time {
            timing.cost = Cost::Unknown;
            timing.doubts.push("Canvas does not say how late. Give the time with --times.".into());
        } else if let Some(penalty) = self.penalty {
            timing.cost = Cost::Points(penalty.points(1, full_mark));
        }
        timing
    }
}

/// The last attempt that met the cutoff, or else the last of all. One with files comes before one
/// that was only typed.
fn counted(attempts: &[Attempt], cutoff: Option<Timestamp>) -> (&Attempt, Option<String>) {
    let in_time = |attempt: &Attempt| cutoff.is_some() && attempt.time <= cutoff;
    let best = attempts.iter().max_by_key(|it| (it.typed.is_none(), in_time(it), it.time));
    let best = best.expect("a student has an attempt");
    let which = if in_time(best) { "the last before the deadline" } else { "the last" };
    let note = format!("Of {} submissions, {which} was graded.", attempts.len());
    (best, (attempts.len() > 1).then_some(note))
}
