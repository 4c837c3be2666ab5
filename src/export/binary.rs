//! The build of Fairmark that a bundle ships, refused now if it would not start on the service.

use std::path::Path;

use object::elf::PT_INTERP;
use object::read::elf::{ElfFile64, ProgramHeader};
use object::{Architecture, LittleEndian, Object};

use super::Platform;
use crate::base::disk;
use crate::base::fault::{Context, Fault, Result};

const STATIC_BUILD: &str = "use the fairmark of the x86-64 Linux wheel; or, on that system and in Fairmark's source, run\n  \
    RUSTFLAGS='-C target-feature=+crt-static' cargo build --release --locked \
    --target x86_64-unknown-linux-gnu\n\
    and then pass --binary target/x86_64-unknown-linux-gnu/release/fairmark";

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
        // Gradescope's images have old C libraries. Those of the other services are usually new enough.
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

/// `None` is anything but a complete x86-64 executable.
fn linkage(elf: &[u8]) -> Option<Linkage> {
    let file = ElfFile64::<LittleEndian>::parse(elf).ok()?;
    let segments = file.elf_program_headers();
    let is_program = file.architecture() == Architecture::X86_64 && file.entry() != 0;
    let is_whole = segments.iter().all(|segment| segment.data(LittleEndian, elf).is_ok());
    let has_loader = segments.iter().any(|segment| segment.p_type(LittleEndian) == PT_INTERP);
    (is_program && is_whole).then_some(if has_loader { Linkage::Dynamic } else { Linkage::Static })
}
