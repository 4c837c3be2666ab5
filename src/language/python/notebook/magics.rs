//! Turns a cell into Python, line for line. What only Jupyter can run becomes a marked comment,
//! which rules and linters pass over and `fairmark_notebook` carries out.

use std::sync::LazyLock;

use regex::Regex;

use super::open_statement::OpenStatement;
use crate::base::patterns::pattern;
use crate::language::Language;
use crate::language::python::Python;

const MARK: &str = "# jupyter: ";
const BODY_MARK: &str = "# | ";

/// The body of a cell that starts with one of these is Python.
const AROUND_PYTHON: &str = "%%time %%timeit %%capture %%prun";
/// magics.py has a method for each of these.
const CARRIED_OUT: &str = "%cat %cd %config %cp %env %ls %matplotlib %mkdir %mv %popd %pushd \
    %pwd %pylab %reset %reset_selective %rm %rmdir %run %set_env %sx %system %timeit %xdel \
    %%bash %%capture %%file %%python %%python3 %%script %%sh %%timeit %%writefile";
/// These only show something, so the student need not hear that they were skipped.
const ONLY_SHOWN: &str = "%aimport %autoreload %history %load_ext %lsmagic %pinfo %pprint \
    %precision %reload_ext %time %who %whos %xmode \
    %%HTML %%html %%javascript %%js %%latex %%markdown %%prun %%svg %%time";

fn is_among(name: &str, names: &str) -> bool {
    names.split_whitespace().any(|listed| listed == name)
}

/// A cell as Python.
#[derive(Default)]
pub struct Converted {
    /// It has one line for each of the cell's.
    pub text: String,
    /// The lines that would have had an effect in Jupyter, and have none here.
    pub skipped: Vec<String>,
}

pub fn convert(cell: &str) -> Converted {
    let (lines, mut converted) = (cleaned(cell), Converted::default());
    let (mut open, mut is_at_top, mut next) = (OpenStatement::default(), true, 0);
    while let Some(line) = lines.get(next) {
        next += 1;
        let (indent, code) = line.split_at(line.len() - line.trim_start().len());
        let name = code.split_whitespace().next().unwrap_or_default();
        if is_at_top && name.starts_with("%%") && !is_among(name, AROUND_PYTHON) {
            converted.foreign_cell(name, code, &lines[next..]);
            break;
        }
        is_at_top &= name.is_empty() || name.starts_with("%%");
        let Some((target, magic)) = split_magic(code).filter(|_| !open.goes_on()) else {
            open.read(line);
            converted.push(line);
            continue;
        };
        let (mut magic, first) = (magic.to_owned(), next);
        while let (Some(start), Some(more)) = (magic.strip_suffix('\\'), lines.get(next)) {
            magic = format!("{start} {more}");
            next += 1;
        }
        let python = converted.statement(indent, target, magic.trim_end());
        open.read(&python);
        converted.push(&python);
        converted.text += &"#\n".repeat(next - first);
    }
    converted
}

impl Converted {
    fn push(&mut self, line: &str) {
        self.text += line;
        self.text.push('\n');
    }

    /// A cell whose body is not Python.
    fn foreign_cell(&mut self, name: &str, first: &str, body: &[String]) {
        let is_shell = is_among(name, "%%bash %%sh %%script");
        let is_run = is_among(name, CARRIED_OUT)
            && !(is_shell && body.iter().any(|line| reaches_outside(line)));
        if !is_run && !is_among(name, ONLY_SHOWN) {
            self.skipped.push(name.to_owned());
        }
        self.push(&format!("{}{first}", if is_run { MARK } else { "# " }));
        for line in body {
            self.push(&format!("{BODY_MARK}{line}"));
        }
    }

    /// The line for one magic. `target` is empty, or the start of an assignment with its `=`.
    fn statement(&mut self, indent: &str, target: &str, magic: &str) -> String {
        static TIMED: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"^%(?:time(?: +--no-raise-error)?|prun(?: +-[lsTD] *\S+| +-[rq])*) +")
        });
        if let Some(timer) = TIMED.find(magic) {
            let code = &magic[timer.end()..];
            return match split_magic(code) {
                Some((inner, magic)) => self.statement(indent, &[target, inner].concat(), magic),
                None => {
                    format!("{indent}{target}{}{code}", if target.is_empty() { "" } else { " " })
                }
            };
        }
        let name = magic.split_whitespace().next().unwrap_or_default();
        let is_shell = name.starts_with('!') || is_among(name, "%sx %system");
        let is_run = match magic.strip_prefix(name).filter(|_| name.starts_with('%')) {
            Some(rest) => is_among(name, CARRIED_OUT) && !(is_shell && reaches_outside(rest)),
            None => is_shell && !reaches_outside(magic),
        };
        let is_help = name.starts_with('?') || name.ends_with('?');
        if !is_run && !is_help && !is_among(name, ONLY_SHOWN) {
            self.skipped.push(magic.to_owned());
        }
        // An assigned shell line gives what it printed, as `!!` does.
        let more = if is_run && !target.is_empty() && name.starts_with('!') { "!" } else { "" };
        let code = match (target, indent) {
            ("", "") => String::new(),
            // A block may not be left empty.
            ("", _) => "pass  ".to_owned(),
            _ if is_shell && !is_run => format!("{target} []  "),
            _ => format!("{target} None  "),
        };
        format!("{indent}{code}{}{more}{magic}", if is_run { MARK } else { "# " })
    }
}

