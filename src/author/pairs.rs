//! Reads a folder of `NAME.in` and `NAME.out` files, as most courses already keep their tests.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Draft;
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::{size, some_of};
use crate::model::{Case, Outcome, Stdin};
use crate::suite::LARGEST_FILE;

const OUTPUT_EXTENSIONS: [&str; 3] = ["out", "ans", "expected"];

/// The input and output files that share a name. A proper pair has one of each.
#[derive(Default)]
struct PairedFiles {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
}

/// A case and its outcome for each pair. A pair says nothing of stderr or the exit status, so the
/// outcome has an empty stderr and status 0.
pub fn read(folder: &Path, blank: &Case) -> Result<Vec<Draft>> {
    let mut pairs: Vec<_> = find(folder)?.into_iter().collect();
    if pairs.is_empty() {
        return Err(Fault::new(format!("{} has no NAME.in and NAME.out files", folder.display()))
            .help("name the folder that holds them; the folders inside it are not searched"));
    }
    let is_odd = |pair: &PairedFiles| pair.inputs.len() != 1 || pair.outputs.len() != 1;
    let odd = pairs.iter().filter(|(_, pair)| is_odd(pair)).map(|(name, _)| format!("`{name}`"));
    let odd = some_of(odd.into_iter().collect::<Vec<_>>().into_iter(), 200);
    if !odd.is_empty() {
        return Err(Fault::new(format!("there is not exactly one input and one output for {odd}"))
            .help("each NAME.in needs its NAME.out, even if one is empty; nothing was imported"));
    }
    pairs.sort_by_cached_key(|(name, _)| counting_order(name));
    let load = |(name, pair): (String, PairedFiles)| {
        let (stdin, stdout) = (contents(&pair.inputs[0])?, contents(&pair.outputs[0])?);
        let mut case = Case { name: case_name(&name), ..blank.clone() };
        case.input.stdin = Stdin::Piped(stdin);
        Ok(Draft { case, outcome: Outcome { stdout, ..Outcome::default() } })
    };
    pairs.into_iter().map(load).collect()
}

/// Warns of what an editor or a shell adds when it saves a file, such as Windows line ends.
pub fn warnings(pairs: &[Draft]) -> Vec<String> {
    let has_mark = |bytes: &[u8]| encoding_rs::Encoding::for_bom(bytes).is_some();
    let warning = |is_odd: &dyn Fn(&[u8], &[u8]) -> bool, advice: &str| {
        let odd = pairs
            .iter()
            .filter(|pair| is_odd(&pair.case.input.stdin.bytes(), &pair.outcome.stdout));
        let names: Vec<_> = odd.map(|pair| pair.case.name.clone()).collect();
        (!names.is_empty()).then(|| format!("in {}, {advice}", some_of(names.into_iter(), 30)))
    };
    let warnings = [
        warning(
            &|input, output| has_mark(input) || has_mark(output),
            "a file starts with a byte-order mark, which few programs read or print",
        ),
        warning(
            &|input, _| input.contains_str("\r\n"),
            "the input has Windows line ends, so programs will read a \\r on each line",
        ),
        warning(
            &|_, output| output.contains_str("\r\n"),
            "the output has Windows line ends; set `compare.ignore_line_endings = true`",
        ),
    ];
    warnings.into_iter().flatten().collect()
}

fn find(folder: &Path) -> Result<BTreeMap<String, PairedFiles>> {
    let cannot = || format!("cannot read the folder {}", folder.display());
    let mut pairs = BTreeMap::<String, PairedFiles>::new();
    for entry in fs::read_dir(folder).context(cannot)? {
        let path = entry.context(cannot)?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        // macOS leaves a `._NAME.in` beside each file, and a compiler leaves an `a.out`.
        let is_compiled = path.ends_with("a.out") && !path.with_extension("in").exists();
        if name.starts_with('.') || !path.is_file() || is_compiled {
            continue;
        }
        if extension == "in" {
            pairs.entry(name).or_default().inputs.push(path);
        } else if OUTPUT_EXTENSIONS.contains(&extension.as_str()) {
            pairs.entry(name).or_default().outputs.push(path);
        }
    }
    Ok(pairs)
}

/// Escapes can make a snapshot four times as long as its output, and it must still load.
fn contents(path: &Path) -> Result<Vec<u8>> {
    let most = LARGEST_FILE / 4;
    if fs::metadata(path).is_ok_and(|about| about.len() >= most) {
        let problem =
            format!("{} is over the limit of {} for an import", path.display(), size(most));
        return Err(Fault::new(problem).help("move that pair out of the folder"));
    }
    disk::read(path)
}

/// Puts `test2` before `test10`.
fn counting_order(name: &str) -> (String, usize) {
    (name.replace(|c: char| c.is_ascii_digit(), ""), name.len())
}

fn case_name(file_stem: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_.+".contains(c);
    file_stem.split(|c| !is_plain(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}
