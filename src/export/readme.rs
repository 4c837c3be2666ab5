//! The page that tells a student what to do with a handout.

use crate::base::text::points;
use crate::model::{Exercise, File};

pub const README: &str = "README.md";

pub fn readme(exercises: &[Exercise]) -> File {
    let cell = |text: &str| text.replace('|', "\\|").replace('\n', " ");
    let row = |exercise: &Exercise| {
        let Exercise { id, title, file, .. } = exercise;
        let name = if title == id { format!("`{id}`") } else { format!("`{id}`: {}", cell(title)) };
        let assignment = cell(exercise.assignment.as_deref().unwrap_or_default());
        format!("| {assignment} | {name} | `{}` | {} |\n", cell(file), points(exercise.points()))
    };
    let first = exercises.first().map_or("EXERCISE", |exercise| &exercise.id);
    let text = include_str!("templates/README.md")
        .replace("@FIRST@", &shlex::try_quote(first).unwrap_or_default())
        .replace("@ROWS@\n", &exercises.iter().map(row).collect::<String>());
    File::new(README, text)
}
