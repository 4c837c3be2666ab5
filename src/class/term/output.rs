//! What `term` writes: one table, one gradebook, and a statement for each student.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use super::{Entry, Graded, Standing, Term};
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::{count, points, some_of, visible};
use crate::class::lms::{Filled, Gradebook, StudentMark};
use crate::class::output::upload;
use crate::class::policy::cell;
use crate::class::sheet;
use crate::class::store::ResultStore;
use crate::report::json::FORMAT;

const STATEMENTS: &str = "statements";
const NAMESAKE: &str = "Another student has this name, so their work could not be joined up.";

/// The instructor's export, with every assignment's column filled in.
pub struct TermGradebook {
    csv: Option<Vec<u8>>,
    /// One for each assignment.
    columns: Vec<Filled>,
}

impl TermGradebook {
    pub fn fill(term: &Term, path: &Path, scales: bool) -> Result<Self> {
        let (mut cells, mut columns, mut books) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (index, graded) in term.assignments.iter().enumerate() {
            let book = Gradebook::read(path, &graded.column)?.scaling(scales);
            if books.iter().any(|other: &Gradebook| other.column() == book.column()) {
                return Err(Fault::new(format!(
                    "two assignments have the column `{}`",
                    graded.column
                ))
                .help("give each its own `column` in course.toml"));
            }
            let entries = term.students.iter().filter_map(|it| it.entries[index].as_ref());
            let marks: Vec<_> = entries
                .map(|Entry { person, mark, .. }| StudentMark {
                    person,
                    total: mark.total,
                    comment: upload::comment(mark),
                })
                .collect();
            let filled = book.fill(graded.class().layout, &marks, graded.class().max);
            cells.extend(filled.cells.clone());
            columns.push(filled);
            books.push(book);
        }
        let is_whole = columns.iter().all(|filled| filled.csv.is_some());
        Ok(Self { csv: books.first().filter(|_| is_whole).map(|book| book.with(&cells)), columns })
    }
}

pub fn write(term: &Term, gradebook: Option<&TermGradebook>, out: &Path) -> Result<()> {
    if ResultStore::is_in(out) {
        return Err(Fault::new(format!("{} holds the results of one assignment", out.display()))
            .help("give the term an --out of its own"));
    }
    let remove = |path: &Path| {
        std::fs::remove_file(path).context(|| format!("cannot remove {}", path.display()))
    };
    let is_rerun = out.join(STATEMENTS).is_dir();
    if let Some(taken) =
        ["grades.csv", "gradebook.csv"].iter().find(|it| !is_rerun && out.join(it).exists())
    {
        return Err(Fault::new(format!(
            "{} exists, and `term` did not write it",
            out.join(taken).display()
        ))
        .help("name a new folder with --out"));
    }
    let mut written = BTreeSet::new();
    for student in &term.students {
        let name = upload::feedback_name(&student.person).replacen("feedback", STATEMENTS, 1);
        let path = out.join(format!("{name}.txt"));
        disk::write(&path, statement(term, student))?;
        written.insert(path);
    }
    for file in std::fs::read_dir(out.join(STATEMENTS)).into_iter().flatten().flatten() {
        let is_ours =
            || std::fs::read(file.path()).is_ok_and(|text| text.starts_with(HEADING.as_bytes()));
        if !written.contains(&file.path()) && is_ours() {
            remove(&file.path())?;
        }
    }
    match gradebook.and_then(|filled| filled.csv.as_ref()) {
        Some(csv) => disk::write(&out.join("gradebook.csv"), csv)?,
        // An upload of the old one would undo this run.
        None if out.join("gradebook.csv").exists() => remove(&out.join("gradebook.csv"))?,
        None => {}
    }
    disk::write(&out.join("grades.csv"), grades(term)?)
}

fn entries<'a>(
    term: &'a Term,
    student: &'a Standing,
) -> impl Iterator<Item = (&'a Graded, &'a Entry)> {
    term.assignments
        .iter()
        .zip(&student.entries)
        .filter_map(|(graded, it)| Some((graded, it.as_ref()?)))
}

fn grades(term: &Term) -> Result<Vec<u8>> {
    let names = term.assignments.iter().map(Graded::name);
    let header =
        ["id", "name"].into_iter().chain(names).chain(["late_days_used", "flags", "notes"]);
    let row = |student: &Standing| {
        let mut cells = vec![student.person.id.clone(), student.person.name.clone()];
        cells.extend(
            student.entries.iter().map(|it| cell(it.as_ref().and_then(|it| it.mark.total))),
        );
        let (mut flags, mut notes) = (Vec::new(), Vec::new());
        for (graded, Entry { mark, .. }) in entries(term, student) {
            let name = graded.name();
            flags.extend(mark.flag_names().iter().map(|flag| format!("{name}:{flag}")));
            let blanking = mark.flags.iter().filter(|flag| flag.kind.blanks());
            let said = blanking.map(|flag| &flag.message).chain(&mark.notes);
            notes.extend(said.map(|sentence| format!("{name}: {sentence}")));
        }
        flags.extend(student.has_namesake.then(|| "namesake".to_owned()));
        notes.extend(student.has_namesake.then(|| NAMESAKE.to_owned()));
        let used = student.days_used.map(|days| days.to_string()).unwrap_or_default();
        cells.extend([used, flags.join(" "), notes.join(" ")]);
        cells
    };
    sheet::render(
        [header.map(String::from).collect()].into_iter().chain(term.students.iter().map(row)),
    )
}

const HEADING: &str = "Marks for the term: ";

