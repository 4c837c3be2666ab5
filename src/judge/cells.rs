//! What is different in the judgement of a notebook: places are cells, and one failing cell is
//! forgiven if the output is right all the same.

use regex::{Captures, Regex};

use super::Run;
use super::explain::last_traceback;
use crate::base::text::clip;
use crate::language::document::CellHeading;
use crate::language::{self, document};
use crate::model::{Action, Case, End, Evidence, File, Judgement, Outcome, Verdict};

/// Scratch cells are normal in a notebook, and the later cells have run. `None` if no cell failed.
pub fn without_failed_cell(run: &Run) -> Option<Outcome> {
    // Most runs end as they should, and their source is then not searched for cells.
    let main = run.sources.first().filter(|_| run.actual.end == End::Exit(1))?;
    document::headings(main).first()?;
    let is_one_run = matches!(run.case.action, Action::Run) && !run.actual.is_of_script_runs();
    let start = last_traceback(language::of(&main.path)?, &run.actual.stderr)?;
    (is_one_run && run.expected.end == End::Exit(0)).then(|| Outcome {
        end: End::Exit(0),
        stderr: run.actual.stderr[..start].to_vec(),
        ..run.actual.clone()
    })
}

/// The failed cell may be only scratch work, so a wrong output of the later cells is told too.
pub fn with_later_cells(run: &Run, mut crash: Judgement, later: &Judgement) -> Judgement {
    if !run.expected.stdout.starts_with(&run.actual.stdout) {
        let detail = format!("The later cells ran all the same. {}", later.message);
        crash.evidence.details.push(detail);
    }
    crash
}

/// Rewrites each line number of a notebook's script as a cell, and a line in that cell.
pub fn in_cells(mut judgement: Judgement, case: &Case, sources: &[File]) -> Judgement {
    let main = sources.first().filter(|_| judgement.verdict.is_failure());
    let cells = main.map(document::headings).unwrap_or_default();
    let Some(main) = main.filter(|_| !cells.is_empty()) else { return judgement };
    let Evidence { cause, details, advice, location, .. } = &mut judgement.evidence;
    // The notebook's own file has no such line for an editor to go to.
    let located = location.take_if(|at| at.file == main.path).map(|at| at.line);
    // In a run, "line 2" is most often a line of the input or the output.
    let is_of_source = |line| match case.action {
        Action::Run | Action::Steps(_) => {
            judgement.verdict != Verdict::WrongOutput && located == Some(line)
        }
        _ => true,
    };
    let file = regex::escape(&main.path);
    let places = format!(
        r#"\B'[^']*'\B|\B"[^"]*"\B|(?<file>[\w./-]*{file}|\S+\.\w+)(?:, line |:)(?<at>\d+)|(?<word>\b(?:on l|l|L))ine (?<bare>\d+)(?<of> of (?:{file})?)?"#
    );
    let places = Regex::new(&places).expect("the file's name is escaped");
    let rewrite = |found: &Captures| {
        let line = found.name("at").or(found.name("bare"))?.as_str().parse().ok()?;
        let place = document::place(&cells, line)?;
        if let Some(file) = found.name("file") {
            return (file.as_str() == main.path).then(|| format!("{}, cell {place}", main.path));
        }
        let of = found.name("of").map_or("", |of| of.as_str());
        let start = match &found["word"] {
            "L" => "Cell",
            "l" => "cell",
            _ => "in cell",
        };
        (of != " of " && (!of.is_empty() || is_of_source(line)))
            .then(|| format!("{start} {place}{of}"))
    };
    // An indented detail is a line of the student's code.
    let sentences = details.iter_mut().filter(|line| !line.starts_with(' '));
    for text in sentences.chain(advice).chain([cause, &mut judgement.message]) {
        let or_as_it_is = |found: &Captures| rewrite(found).unwrap_or_else(|| found[0].to_owned());
        *text = places.replace_all(text, or_as_it_is).into_owned();
    }
    let broken = cells.iter().filter(|cell| !cell.error.is_empty()).take(3);
    details.extend(broken.map(|CellHeading { number, error, .. }| {
        format!("Cell {number} was not run, for a syntax error on its {}", clip(error, 200))
    }));
    judgement
}
