//! CSV files, read as a spreadsheet may have saved them, and written so that none runs a cell.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use csv_core::ReadFieldResult;
use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::UnicodeNormalization;

use crate::base::disk;
use crate::base::encoding::{self, Provenance};
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::clip;

/// Titles and blank rows may stand above the header.
const HEADER_WITHIN: usize = 20;
/// A row this full is a header in any language, since no title has so many cells.
const WIDE: usize = 7;

pub struct Spreadsheet {
    path: String,
    pub header: Vec<String>,
    /// Those below the header that hold anything, each at least as wide as the header.
    pub rows: Vec<SheetRow>,
    /// The header as it is written back, with any byte-order mark, and the end of each line.
    written_header: String,
    line_end: &'static str,
    encoding: &'static Encoding,
}

#[derive(Default)]
pub struct SheetRow {
    /// Its place in [`Spreadsheet::rows`].
    pub index: usize,
    pub line: usize,
    pub cells: Vec<String>,
    /// The cells as a file with commas has them, with their quotes.
    written: Vec<String>,
    /// A quotation mark that was never closed took the lines after it into one of its cells.
    is_runaway: bool,
}

impl Spreadsheet {
    /// The header is the first row of several cells that has one of `headings`.
    pub fn read(path: &Path, headings: &[&str]) -> Result<Self> {
        let (bytes, path) = (disk::read(path)?, path.display().to_string());
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(Fault::new(format!("{path} is a workbook")).help("save it as CSV"));
        }
        let (mut text, encoding) = encoding::decode(&bytes, Provenance::Anywhere);
        if !text.contains('\n') {
            text = text.replace('\r', "\n");
        }
        text.push('\n');
        let is_header = |row: &SheetRow| {
            let known = |cell: &String| headings.iter().any(|heading| same_heading(cell, heading));
            let is_wide = row.cells.iter().filter(|cell| !cell.is_empty()).count() >= WIDE;
            row.cells.len() > 1 && (is_wide || row.cells.iter().any(known))
        };
        let reading = |delimiter| {
            let mut rows = rows(&text, delimiter);
            let header = rows.by_ref().take(HEADER_WITHIN).find(is_header)?;
            Some((header, rows, delimiter))
        };
        let readings = b"|\t;,".iter().copied().filter_map(reading);
        let Some((header, rows, delimiter)) =
            readings.max_by_key(|(header, ..)| header.cells.len())
        else {
            return Err(Fault::new(format!("{path} has no header row that names its columns"))
                .help(format!("it must be CSV, with a column such as `{}`", headings[0])));
        };
        let mut rows: Vec<_> = rows.collect();
        if let Some(SheetRow { line, .. }) = rows.iter().chain([&header]).find(|row| row.is_runaway)
        {
            return Err(Fault::new(format!("{path}:{line}: a cell opens a double quote and does not close it"))
                .help("close it, or the rows below are read as part of that cell; inside a quoted cell, write each \" twice"));
        }
        for (index, row) in rows.iter_mut().enumerate() {
            row.index = index;
            row.cells.resize(header.cells.len().max(row.cells.len()), String::new());
        }
        // A file that an LMS can take as it is keeps its byte-order mark and its line ends.
        let has_mark = delimiter == b',' && bytes.starts_with("\u{feff}".as_bytes());
        let has_returns =
            delimiter == b',' && text.split('\n').next().is_some_and(|it| it.ends_with('\r'));
        let written_header =
            [if has_mark { "\u{feff}" } else { "" }, &header.written.join(",")].concat();
        let line_end = if has_returns { "\r\n" } else { "\n" };
        Ok(Self { path, header: header.cells, rows, written_header, line_end, encoding })
    }

    /// What to tell staff of a file that is not Unicode. A few accents can fit several encodings:
    /// `Hélène` in Windows-1252 has the bytes of `Hélčne` in Windows-1250.
    pub fn guess(&self) -> Option<String> {
        let encoding = Some(self.encoding).filter(|it| it.output_encoding() != UTF_8)?.name();
        let mut cells = self.rows.iter().flat_map(|row| &row.cells).chain(&self.header);
        let example = clip(cells.find(|cell| !cell.is_ascii())?, 60);
        Some(format!(
            "{} is not Unicode, and was read as {encoding}. If `{example}` is misspelled, save it as CSV UTF-8.",
            self.path
        ))
    }

    /// The sheet in UTF-8 with commas, with these cells, by row and column, put in. Every other
    /// cell stays as it was written.
    pub fn with(&self, cells: &BTreeMap<(usize, usize), String>) -> Vec<u8> {
        let mut csv = self.written_header.clone() + self.line_end;
        for row in &self.rows {
            let mut written = row.written.clone();
            for ((_, column), cell) in cells.range((row.index, 0)..(row.index + 1, 0)) {
                written.resize(written.len().max(self.header.len()), String::new());
                written[*column] = quoted(&inert(cell));
            }
            csv += &(written.join(",") + self.line_end);
        }
        csv.into()
    }

    /// The column of the first of these headings that is there.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        let position = |heading: &&str| self.header.iter().position(|h| same_heading(h, heading));
        headings.iter().find_map(position)
    }

    /// Refuses a row with more cells than headings, whose values are then in the wrong columns.
    pub fn check_width(&self, row: &SheetRow) -> Result<()> {
        if row.cells[self.header.len()..].iter().all(|cell| cell.trim().is_empty()) {
            return Ok(());
        }
        let fault = Fault::new("this row has more cells than the header")
            .help("put double quotes around a cell that holds a comma");
        Err(self.at(row, fault))
    }

    pub fn fault(&self, lack: &str) -> Fault {
        Fault::new(format!("{} {lack}", self.path))
    }

    pub fn at(&self, row: &SheetRow, fault: Fault) -> Fault {
        Fault { cause: format!("{}:{}: {}", self.path, row.line, fault.cause), ..fault }
    }
}

