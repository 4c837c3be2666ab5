//! CSV files, read as a spreadsheet may have saved them, and written so that none runs a cell.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use bstr::ByteSlice;
use csv_core::ReadFieldResult;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use unicode_normalization::UnicodeNormalization;

use crate::base::disk;
use crate::base::encoding::{self, Provenance};
use crate::base::fault::{Context, Fault, Result};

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
    written_header: Vec<u8>,
    separator: u8,
    line_end: &'static str,
    encoding: &'static Encoding,
}

#[derive(Default)]
pub struct SheetRow {
    /// Its place in [`Spreadsheet::rows`].
    pub index: usize,
    pub line: usize,
    pub cells: Vec<String>,
    /// The bytes of each cell as it is written back, with its quotes.
    written: Vec<Vec<u8>>,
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
        let (decoded, encoding) = encoding::decode(&bytes, Provenance::Anywhere);
        if decoded.contains('\0') {
            return Err(Fault::new(format!("{path} holds NUL bytes, so it is not plain text"))
                .help("save it as CSV UTF-8"));
        }
        // An older encoding is only a guess, so cells are cut from the bytes and decoded one by one.
        let (mark, rest) = bytes.split_at(Encoding::for_bom(&bytes).map_or(0, |(_, len)| len));
        let mut text = if is_utf16(encoding) { decoded.into_bytes() } else { rest.to_vec() };
        if !text.contains(&b'\n') {
            text = text.replace("\r", "\n");
        }
        text.push(b'\n');
        let known = |row: &SheetRow| {
            let is_there = |it: &&&str| row.cells.iter().any(|cell| same_heading(cell, it));
            headings.iter().filter(is_there).count()
        };
        let is_header = |row: &SheetRow| {
            let is_wide = row.cells.iter().filter(|cell| !cell.is_empty()).count() >= WIDE;
            row.cells.len() > 1 && (is_wide || known(row) > 0)
        };
        let reading = |delimiter| {
            let mut rows = rows(&text, delimiter, encoding);
            let header = rows.by_ref().take(HEADER_WITHIN).find(is_header)?;
            Some((header, rows, delimiter))
        };
        // Under the wrong delimiter, a cell of free text further down can pass for a header.
        let likelihood =
            |header: &SheetRow| (known(header), Reverse(header.line), header.cells.len());
        let readings = b"|\t;,".iter().copied().filter_map(reading);
        let Some((header, rows, delimiter)) =
            readings.max_by_key(|(header, ..)| likelihood(header))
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
        let separator = separator_for(delimiter, encoding);
        let has_mark = !mark.is_empty() && (delimiter == separator || is_utf16(encoding));
        let has_returns = delimiter == separator
            && text.lines_with_terminator().next().is_some_and(|line| line.ends_with(b"\r\n"));
        let mut written_header = Vec::from(if has_mark { "\u{feff}" } else { "" });
        written_header.extend(header.written.join(&separator));
        let line_end = if has_returns { "\r\n" } else { "\n" };
        Ok(Self { path, header: header.cells, rows, written_header, separator, line_end, encoding })
    }

    /// The sheet in its own encoding, with these cells, by row and column, put in. Every other
    /// cell keeps its bytes.
    pub fn with(&self, cells: &BTreeMap<(usize, usize), String>) -> Vec<u8> {
        let mut csv = [&self.written_header, self.line_end.as_bytes()].concat();
        for row in &self.rows {
            let mut written = row.written.clone();
            for ((_, column), cell) in cells.range((row.index, 0)..(row.index + 1, 0)) {
                written.resize(written.len().max(self.header.len()), Vec::new());
                written[*column] = quoted(&self.encoding.encode(&inert(cell)).0, self.separator);
            }
            csv.extend(written.join(&self.separator));
            csv.extend(self.line_end.bytes());
        }
        if !is_utf16(self.encoding) {
            return csv;
        }
        let bytes_of = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        csv.to_str_lossy().encode_utf16().flat_map(bytes_of).collect()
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

fn is_utf16(encoding: &Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

/// What a sheet is written back with. Every LMS takes commas, but UTF-16 with tabs is a format of
/// its own, which Blackboard exports.
fn separator_for(delimiter: u8, encoding: &Encoding) -> u8 {
    if is_utf16(encoding) && delimiter == b'\t' { delimiter } else { b',' }
}

/// The rows that hold anything. The text must end in a newline, and UTF-16 must have become UTF-8.
fn rows(text: &[u8], delimiter: u8, encoding: &'static Encoding) -> impl Iterator<Item = SheetRow> {
    let separator = separator_for(delimiter, encoding);
    let encoding = if is_utf16(encoding) { UTF_8 } else { encoding };
    // Unlike `csv`, the crate beneath it says which bytes each cell was read from.
    let mut reader = csv_core::ReaderBuilder::new().delimiter(delimiter).build();
    let (mut rest, mut buffer, mut line) = (text, vec![0; text.len()], 1);
    let rows = std::iter::from_fn(move || {
        let mut row = SheetRow::default();
        while !rest.is_empty() {
            let (result, read, wrote) = reader.read_field(rest, &mut buffer);
            let (mut written, lines) = (&rest[..read], rest[..read].find_iter("\n").count());
            if row.cells.is_empty() {
                written = written.trim_start_with(|c| matches!(c, '\r' | '\n'));
                row.line = line + lines - written.find_iter("\n").count();
            }
            (rest, line) = (&rest[read..], line + lines);
            let (bytes, written) = (&buffer[..wrote], &written[..written.len().saturating_sub(1)]);
            let cell = encoding.decode_without_bom_handling(bytes).0.into_owned();
            row.is_runaway |= cell.trim().contains('\n') && !is_well_quoted(written);
            row.written.push(match delimiter == separator {
                true => written.into(),
                false => quoted(bytes, separator),
            });
            row.cells.push(cell);
            if result != (ReadFieldResult::Field { record_end: false }) {
                return Some(row);
            }
        }
        None
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()))
}

fn is_well_quoted(written: &[u8]) -> bool {
    let inside =
        written.trim_ascii_end().strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\""));
    inside.is_some_and(|inside| !inside.replace("\"\"", "").contains(&b'"'))
}

