//! What goes back to the LMS besides the marks: a zip of feedback, and a short comment.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::published::Published;
use crate::base::disk;
use crate::base::fault::{Context, Result};
use crate::class::lms::Person;
use crate::class::policy::Mark;
use crate::class::store::{ResultStore, file_name};

/// The text feedback of everyone who has a mark, under the name that their service needs.
pub fn feedback_zip(outcome: &Published, store: &ResultStore) -> Result<Vec<u8>> {
    let cannot = || "cannot make feedback.zip";
    // The files are small, and compressing them would be most of the time that a regrade takes.
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for row in outcome.rows.iter().filter(|row| row.mark.total.is_some()) {
        let file = format!("{}.txt", feedback_name(&row.person));
        let name = match outcome.class.layout.about().takes_feedback {
            true if row.reply_to.is_empty() => continue,
            true => row.reply_to.replace('\\', " "),
            false => file.trim_start_matches("feedback/").into(),
        };
        zip.start_file(name, options).context(cannot)?;
        zip.write_all(&disk::read(&store.path(&file))?).context(cannot)?;
    }
    Ok(zip.finish().context(cannot)?.into_inner())
}

/// Where a student's feedback is in the results folder, without the extension.
pub fn feedback_name(Person { id, name, .. }: &Person) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut prefix: String = words.take(4).map(|word| format!("{word}_")).collect();
    prefix.truncate(if name == id { 0 } else { prefix.floor_char_boundary(80) });
    format!("feedback/{prefix}{}", file_name(id))
}

/// "17.5 of 25 (cases 25, late penalty -7.5)". It holds only our own words and numbers, since
/// Moodle shows a comment as HTML.
pub fn comment(mark: &Mark) -> String {
    let account = mark.account().into_iter().map(|(label, amount)| format!("{label} {amount}"));
    let account = account.collect::<Vec<_>>().join(", ");
    let headline = mark.headline();
    if account.is_empty() { headline } else { format!("{headline} ({account})") }
}