impl SheetRow {
    /// Without blanks around it or the mark that keeps it text; empty if there is no such column.
    pub fn cell(&self, column: Option<usize>) -> &str {
        let cell = column.and_then(|column| self.cells.get(column)).map_or("", |cell| cell.trim());
        let formula = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
        formula.or(cell.strip_prefix('\'')).unwrap_or(cell)
    }
}

/// The rows that hold anything. The text must end in a newline.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = SheetRow> {
    // Unlike `csv`, the crate beneath it says which bytes each cell was read from.
    let mut reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
    let (mut rest, mut buffer, mut line) = (text, vec![0; text.len()], 1);
    let rows = std::iter::from_fn(move || {
        let mut row = SheetRow::default();
        while !rest.is_empty() {
            let (result, read, wrote) = reader.read_field(rest.as_bytes(), &mut buffer);
            let (mut written, lines) = (&rest[..read], rest[..read].matches('\n').count());
            if row.cells.is_empty() {
                written = written.trim_start_matches(['\r', '\n']);
                row.line = line + lines - written.matches('\n').count();
            }
            (rest, line) = (&rest[read..], line + lines);
            let cell = String::from_utf8_lossy(&buffer[..wrote]).into_owned();
            let written = &written[..written.len().saturating_sub(1)];
            row.is_runaway |= cell.trim().contains('\n') && !is_well_quoted(written);
            row.written.push(if delimiter == b',' { written.into() } else { quoted(&cell) });
            row.cells.push(cell);
            if result != (ReadFieldResult::Field { record_end: false }) {
                return Some(row);
            }
        }
        None
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()))
}

fn is_well_quoted(written: &str) -> bool {
    let inside = written.trim_end().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.is_some_and(|inside| !inside.replace("\"\"", "").contains('"'))
}

fn quoted(cell: &str) -> String {
    match cell.contains([',', '"', '\r', '\n']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell.into(),
    }
}

/// Bare letters and digits in lower case: what is left of a name or a heading however it is typed.
pub fn squash(text: &str) -> String {
    text.nfkd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn same_heading(a: &str, b: &str) -> bool {
    squash(a) == squash(b)
}

/// A number with either decimal mark. `1,000` could be read two ways, so it is none.
pub fn number(cell: &str) -> Option<f64> {
    let is_unclear = cell.split_once(',').is_some_and(|(_, decimals)| decimals.len() == 3);
    let number = cell.replace(',', ".").replace(['\u{2212}', '\u{2013}'], "-").parse::<f64>().ok();
    number.filter(|number| number.is_finite() && !is_unclear)
}

/// UTF-8 with commas, which every LMS takes.
pub fn render(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        let cells = row.iter().map(|cell| inert(cell).into_owned());
        writer.write_record(cells).context(|| "cannot write CSV")?;
    }
    writer.into_inner().context(|| "cannot write CSV")
}

/// A spreadsheet takes an apostrophe to mean that text follows.
fn inert(cell: &str) -> Cow<'_, str> {
    let could_run = cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with('\t');
    if could_run && cell != "-" && number(cell).is_none() {
        return format!("'{cell}").into();
    }
    cell.into()
}

#[cfg(test)]
pub fn example(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sheet_saved_again_reads_the_same() {
        let wide = "\u{feff}Student\tPoints\r\nZoë, A\t1,5\r\n".encode_utf16();
        for bytes in [
            b"student,points\n\"Zo\xc3\xab, A\",1.5\n".to_vec(),
            b"sep=;\r\nMarks, autumn;\r\n\r\n STUDENT ;Points\r\n;\r\nZo\xeb, A;1,5\r\n".to_vec(),
            wide.flat_map(u16::to_le_bytes).collect(),
        ] {
            let sheet = Spreadsheet::read(example(bytes).path(), &["student"]).unwrap();
            let [row] = &sheet.rows[..] else { panic!("there is one row") };
            assert_eq!(row.cell(sheet.column(&["student"])), "Zoë, A");
            assert_eq!(number(row.cell(sheet.column(&["points"]))), Some(1.5));
        }
    }

    #[test]
    fn rows_know_their_lines() {
        let sheet = Spreadsheet::read(example("id,x\n\n\n1,2\n,\n3,4").path(), &["id"]).unwrap();
        assert_eq!(sheet.rows.iter().map(|row| row.line).collect::<Vec<_>>(), [4, 6]);
    }

    #[test]
    fn cells_that_are_not_filled_stay_as_written() {
        let text = "\u{feff}\"id\",x,y\r\n\"1\",\"a\r\n\"\"b\"\"\", =2\r\n2\r\n3,,\r\n";
        let sheet = Spreadsheet::read(example(text).path(), &["id"]).unwrap();
        assert_eq!(sheet.with(&BTreeMap::new()), text.as_bytes());
        let filled = sheet.with(&BTreeMap::from([((1, 1), "=a,b".into())]));
        assert_eq!(filled, text.replace("\n2\r", "\n2,\"'=a,b\",\r").as_bytes());
    }

    #[test]
    fn no_text_becomes_a_formula() {
        let row = ["=1+1", " @a", "-2+3", "-2.5", "-", "00123"].map(String::from).to_vec();
        assert_eq!(render([row]).unwrap(), b"'=1+1,' @a,'-2+3,-2.5,-,00123\n");
    }
}