fn quoted(cell: &[u8], separator: u8) -> Vec<u8> {
    match cell.find_byteset([separator, b'"', b'\r', b'\n']) {
        Some(_) => [&b"\""[..], &cell.replace("\"", "\"\""), b"\""].concat(),
        None => cell.into(),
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
    fn other_cells_keep_their_bytes_in_any_encoding() {
        let wide = |text: &str| text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
        let sheets = |mark: &str| {
            let around = |start: &[u8]| [start, b",", mark.as_bytes(), b"\r\n"].concat();
            [
                around(b"id,name,x\r\n1,H\xe9l\xe8ne \x81"),
                around(&encoding_rs::SHIFT_JIS.encode("id,name,x\r\n1,表示の例").0),
                around(b"\xef\xbb\xbfid,name,x\r\n1,Zo\xc3\xab and Zo\xeb"),
                wide(&format!("\u{feff}id\tname\tx\r\n1\t\"Zoë, A\"\t{mark}\r\n")),
            ]
        };
        for (blank, filled) in sheets("").into_iter().zip(sheets("7.5")) {
            let sheet = Spreadsheet::read(example(blank).path(), &["id"]).unwrap();
            assert_eq!(sheet.with(&BTreeMap::from([((0, 2), "7.5".into())])), filled);
        }
    }

    #[test]
    fn no_text_becomes_a_formula() {
        let row = ["=1+1", " @a", "-2+3", "-2.5", "-", "00123"].map(String::from).to_vec();
        assert_eq!(render([row]).unwrap(), b"'=1+1,' @a,'-2+3,-2.5,-,00123\n");
    }
}
