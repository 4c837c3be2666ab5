//! `fairmark add --faults`: proposes faulty solutions for an exercise in which students write tests.

use serde_json::json;

use super::global::Global;
use super::output::{Status, print, print_json};
use crate::author::faults::{self, Change, Proposals};
use crate::base::fault::Result;
use crate::base::text::{clip, count, visible};
use crate::model::Exercise;
use crate::report::json::FORMAT;

pub fn run(exercise: &Exercise, is_hidden: bool, global: &Global) -> Result<Status> {
    let engine = global.engine(global.suite()?, Vec::new())?;
    let Proposals { added, uncaught } = faults::add(&engine, exercise, is_hidden)?;
    if global.wants_json()? {
        let names: Vec<_> = added.iter().map(|change| &change.name).collect();
        let edit =
            |it: &Change| json!({"place": it.place, "before": it.lines[0], "after": it.lines[1]});
        let uncaught: Vec<_> = uncaught.iter().map(edit).collect();
        print_json(&json!({"format": FORMAT, "added": names, "uncaught": uncaught}))?;
        return Ok(Status::Success);
    }
    let mut text: String =
        added.iter().map(|it| shown(&format!("{}, {}", it.name, it.place), it)).collect();
    text += &match added.len() {
        0 => "There is no new fault to add.\n".to_owned(),
        number => format!(
            "Added {} to cases/{}.toml. Students see the names and the hints, so reword them, and delete any fault that the handout does not rule out.\n",
            count(number, "fault"),
            visible(&exercise.id)
        ),
    };
    if !uncaught.is_empty() {
        let mutants = count(uncaught.len(), "mutant");
        text += &format!(
            "\nLeft out: {mutants} that your tests pass. Add a test for any that is a real fault.\n"
        );
        text.extend(uncaught.iter().map(|it| shown(&it.place, it)));
    }
    print(text).map(|()| Status::Success)
}

fn shown(heading: &str, Change { lines: [before, after], .. }: &Change) -> String {
    format!("{heading}\n  - {}\n  + {}\n", clip(before, 100), clip(after, 100))
}
