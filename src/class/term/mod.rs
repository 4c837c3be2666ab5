//! Gathers the results of a term's assignments, and spends each student's late days. It runs nothing.

mod folder;
pub mod output;
mod people;
mod standing;

use std::path::PathBuf;

pub use folder::Graded;
use people::Register;
pub use standing::{Entry, Standing};

use super::course::{COURSE_FILE, Course};
use crate::base::fault::{Fault, Result};
use crate::base::text::list;
use crate::suite::Suite;

pub struct Term {
    /// In the order of the due dates.
    pub assignments: Vec<Graded>,
    pub students: Vec<Standing>,
    pub late_days: u32,
    /// For staff.
    pub warnings: Vec<String>,
}

impl Term {
    pub fn gather(folders: &[PathBuf], suite: &Suite, course: &Course) -> Result<Self> {
        let assignments = folders.iter().map(|folder| Graded::open(folder, suite, course));
        let mut assignments = assignments.collect::<Result<Vec<_>>>()?;
        assignments
            .sort_by_cached_key(|it| (it.due.is_none(), it.due.clone(), it.name().to_owned()));
        refuse_overlap(&assignments)?;
        let mut register = Register::default();
        for (index, graded) in assignments.iter().enumerate() {
            register.add(index, graded.class().layout, graded.people());
        }
        let standing = |student| Standing::of(student, &assignments, course.late_days);
        let mut students = register.into_students().map(standing).collect::<Result<Vec<_>>>()?;
        students.sort_by_cached_key(|standing| standing.person.order());
        let warnings = left_out(course, &assignments).into_iter().collect();
        Ok(Self { assignments, students, late_days: course.late_days, warnings })
    }
}

fn refuse_overlap(assignments: &[Graded]) -> Result<()> {
    for (nth, later) in assignments.iter().enumerate() {
        for earlier in &assignments[..nth] {
            let theirs = &earlier.class().exercises;
            if let Some(id) = later.class().exercises.iter().find(|id| theirs.contains(id)) {
                let (one, other) = (earlier.folder.display(), later.folder.display());
                return Err(Fault::new(format!("{one} and {other} both hold marks for `{id}`"))
                    .help("name one folder for each assignment"));
            }
        }
    }
    Ok(())
}

/// Days that went on an earlier assignment would be spent a second time.
fn left_out(course: &Course, assignments: &[Graded]) -> Option<String> {
    let last = assignments
        .iter()
        .filter_map(|it| it.due.as_ref())
        .max()
        .filter(|_| course.late_days > 0)?;
    let earlier =
        course.assignments.iter().filter(|it| it.due.as_ref().is_some_and(|due| due <= last));
    let absent =
        earlier.filter(|it| assignments.iter().all(|graded| !graded.names.contains(&it.name)));
    let absent: Vec<_> = absent.map(|it| format!("`{}`", it.name)).collect();
    (!absent.is_empty()).then(|| {
        format!(
            "no folder was named for {}, which {COURSE_FILE} has due no later than these. Late days \
             that went on that work are not counted.",
            list(absent)
        )
    })
}
