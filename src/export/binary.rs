//! The build of Fairmark that a bundle ships, refused now if it would not start on the service.

use std::path::Path;

use super::Platform;
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};

const STATIC_BUILD: &str = "on x86-64 Linux, in Fairmark's source, run\n  \
    RUSTFLAGS='-C target-feature=+crt-static' cargo build --release --locked \
    --target x86_64-unknown-linux-gnu\n\
    and then pass --binary target/x86_64-unknown-linux-gnu/release/fairmark";

#[derive(Debug, PartialEq)]
enum Linkage {
    Static,
    Dynamic,
}

/// The binary's bytes, and a warning if it may not run.
pub fn read(named: Option<&Path>, platform: Platform) -> Result<(Vec<u8>, Option<String>)> {
    let path = match named {
        Some(path) => path.to_owned(),
        None => std::env::current_exe().context(|| "cannot find the running binary")?,
    };
    let (bytes, shown) = (disk::read(&path)?, path.display());
    let refuse = |why: &str| Err(Fault::new(format!("{shown} {why}")).help(STATIC_BUILD));
    match linkage(&bytes) {
        Some(Linkage::Static) => Ok((bytes, None)),
        // Its images have old C libraries. The other services' are usually new enough.
        Some(Linkage::Dynamic) if platform == Platform::Gradescope => {
            refuse("is not a static build, so it may not start on Gradescope")
        }
        Some(Linkage::Dynamic) => {
            let warning = format!(
                "{shown} is not a static build, so it needs a C library as new as its own. \
                 To be safe, {STATIC_BUILD}"
            );
            Ok((bytes, Some(warning)))
        }
        None => refuse("is not a whole program for x86-64 Linux, so it cannot run on the service"),
    }
}

/// Reads an ELF file's program headers. `None` is anything but a complete x86-64 executable.
fn linkage(elf: &[u8]) -> Option<Linkage> {
    const X86_64: usize = 62;
    const INTERPRETER: usize = 3;
    let field = |at: usize, size: usize| {
        let bytes = elf.get(at..at.checked_add(size)?)?;
        Some(bytes.iter().rev().fold(0, |number, byte| number << 8 | usize::from(*byte)))
    };
    let is_program = elf.starts_with(b"\x7fELF\x02\x01") && matches!(field(16, 2)?, 2 | 3);
    if !is_program || field(18, 2)? != X86_64 || field(24, 8)? == 0 {
        return None;
    }
    let (table, entry_size, entries) = (field(32, 8)?, field(54, 2)?, field(56, 2)?);
    let mut linkage = None;
    for header in (0..entries).map(|nth| table.saturating_add(nth * entry_size)) {
        let kind = field(header, 4)?;
        let (offset, size) = (field(header + 8, 8)?, field(header + 32, 8)?);
        elf.get(offset..offset.checked_add(size)?)?;
        match kind {
            INTERPRETER => linkage = Some(Linkage::Dynamic),
            _ => linkage = linkage.or(Some(Linkage::Static)),
        }
    }
    linkage
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An ELF file whose segments, of the kinds given, each cover all of it.
    fn elf(machine: u8, segments: &[u8]) -> Vec<u8> {
        let size = 64 + 56 * segments.len();
        let mut bytes = vec![0; size];
        bytes[..6].copy_from_slice(b"\x7fELF\x02\x01");
        for (at, value) in [(16, 3), (18, machine), (24, 1), (32, 64), (54, 56)] {
            bytes[at] = value;
        }
        bytes[56] = segments.len() as u8;
        for (header, kind) in bytes[64..].chunks_mut(56).zip(segments) {
            (header[0], header[32]) = (*kind, size as u8);
        }
        bytes
    }

    #[test]
    fn only_a_whole_x86_64_program_is_recognised() {
        assert_eq!(linkage(&elf(62, &[1, 2])), Some(Linkage::Static));
        assert_eq!(linkage(&elf(62, &[3, 1])), Some(Linkage::Dynamic));
        assert_eq!(linkage(&elf(183, &[1])), None);
        assert_eq!(linkage(b"#!/bin/sh\n"), None);
        let whole = elf(62, &[1, 2]);
        assert!((0..whole.len()).all(|cut| linkage(&whole[..cut]).is_none()));
    }
}
