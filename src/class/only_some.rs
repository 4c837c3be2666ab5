//! `grade --student`: some students are graded again, and the rest keep their stored results.

use std::collections::BTreeSet;

use super::lms::{Download, Person};
use super::output::{Publisher, StudentRow};
use super::sheet::same_heading;
use super::store::{Class, LastRun};
use crate::base::fault::{Fault, Result};
use crate::base::text::{points, suggestion};

/// The students of the last run who stay as they were.
pub struct Bystanders(pub Vec<Person>);

impl Bystanders {
    /// Leaves only the named students in the download, which need not hold any other.
    pub fn besides(named: &[String], download: &mut Download, last: &LastRun) -> Result<Self> {
        // A student's work by itself may be laid out in another way than the class's download was.
        download.layout = last.class.layout;
        for student in &mut download.students {
            if let Some(known) = last.summary(&student.person.id) {
                student.person = known.person.clone();
            }
        }
        let people: Vec<_> = download.students.iter().map(|student| &student.person).collect();
        let ids = named.iter().map(|name| id_of(name, &people)).collect::<Result<BTreeSet<_>>>()?;
        download.students.retain(|student| ids.contains(&student.person.id));
        Ok(Self(last.people().into_iter().filter(|it| !ids.contains(&it.id)).cloned().collect()))
    }

    /// The class as it is now, if their results can stand beside new ones.
    pub fn class(&self, mut now: Class, last: &Class) -> Result<Class> {
        let shape =
            |class: &Class| (class.exercises.clone(), points(class.max), class.rubric.clone());
        if now.target == last.target && shape(&now) != shape(last) {
            return Err(Fault::new(
                "the exercises, the full mark or the rubric changed since the others were graded",
            )
            .help(
                "leave out --student: only what changed is run, and --keep-higher lowers no mark",
            ));
        }
        let older = last.suite_commits.iter().filter(|it| !now.suite_commits.contains(it));
        now.suite_commits = older.chain(&now.suite_commits).cloned().collect();
        Ok(now)
    }

    pub fn rows(&self, publisher: &Publisher) -> Result<Vec<StudentRow>> {
        self.0.iter().map(|person| publisher.add(publisher.record(&person.id)?)).collect()
    }
}

/// An id, or else an email address or a name that only one student has.
fn id_of(typed: &str, people: &[&Person]) -> Result<String> {
    let has_id = people.iter().find(|person| person.id == typed);
    let is_called =
        |it: &&&Person| it.email.eq_ignore_ascii_case(typed) || same_heading(&it.name, typed);
    let called: Vec<_> = people.iter().filter(is_called).filter(|_| !typed.is_empty()).collect();
    match (has_id, &called[..]) {
        (Some(person), _) | (None, &[person]) => Ok(person.id.clone()),
        _ => {
            let guess = suggestion(typed, people.iter().map(|person| person.id.as_str()));
            Err(Fault::new(format!("nobody in the download has the id `{typed}`"))
                .help(format!("{guess}use the id that grades.csv shows")))
        }
    }
}