/// It holds only what the student's own feedback does. A flag may name a hidden case.
fn statement(term: &Term, student: &Standing) -> String {
    let mut lines = vec![format!("{HEADING}{}", student.person.label())];
    for (graded, entry) in term.assignments.iter().zip(&student.entries) {
        lines.push(String::new());
        let Some(Entry { mark, days, .. }) = entry else {
            lines.push(format!("{}. No mark: nothing was handed in", graded.name()));
            continue;
        };
        lines.push(format!("{}. {}", graded.name(), upload::comment(mark)));
        lines.extend(mark.notes.iter().map(|note| format!("  {note}")));
        let spent = days.filter(|days| *days > 0).map(|days| count(days as usize, "late day"));
        lines.extend(spent.map(|spent| format!("  This used {spent}.")));
    }
    let all = term.late_days;
    if all > 0 {
        lines.push(String::new());
        lines.push(match student.days_used {
            Some(used) => format!("Late days: {used} of {all} used, and {} left.", all - used),
            None => {
                format!("Late days: staff have still to settle how many of your {all} are left.")
            }
        });
    }
    lines.iter().map(|line| visible(line) + "\n").collect()
}

/// Each reason for which the term is not ready to go out.
pub fn faults(term: &Term, gradebook: Option<&TermGradebook>) -> Vec<Fault> {
    let pending = term.students.iter().flat_map(|student| {
        let pending = entries(term, student)
            .filter(|(_, entry)| entry.mark.is_pending() && entry.mark.total.is_none());
        pending.map(|(graded, _)| format!("{} in {}", student.person.label(), graded.name()))
    });
    let namesakes = term.students.iter().filter(|it| it.has_namesake).map(|it| it.person.label());
    let lists: [(Vec<_>, _, _); 2] = [
        (
            pending.collect(),
            "there is no mark yet for",
            "grades.csv flags each one; all other marks are good",
        ),
        (
            namesakes.collect(),
            "only a shared name could join up the work of",
            "each has a row for every assignment; settle their late work with `total` in the adjustments",
        ),
    ];
    let lists = lists.into_iter().filter(|(names, ..)| !names.is_empty());
    let own = lists.map(|(names, lead, help)| {
        Fault::new(format!("{lead} {}", some_of(names.iter().map(visible), 200))).help(help)
    });
    let columns = gradebook.iter().flat_map(|it| term.assignments.iter().zip(&it.columns));
    let doubts = columns.flat_map(|(graded, filled)| {
        filled
            .doubts
            .iter()
            .map(|it| Fault { cause: format!("{}: {}", graded.name(), it.cause), ..it.clone() })
    });
    doubts.chain(own).collect()
}

pub fn summary(term: &Term, gradebook: Option<&TermGradebook>, out: &Path) -> String {
    let (assignments, students) = (term.assignments.len(), term.students.len());
    let mut lines = vec![format!(
        "Marks for {} and {}.",
        count(assignments, "assignment"),
        count(students, "student")
    )];
    let width = term.assignments.iter().map(|it| it.name().chars().count()).max().unwrap_or(0);
    for (index, graded) in term.assignments.iter().enumerate() {
        let entries = || term.students.iter().filter_map(|it| it.entries[index].as_ref());
        let marked = entries().filter(|it| it.mark.total.is_some()).count();
        let mut line = format!(
            "  {:width$}  {marked} marked out of {}",
            graded.name(),
            points(graded.class().max)
        );
        let days: u32 = entries().filter_map(|it| it.days).sum();
        line.extend((days > 0).then(|| format!(", {} spent", count(days as usize, "late day"))));
        lines.push(line);
        let strangers = &graded.class().strangers;
        lines.extend((!strangers.is_empty()).then(|| {
            let names = some_of(strangers.iter().cloned(), 120);
            format!("    Given a time or an extension, but not in the download: {names}")
        }));
    }
    for (graded, filled) in gradebook.iter().flat_map(|it| term.assignments.iter().zip(&it.columns))
    {
        for (heading, names) in filled.lists().into_iter().filter(|(_, names)| !names.is_empty()) {
            lines.push(format!(
                "{}: {heading}: {}",
                graded.name(),
                some_of(names.iter().cloned(), 120)
            ));
        }
    }
    let line = |label: &str, name: &str| format!("{label:12}{}", out.join(name).display());
    lines.extend([String::new(), line("Marks", "grades.csv"), line("Statements", STATEMENTS)]);
    if let Some(filled) = gradebook.filter(|it| it.csv.is_some()) {
        let marks = count(filled.columns.iter().map(|it| it.count).sum(), "mark");
        lines.push(format!("{} ({marks} filled in)", line("Gradebook", "gradebook.csv")));
    }
    lines.iter().map(|line| visible(line) + "\n").collect()
}

pub fn json(term: &Term) -> Value {
    let assignment = |it: &Graded| {
        let due = it.due.as_ref().map(|due| due.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string());
        json!({"name": it.name(), "max": it.class().max, "due": due, "suite_commit": it.class().suite_commits.last()})
    };
    let mark = |(graded, Entry { mark, days, .. }): (&Graded, &Entry)| {
        json!({
            "assignment": graded.name(), "total": mark.total, "penalty": mark.penalty,
            "late": mark.late, "late_days": days, "flags": mark.flags, "notes": mark.notes,
        })
    };
    let student = |it: &Standing| {
        let marks: Value = entries(term, it).map(mark).collect();
        json!({"id": it.person.id, "name": it.person.name, "late_days_used": it.days_used, "marks": marks})
    };
    json!({
        "format": FORMAT,
        "late_days": term.late_days,
        "assignments": term.assignments.iter().map(assignment).collect::<Value>(),
        "students": term.students.iter().map(student).collect::<Value>(),
    })
}