/// If a line is not for Python, what it assigns to and the magic itself.
fn split_magic(code: &str) -> Option<(&str, &str)> {
    static MAGIC: LazyLock<Regex> = LazyLock::new(|| {
        let target = r"(?:[\w.,:*() ]|\[[^\]]*\])+=";
        pattern(&format!(r"^(?:({target}) *([%!].*)|([%!?].*|[\w.*\[\]]+\?\?? *))$"))
    });
    let found = MAGIC.captures(code)?;
    let target = found.get(1).map_or("", |target| target.as_str());
    Some((target, found.get(2).or(found.get(3))?.as_str()))
}

/// Whether a shell line installs or downloads. With no network it could only fail, take long, or
/// empty a file that the exercise provides.
fn reaches_outside(command: &str) -> bool {
    static TOOL: LazyLock<Regex> = LazyLock::new(|| {
        let tools =
            "pip3?|conda|mamba|uv|apt|apt-get|brew|npm|sudo|wget|curl|gdown|kaggle|git|jupyter";
        pattern(&format!(r"(?:^|[!;&|(]|-m)\s*(?:\S*/)?(?:{tools})(?:\s|$)"))
    });
    TOOL.is_match(command)
}

/// The cell's lines as Jupyter tidies them: with no indentation that they all have, no pasted
/// prompts, and a `%` before a magic that was typed without it.
fn cleaned(cell: &str) -> Vec<String> {
    static PROMPT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?:>>>|\.\.\.|In \[\d+\]:| *\.{3,}:)(?: |$)"));
    static BARE_MAGIC: LazyLock<Regex> = LazyLock::new(|| {
        let names = "cat|cd|cp|env|load_ext|ls|matplotlib|mkdir|mv|rm|run|time|timeit";
        pattern(&format!(r"^(?:{names}) +\S"))
    });
    static BARE_INSTALL: LazyLock<Regex> = LazyLock::new(|| pattern("^(?:pip3?|conda) install "));
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let first = cell.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let margin = &first[..first.len() - first.trim_start().len()];
    let has_margin = cell.lines().filter(is_code).all(|line| line.starts_with(margin));
    let has_prompts = PROMPT.is_match(first.trim_start()) && first.trim() != "...";
    let is_bare_magic = cell.trim().lines().count() == 1
        && BARE_MAGIC.is_match(cell.trim())
        && Python.parse(cell.trim()).first_error().is_some();
    let clean = |line: &str| {
        let line = line.strip_prefix(margin).filter(|_| has_margin).unwrap_or(line);
        if has_prompts {
            PROMPT.replace(line, "").into_owned()
        } else if (is_bare_magic && is_code(&line)) || BARE_INSTALL.is_match(line) {
            format!("%{line}")
        } else {
            line.to_owned()
        }
    };
    cell.lines().map(clean).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn converted(cell: &str) -> (String, usize) {
        let Converted { text, skipped } = convert(cell);
        assert_eq!(text.lines().count(), cell.lines().count());
        (text, skipped.len())
    }

    #[test]
    fn what_only_jupyter_can_run_becomes_a_comment() {
        for (cell, script, skipped) in [
            ("%cd data\nx = 1", "# jupyter: %cd data\nx = 1\n", 0),
            ("if x:\n    !echo 'it\ny = 2", "if x:\n    pass  # jupyter: !echo 'it\ny = 2\n", 0),
            ("names = !ls", "names = None  # jupyter: !!ls\n", 0),
            ("!pip install a \\\n  b\nx = 1", "# !pip install a    b\n#\nx = 1\n", 1),
            ("len?", "# len?\n", 0),
            ("%time x = f()", "x = f()\n", 0),
            ("x = %time f()", "x = f()\n", 0),
            ("%%time\nx = f()", "# %%time\nx = f()\n", 0),
            ("%%sql\nselect 1", "# %%sql\n# | select 1\n", 1),
            ("x = '('  # [\n%unknown", "x = '('  # [\n# %unknown\n", 1),
        ] {
            assert_eq!(converted(cell), (script.to_owned(), skipped), "{cell}");
        }
    }

    #[test]
    fn python_that_looks_like_a_magic_is_kept() {
        for cell in [
            "x = (7\n     % 2\n     != 0)\n",
            "x = 7 \\\n  % 2\n",
            "text = '''\n%d \\''' apples\n!\n'''\n",
            "x %= 2\ny = x != 1  # why?\n",
            "print('a = %d' % a)\n",
            "time = 3\n",
        ] {
            assert_eq!(converted(cell), (cell.to_owned(), 0));
        }
    }

    #[test]
    fn a_cell_may_be_indented_as_a_whole() {
        assert_eq!(converted("  if x:\n      y = 1").0, "if x:\n    y = 1\n");
    }
}
