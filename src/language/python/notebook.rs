//! Turns a Jupyter notebook into a Python script, and a line of that script back into a cell.
//!
//! The script has each code cell under a heading, `# ---- cell 3 ----`. Cells are numbered from 1,
//! text cells included, as editors number them.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::Regex;
use serde::Deserialize;

use super::tool::on_file;
use crate::base::fault::Result;
use crate::base::paths;
use crate::base::text::{clip, some_of};
use crate::language::ToolCommand;
use crate::model::{Exercise, File};

const EXTENSION: &str = ".ipynb";
const HEADING: &str = "# ---- cell ";
/// The body of a cell that starts with one of these is Python. Any other `%%` cell is not.
const PYTHON_CELL_MAGICS: [&str; 4] = ["%%time", "%%timeit", "%%capture", "%%prun"];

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

/// `Err` is a sentence for the student.
pub fn script(file: &File) -> Result<NotebookScript, String> {
    let name = clip(&file.path, 100);
    let notebook: Notebook = serde_json::from_slice(&file.bytes).map_err(|error| {
        let cause = match () {
            () if file.bytes.trim().is_empty() => "it is empty".into(),
            () if file.bytes.contains_str("\n<<<<<<< ") => {
                "it holds the marks of a Git conflict".into()
            }
            () if !file.bytes.trim_ascii_start().starts_with(b"{") => "it is not JSON".into(),
            () if error.is_eof() => "it is cut short".into(),
            () => clip(error.to_string(), 200),
        };
        format!("{name} cannot be read as a notebook: {cause}. Save it again from Jupyter.")
    })?;
    let cells = notebook.cells.ok_or_else(|| {
        format!("{name} has no list of cells, so it is no notebook of today's format. Save it again from Jupyter.")
    })?;
    let language = notebook.metadata["kernelspec"]["language"].as_str();
    if let Some(other) =
        language.filter(|name| !name.is_empty() && !name.to_lowercase().contains("python"))
    {
        return Err(format!("{name} is a notebook in {}, and not in Python.", clip(other, 40)));
    }
    let (mut text, mut skipped) = (String::new(), Vec::new());
    for (number, cell) in (1..).zip(cells).filter(|(_, cell)| cell.cell_type == "code") {
        let source = match cell.source {
            Some(CellSource::Whole(text)) => text,
            Some(CellSource::Lines(lines)) => lines.concat(),
            None => String::new(),
        };
        if !source.trim().is_empty() {
            text += &format!("{HEADING}{number} ----\n");
            let magics = append_cell(&source.replace("\r\n", "\n").replace('\r', "\n"), &mut text);
            skipped
                .extend(magics.iter().map(|line| format!("`{}` in cell {number}", clip(line, 40))));
        }
    }
    let note = (!skipped.is_empty()).then(|| {
        format!(
            "Magics and shell lines are skipped in {name}: {}.",
            some_of(skipped.into_iter(), 160)
        )
    });
    Ok(NotebookScript { text, note })
}

/// Writes one line for each of the cell's, and returns those that only Jupyter can run.
fn append_cell(source: &str, script: &mut String) -> Vec<String> {
    static MAGIC: LazyLock<Regex> = LazyLock::new(|| {
        let forms = r"[%!?].*|[\w., ]+= *[%!].*|[\w.]+\?\?? *|(?:pip3?|conda) install .*";
        Regex::new(&format!("^(?:{forms})$")).expect("a fixed pattern is valid")
    });
    // As Jupyter does, this drops the indentation that the whole cell has.
    let first = source.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let margin = &first[..first.len() - first.trim_start().len()];
    let word = first.split_whitespace().next().unwrap_or_default();
    if word.starts_with("%%") && !PYTHON_CELL_MAGICS.contains(&word) {
        script.extend(source.lines().map(|line| format!("# {line}\n")));
        return vec![word.to_owned()];
    }
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let has_margin = source.lines().filter(is_code).all(|line| line.starts_with(margin));
    let (mut open, mut skipped) = (OpenStatement::default(), Vec::new());
    for line in source.lines() {
        let line = line.strip_prefix(margin).filter(|_| has_margin).unwrap_or(line);
        let (indent, code) = line.split_at(line.len() - line.trim_start().len());
        let python = if open.goes_on() || !MAGIC.is_match(code) {
            line.to_owned()
        } else if let Some(timed) = code.strip_prefix("%time ") {
            skipped.push("%time".to_owned());
            format!("{indent}{}", timed.trim_start())
        } else {
            skipped.push(code.to_owned());
            // A block may not be left empty.
            format!("{indent}{}# {code}", if indent.is_empty() { "" } else { "pass  " })
        };
        open.read(&python);
        *script += &(python + "\n");
    }
    skipped
}

