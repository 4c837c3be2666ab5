//! Seals a grader that must lie among a student's own files, so that none of theirs can join it.

use flate2::Compression;
use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::base::fault::{Context, Result};
use crate::build::pack;
use crate::model::File;

/// MarkUs takes files of up to 5,000,000 bytes, unless its administrator allows more.
const LARGEST_PART: usize = 4_900_000;

/// The digest that `sha256sum` prints.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A list of the files for `sha256sum --check`.
pub fn manifest(files: &[File]) -> File {
    let lines = files.iter().map(|file| format!("{}  {}\n", sha256(&file.bytes), file.path));
    File::new("SHA256SUMS", lines.into_iter().collect::<String>())
}

/// One compressed archive of the files, cut into parts, and the digest of the whole.
pub fn archive_in_parts(files: &[File]) -> Result<(Vec<File>, String)> {
    let archive = pack(GzEncoder::new(Vec::new(), Compression::default()), files);
    let archive = archive.and_then(GzEncoder::finish).context(|| "cannot pack the bundle")?;
    let part =
        |(bytes, number): (&[u8], usize)| File::new(format!("fairmark-bundle.{number}"), bytes);
    Ok((archive.chunks(LARGEST_PART).zip(1..).map(part).collect(), sha256(&archive)))
}
