//! What staff decide by hand. It lives in a file of theirs, so no regrade can undo it.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::hand_mark::check_amount;
use super::scope::{Fit, Scope};
use crate::base::fault::{Fault, Result};
use crate::class::lms::{Layout, Person, Roster, roster};
use crate::class::sheet::{self, SheetRow, Spreadsheet};
use crate::model::Exercise;

const ACTIONS: [&str; 3] = ["points", "total", "file"];

/// By student id.
pub type Adjustments = BTreeMap<String, Vec<Adjustment>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adjustment {
    pub action: Decision,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Decision {
    Add(f64),
    SetTotal(f64),
    /// Settles which file is the work.
    Choose {
        exercise: String,
        path: String,
    },
}

pub fn read(
    path: &Path,
    exercises: &[&Exercise],
    scope: &Scope,
    layout: Layout,
    people: &[&Person],
) -> Result<Adjustments> {
    let sheet = Spreadsheet::read(path, &roster::headings())?;
    if sheet.column(&ACTIONS).is_none() || sheet.column(&["reason"]).is_none() {
        return Err(sheet.fault("lacks a column").help(
            "it needs `student`, `reason`, and one of `points` (to add), `total` (to set) and `file`",
        ));
    }
    let roster = Roster::new(&sheet, layout, people);
    let mut adjustments = Adjustments::new();
    for row in &sheet.rows {
        sheet.check_width(row)?;
        let mut add = || {
            let fit = scope.fit(&sheet, row)?;
            if matches!(fit, Fit::Other | Fit::Unknown) {
                return Ok(());
            }
            let Some(adjustment) = parse(&sheet, row, exercises)? else { return Ok(()) };
            // Points for a whole assignment would be given again with each of its exercises.
            if fit == Fit::Whole
                || (fit == Fit::Part && matches!(adjustment.action, Decision::SetTotal(_)))
            {
                return Err(fit.mismatch(scope.target()));
            }
            let index = roster.one(row)?.ok_or_else(|| roster.stranger(row, people))?;
            let earlier = adjustments.entry(people[index].id.clone()).or_default();
            if earlier.iter().any(|other| other.action.contradicts(&adjustment.action)) {
                return Err(Fault::new("an earlier row already decides this for the student")
                    .help("keep one of the two"));
            }
            earlier.push(adjustment);
            Ok(())
        };
        add().map_err(|fault| sheet.at(row, fault))?;
    }
    Ok(adjustments)
}

impl Decision {
    fn contradicts(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::SetTotal(_), Self::SetTotal(_)) => true,
            (Self::Choose { exercise: a, .. }, Self::Choose { exercise: b, .. }) => a == b,
            _ => false,
        }
    }
}

/// A row with only a name is a place kept for later.
fn parse(
    sheet: &Spreadsheet,
    row: &SheetRow,
    exercises: &[&Exercise],
) -> Result<Option<Adjustment>> {
    let cell = |heading| row.cell(sheet.column(&[heading]));
    let reason = cell("reason").split_whitespace().collect::<Vec<_>>().join(" ");
    let full_mark = exercises.iter().map(|exercise| exercise.points()).sum();
    let number = |cell| number(cell, full_mark);
    let action = match ACTIONS.map(cell) {
        ["", "", ""] if reason.is_empty() => return Ok(None),
        [points, "", ""] if !points.is_empty() => Decision::Add(number(points)?),
        ["", total, ""] if !total.is_empty() => Decision::SetTotal(number(total)?),
        ["", "", path] if !path.is_empty() => Decision::Choose {
            exercise: exercise(cell("exercise"), path, exercises)?,
            path: path.into(),
        },
        _ => {
            return Err(Fault::new("a row must fill exactly one of `points`, `total` and `file`")
                .help("a student may have several rows"));
        }
    };
    if matches!(action, Decision::SetTotal(total) if total < 0.0) {
        return Err(
            Fault::new("a total cannot be below 0").help("to take points off, use `points`")
        );
    }
    if reason.is_empty() {
        return Err(Fault::new("this row has no reason").help("give one; the student will read it"));
    }
    Ok(Some(Adjustment { action, reason: reason.replace(char::is_control, "") }))
}

fn number(cell: &str, full_mark: f64) -> Result<f64> {
    let amount = sheet::number(cell).ok_or_else(|| {
        Fault::new(format!("`{}` is not a number of points", cell.escape_debug()))
            .help("write it like 2.5 or -3")
    })?;
    check_amount(amount, full_mark).map(|()| amount)
}

/// The exercise named, or else the only one that the file could be for.
fn exercise(named: &str, path: &str, exercises: &[&Exercise]) -> Result<String> {
    let name = path.rsplit('/').next().unwrap_or_default();
    let fits = |exercise: &&&Exercise| match named {
        "" if exercises.len() == 1 => true,
        "" => crate::submission::names::likeness(name, &exercise.file).is_some(),
        _ => exercise.id == named,
    };
    match exercises.iter().filter(fits).collect::<Vec<_>>()[..] {
        [exercise] => Ok(exercise.id.clone()),
        _ => {
            let ids: Vec<_> = exercises.iter().map(|exercise| exercise.id.as_str()).collect();
            Err(Fault::new(format!("it is not clear which exercise {path} is for"))
                .help(format!("put one of {} in a column `exercise`", ids.join(", "))))
        }
    }
}
