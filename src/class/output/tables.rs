//! The marks as `grades.csv`, and the moves as `changes.csv`.

use super::published::{Published, StudentRow};
use crate::base::fault::Result;
use crate::base::text::points;
use crate::class::policy::{Assessment, cell};
use crate::class::sheet;
use crate::class::store::Move;

const BEFORE_EXERCISES: [&str; 10] =
    ["id", "name", "email", "total", "max", "raw", "penalty", "misnamed", "kept", "adjustment"];
const AFTER_EXERCISES: [&str; 4] = ["submitted", "late", "flags", "notes"];

pub fn grades(outcome: &Published) -> Result<Vec<u8>> {
    // The prefix keeps an exercise called `total` apart from the total.
    let exercises = outcome.class.exercises.iter().map(|id| format!("raw:{id}"));
    let header = BEFORE_EXERCISES.map(String::from).into_iter().chain(exercises);
    let has_rubric = !outcome.class.rubric.is_empty();
    let last = AFTER_EXERCISES.into_iter().chain(has_rubric.then_some("rubric"));
    let has_extensions = outcome.rows.iter().any(|row| !row.extension.is_empty());
    let last = last.chain(has_extensions.then_some("extension"));
    let header = header.chain(last.map(String::from)).collect();
    let rows = outcome.rows.iter().map(|row| {
        let extension = has_extensions.then(|| row.extension.clone());
        grade(row, has_rubric).into_iter().chain(extension).collect()
    });
    sheet::render(std::iter::once(header).chain(rows))
}

fn grade(StudentRow { person, mark, repairs, .. }: &StudentRow, has_rubric: bool) -> Vec<String> {
    let mut cells = vec![person.id.clone(), person.name.clone(), person.email.clone()];
    cells.extend([cell(mark.total), points(mark.max), cell(mark.raw)]);
    let corrections = [mark.penalty, mark.misnamed, mark.kept, mark.adjustment];
    cells.extend(corrections.map(|amount| cell(mark.total.and(Some(amount)))));
    cells.extend(mark.exercises.iter().copied().map(cell));
    let flags = mark.flags.iter().map(|flag| &flag.message);
    let by_hand = mark.by_hand.iter().flat_map(Assessment::sentences);
    let notes: Vec<_> = flags.chain(&mark.notes).chain(repairs).cloned().chain(by_hand).collect();
    cells.extend([mark.submitted.clone(), mark.late.clone()]);
    cells.extend([mark.flag_names().join(" "), notes.join(" | ")]);
    cells.extend(has_rubric.then(|| cell(mark.raw.map(|_| mark.rubric()))));
    cells
}

pub fn changes(moves: &[Move]) -> Result<Vec<u8>> {
    let header = ["id", "name", "before", "after", "why"].map(String::from).to_vec();
    let row = |Move { person, before, after, why }: &Move| {
        vec![person.id.clone(), person.name.clone(), cell(*before), cell(*after), why.clone()]
    };
    sheet::render(std::iter::once(header).chain(moves.iter().map(row)))
}