/// What earlier lines have left open. There, a line that starts with `%` or `!=` is Python.
#[derive(Default)]
struct OpenStatement {
    quote: Option<&'static str>,
    brackets: usize,
    has_backslash: bool,
}

impl OpenStatement {
    fn goes_on(&self) -> bool {
        self.quote.is_some() || self.brackets > 0 || self.has_backslash
    }

    fn read(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        self.has_backslash = false;
        while let [byte, ..] = rest {
            let starts = |mark: &&str| rest.starts_with(mark.as_bytes());
            let mut length = 1;
            match (self.quote, byte) {
                (_, b'\\') => (length, self.has_backslash) = (2, rest.len() == 1),
                (Some(mark), _) if starts(&mark) => (length, self.quote) = (mark.len(), None),
                (None, b'#') => break,
                (None, b'(' | b'[' | b'{') => self.brackets += 1,
                (None, b')' | b']' | b'}') => self.brackets = self.brackets.saturating_sub(1),
                (None, _) => {
                    self.quote = ["'''", "\"\"\"", "'", "\""].into_iter().find(starts);
                    length = self.quote.map_or(1, str::len);
                }
                (Some(_), _) => {}
            }
            rest = &rest[length.min(rest.len())..];
        }
        self.quote.take_if(|mark| mark.len() == 1 && !self.has_backslash);
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    fn converted(cell: &str) -> (String, usize) {
        let mut script = String::new();
        let skipped = append_cell(cell, &mut script).len();
        assert_eq!(script.lines().count(), cell.lines().count());
        (script, skipped)
    }

    #[test]
    fn what_only_jupyter_can_run_is_commented_out() {
        for (cell, script) in [
            ("%matplotlib inline\nx = 1", "# %matplotlib inline\nx = 1\n"),
            ("if x:\n    !echo 'it\ny = 2", "if x:\n    pass  # !echo 'it\ny = 2\n"),
            ("names = !ls", "# names = !ls\n"),
            ("len?", "# len?\n"),
            ("%time x = f()", "x = f()\n"),
            ("%%time\nx = f()", "# %%time\nx = f()\n"),
            ("%%bash\nx=1", "# %%bash\n# x=1\n"),
            ("x = '('  # [\n!ls", "x = '('  # [\n# !ls\n"),
        ] {
            assert_eq!(converted(cell), (script.to_owned(), 1), "{cell}");
        }
    }

    #[test]
    fn python_that_looks_like_a_magic_is_kept() {
        for cell in [
            "x = (7\n     % 2\n     != 0)\n",
            "x = 7 \\\n  % 2\n",
            "text = '''\n%d \\''' apples\n!\n'''\n",
            "x %= 2\ny = x != 1  # why?\n",
        ] {
            assert_eq!(converted(cell), (cell.to_owned(), 0));
        }
    }

    #[test]
    fn a_cell_may_be_indented_as_a_whole() {
        assert_eq!(converted("  if x:\n      y = 1").0, "if x:\n    y = 1\n");
    }
}
