//! Turns a Jupyter notebook into a Python script, and a line of that script back into a cell.
//!
//! The script has each code cell under a heading, `# ---- cell 3 ----`. Cells are numbered from 1,
//! text cells included, as editors number them.

use bstr::ByteSlice;
use serde::Deserialize;

use super::magics::append_cell;
use super::tool::on_file;
use crate::base::fault::Result;
use crate::base::paths;
use crate::base::text::{clip, some_of};
use crate::language::ToolCommand;
use crate::model::{Exercise, File};

const EXTENSION: &str = ".ipynb";
const HEADING: &str = "# ---- cell ";

#[derive(Deserialize)]
struct Notebook {
    cells: Option<Vec<NotebookCell>>,
    #[serde(default)]
    metadata: serde_json::Value,
}

#[derive(Deserialize)]
struct NotebookCell {
    cell_type: String,
    #[serde(default)]
    source: Option<CellSource>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a cell's source is not text")]
enum CellSource {
    Whole(String),
    Lines(Vec<String>),
}

impl NotebookCell {
    fn text(&self) -> String {
        let text = match &self.source {
            Some(CellSource::Whole(text)) => text.clone(),
            Some(CellSource::Lines(lines)) => lines.concat(),
            None => String::new(),
        };
        text.replace("\r\n", "\n").replace('\r', "\n")
    }
}

/// A notebook's code cells, as one Python file.
pub struct NotebookScript {
    pub text: String,
    /// A sentence on the lines that only Jupyter can run, if there are any.
    note: Option<String>,
}

/// Whether this file is a notebook that is graded as its script. An exercise that asks for a
/// notebook and has commands of its own gets the JSON.
pub fn is_opened(file: &File, exercise: &Exercise) -> bool {
    let has_commands = exercise.build.is_some() || exercise.run.is_some();
    // A notebook that was only renamed would run as one harmless dict.
    let is_renamed =
        file.bytes.trim_ascii_start().starts_with(b"{") && file.bytes.contains_str("\"nbformat\"");
    !(has_commands && has_extension(&exercise.file))
        && (has_extension(&file.path) || (file.path.ends_with(".py") && is_renamed))
}

fn has_extension(path: &str) -> bool {
    paths::split(path).1.eq_ignore_ascii_case(EXTENSION)
}

/// The other name under which the same Python may be handed in: `a.ipynb` for `a.py`, and back.
pub fn twin_name(path: &str) -> Option<String> {
    match paths::split(path) {
        (stem, ".py") => Some(format!("{stem}{EXTENSION}")),
        (stem, _) => has_extension(path).then(|| format!("{stem}.py")),
    }
}

/// The name under which Python can run and import it.
pub fn script_name(path: &str) -> String {
    twin_name(path).filter(|_| has_extension(path)).unwrap_or_else(|| path.to_owned())
}

/// The command that comments out the cells which do not compile, and its files.
pub fn check_command(script: &File) -> Result<(ToolCommand, Vec<File>)> {
    on_file(include_str!("notebook_check.py"), script)
}

/// Tells the student of a notebook's lines that were skipped.
pub fn note(file: &File, exercise: &Exercise) -> Option<String> {
    is_opened(file, exercise).then(|| script(file).ok()?.note)?
}

/// Every cell, text cells too, for staff to read. `None` if the file is not a sound notebook.
pub fn readable(file: &File) -> Option<String> {
    let cells = has_extension(&file.path).then(|| cells(file).ok())??;
    let shown = |(number, cell): (usize, NotebookCell)| {
        let kind = if cell.cell_type == "code" { "" } else { " (text)" };
        format!("{HEADING}{number} ----{kind}\n{}\n", cell.text().trim_end())
    };
    Some((1..).zip(cells).map(shown).collect())
}

/// `Err` is a sentence for the student.
pub fn script(file: &File) -> Result<NotebookScript, String> {
    let name = clip(&file.path, 100);
    let cells = cells(file).map_err(|fault| format!("{name} {fault}."))?;
    let (mut text, mut skipped) = (String::new(), Vec::new());
    for (number, cell) in (1..).zip(cells).filter(|(_, cell)| cell.cell_type == "code") {
        let source = cell.text();
        if !source.trim().is_empty() {
            text += &format!("{HEADING}{number} ----\n");
            let placed = |line: String| format!("`{}` in cell {number}", clip(line, 40));
            skipped.extend(append_cell(&source, &mut text).into_iter().map(placed));
        }
    }
    let skipped = (!skipped.is_empty()).then(|| some_of(skipped.into_iter(), 160));
    let note = skipped.map(|all| format!("Magics and shell lines are skipped in {name}: {all}."));
    Ok(NotebookScript { text, note })
}

/// `Err` is the rest of a sentence that starts with the file's name.
fn cells(File { bytes, .. }: &File) -> Result<Vec<NotebookCell>, String> {
    let unreadable =
        |cause: &str| format!("cannot be read as a notebook: {cause}. Save it again from Jupyter");
    let notebook: Notebook = serde_json::from_slice(bytes).map_err(|error| match bytes.trim() {
        [] => unreadable("it is empty"),
        all if all.contains_str("\n<<<<<<< ") => unreadable("it holds the marks of a Git conflict"),
        [b'{', ..] if error.is_eof() => unreadable("it is cut short"),
        [b'{', ..] => unreadable(&clip(error.to_string(), 200)),
        _ => unreadable("it is not JSON"),
    })?;
    let language = notebook.metadata["kernelspec"]["language"].as_str().unwrap_or_default();
    if !language.is_empty() && !language.to_lowercase().contains("python") {
        return Err(format!("is a notebook in {}, and not in Python", clip(language, 40)));
    }
    notebook.cells.ok_or_else(|| unreadable("it has no list of cells"))
}

/// Whether this is the script of a notebook.
pub fn is_script(source: &[u8]) -> bool {
    source.starts_with(HEADING.as_bytes())
}

/// The file that Python is given for a source file. A notebook's script is put in comments, above
/// code that runs it a cell at a time.
pub fn runnable(source: File) -> File {
    if !is_script(&source.bytes) {
        return source;
    }
    let commented = source.bytes.lines().flat_map(|line| [b"#| ", line, b"\n"].concat());
    let runner =
        serde_json::Value::from(concat!(include_str!("notebook_run.py"), "run_cells(names)"));
    let start = format!("exec({runner}, {{'names': globals()}})\n");
    File { bytes: commented.chain(start.into_bytes()).collect(), ..source }
}

/// A cell of a script.
pub struct CellHeading<'a> {
    pub number: usize,
    /// The line of the script that the heading is on.
    pub line: usize,
    /// For a cell that does not compile, what notebook_check.py found: "line 2: invalid syntax".
    pub error: &'a [u8],
}

pub fn headings(script: &[u8]) -> Vec<CellHeading<'_>> {
    let lines = (1..).zip(script.lines());
    let found = lines.filter_map(|(line, text)| {
        let (number, error) = text.strip_prefix(HEADING.as_bytes())?.split_once_str(" ----")?;
        Some(CellHeading { number: number.to_str().ok()?.parse().ok()?, line, error: error.trim() })
    });
    found.collect()
}
