//! All that staff need to settle one student's mark, as JSON for the report and the marking page:
//! the code, each failed case with its input, and the marks given by hand. Nothing is hidden.

use serde_json::{Value, json};

use super::colours::runs;
use crate::base::digest::Digest;
use crate::base::disk;
use crate::base::text::{count, points, size, visible};
use crate::class::policy::Remark;
use crate::class::store::{CaseInfo, Class, Record, SourceFile, Sources};
use crate::model::{CaseResult, ExerciseResult};
use crate::report::human;

/// The first case of this many causes is always shown with its output.
const ALWAYS_DRAWN: usize = 3;
/// The bytes of further output in a report, which the students share equally.
const REPORT_OUTPUT: usize = 6_000_000;

/// How many bytes of one exercise a page has room for.
#[derive(Clone, Copy)]
struct Allowance {
    code: usize,
    output: usize,
}

/// A dossier for the report, as JSON that is safe inside a script element. It names each failure by
/// a digest, because many students fail a case with the very same words and output.
pub struct PackedDossier {
    pub json: String,
    /// The JSON of each failure, with its digest.
    pub failures: Vec<(String, String)>,
}

impl PackedDossier {
    pub fn of(record: &Record, class_size: usize) -> Self {
        let shares = (class_size * record.results.exercises.len()).max(1);
        let output = (REPORT_OUTPUT / shares).min(100_000);
        let mut dossier = within(record, Allowance { code: 60_000, output });
        let mut failures = Vec::new();
        let causes = items(&mut dossier["exercises"]).flat_map(|it| items(&mut it["failures"]));
        for failure in causes.flat_map(items) {
            let json = embedded(failure);
            let digest = Digest::default().part(&json).finish()[..16].to_owned();
            *failure = json!(digest);
            failures.push((digest, json));
        }
        Self { json: embedded(&dossier), failures }
    }
}

fn items(list: &mut Value) -> impl Iterator<Item = &mut Value> {
    list.as_array_mut().into_iter().flatten()
}

/// For the marking page, which shows one student at a time.
pub fn dossier(record: &Record) -> Value {
    within(record, Allowance { code: 400_000, output: 2_000_000 })
}

fn within(record: &Record, allowance: Allowance) -> Value {
    let Record { person, mark, results, .. } = record;
    let exercise = |(index, result): (usize, &ExerciseResult)| {
        let (sources, assessment) = (&record.sources[index], &mark.by_hand[index]);
        let criteria = assessment.criteria.iter();
        let remarks = assessment.remarks.iter();
        let raw = mark.exercises.get(index).copied().flatten().map_or("–".into(), points);
        let passed = result.tally().passed;
        json!({
            "id": result.id,
            "title": result.title,
            "score": format!("{raw} of {}", points(result.max())),
            "tally": format!("{passed} of {} passed", count(result.cases.len(), "case")),
            "notes": result.notes,
            "work": sources.digest.as_deref().unwrap_or_default(),
            "files": files(result, sources, allowance.code),
            "failures": failures(result, allowance.output),
            "criteria": criteria.map(|award| json!([award.title, award.outcome()])).collect::<Value>(),
            "remarks": remarks.map(remark).collect::<Value>(),
        })
    };
    let flags =
        mark.flags.iter().map(|flag| json!({"kind": flag.kind.name(), "message": flag.message}));
    json!({
        "id": person.id, "name": person.name, "email": person.email, "label": person.label(),
        "headline": mark.headline(),
        "account": mark.account(),
        "notes": mark.notes,
        "flags": flags.into_iter().collect::<Value>(),
        "exercises": results.exercises.iter().enumerate().map(exercise).collect::<Value>(),
    })
}

/// What is the same for every student, by each case's label.
pub fn case_list(class: &Class) -> Value {
    let about = |case: &CaseInfo| {
        let CaseInfo { name, title, hidden, input, .. } = case;
        (
            case.label(),
            json!({"name": name, "title": title, "hidden": hidden, "input": input, "points": points(case.points)}),
        )
    };
    class.cases.iter().map(about).collect()
}

/// JSON that is safe inside a script element, which only a `<` could end.
pub fn embedded(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

fn remark(remark: &Remark) -> Value {
    let Remark { file, line, text, .. } = remark;
    json!({"file": file, "line": line, "text": text, "with_place": remark.with_place()})
}

fn files(result: &ExerciseResult, sources: &Sources, mut room: usize) -> Value {
    let absent = |why: &str| json!([{"path": result.file, "text": "", "remark": why}]);
    match &sources.files[..] {
        [] if sources.digest.is_none() => {
            absent("The code is not stored. Run the same `fairmark grade` again to see it.")
        }
        [] => absent("No file was graded."),
        files => files.iter().map(|file| listing(file, &mut room)).collect(),
    }
}

/// The text of a file, with any character that could hide or reorder code drawn as an escape.
fn listing(file: &SourceFile, room: &mut usize) -> Value {
    let bytes = file.shown();
    let head = &bytes[..bytes.len().min(*room)];
    let whole = size(bytes.len() as u64);
    if head.contains(&0) {
        return json!({"path": file.path, "text": "", "remark": format!("It is not text ({whole}).")});
    }
    let is_cut = head.len() < bytes.len();
    let text = disk::decode(&bytes);
    let text = &text[..if is_cut { text.floor_char_boundary(head.len()) } else { text.len() }];
    *room -= head.len();
    let line = |line: &str| line.split('\t').map(visible).collect::<Vec<_>>().join("\t");
    let remark =
        is_cut.then(|| format!("It is too long to show whole ({whole}). It is all in sources/."));
    json!({"path": file.path, "text": text.lines().map(line).collect::<Vec<_>>().join("\n"), "remark": remark})
}

/// The failed cases, in one list for each cause. Past `room`, a case keeps its
/// sentence and loses its output.
fn failures(result: &ExerciseResult, mut room: usize) -> Value {
    let mut failure = |case: &CaseResult, is_first: bool| {
        let (judgement, evidence) = (&case.judgement, &case.judgement.evidence);
        let is_drawn = is_first || (room > 0 && judgement.has_run());
        let drawn = if is_drawn { human::evidence(evidence) } else { String::new() };
        room = room.saturating_sub(drawn.len());
        let worth = match judgement.verdict.is_graded() {
            true => format!("−{}", points(case.max - case.score())),
            false => "not graded".into(),
        };
        json!({
            "label": format!("{}/{}", result.id, case.name),
            "worth": worth,
            "message": judgement.message,
            "has_run": judgement.has_run(),
            "runs": is_drawn.then(|| runs(&drawn)),
            "advice": evidence.advice.as_ref().filter(|_| is_drawn),
            "location": evidence.location,
        })
    };
    let cause = |(nth, cases): (usize, Vec<&CaseResult>)| {
        let cases = cases.into_iter().enumerate();
        cases
            .map(|(place, case)| failure(case, place == 0 && nth < ALWAYS_DRAWN))
            .collect::<Value>()
    };
    human::faults(result).into_iter().enumerate().map(cause).collect()
}
