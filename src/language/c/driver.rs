//! Links a C submission with the code that calls one of its functions.

use std::time::Duration;

use bstr::ByteSlice;

use super::{C, stub};
use crate::base::fault::Result;
use crate::language::{Driver, Host, Language};
use crate::model::{BuildError, Call, CallMismatch, File, Program};

/// The student's own code has passed the warnings that these flags ask for. Ours need not.
const STRICT: [&str; 6] = ["-Werror", "-pedantic", "-ansi", "-std=c89", "-std=c90", "-std=gnu89"];

impl Driver for C {
    /// Each function is linked by itself, so that one which does not compile costs only its cases.
    fn key(&self, main: &File, call: &Call) -> Result<String> {
        stub::source(main, call, 0)
    }

    /// Tries the usual types for the arguments, and then the less usual.
    fn program(&self, host: &Host, call: &Call) -> Result<Result<Program, CallMismatch>> {
        let [usual, other] = [0, 1].map(|choice| stub::source(&host.sources[0], call, choice));
        let (usual, other) = (usual?, other?);
        match link(host, &usual)? {
            Err(mismatch) if other != usual => Ok(link(host, &other)?.or(Err(mismatch))),
            linked => Ok(linked),
        }
    }

    /// The driver has no JSON reader, so it gets plainer text.
    fn request(&self, _main: &File, call: &Call, _time_limit: Duration) -> String {
        stub::request(call)
    }
}

fn link(host: &Host, stub: &str) -> Result<Result<Program, CallMismatch>> {
    let mut files = vec![
        File::new("fairmark-stub.c", stub),
        File::new("fairmark-call.c", include_str!("call.c")),
        File::new("fairmark-call.h", include_str!("call.h")),
    ];
    let built = host.program.command[0].to_string_lossy();
    files.extend(host.program.files.iter().filter(|f| built != format!("./{}", f.path)).cloned());
    let units = Vec::from_iter(files.iter().filter(|f| f.path != host.sources[0].path).cloned());
    let flags = host.flags.iter().filter(|flag| !STRICT.iter().any(|s| flag.starts_with(s)));
    let name = format!("fairmark-call{}", std::env::consts::EXE_SUFFIX);
    let products =
        (host.compile)(C.build(&units, &name, &Vec::from_iter(flags.cloned()))?, &files)?;
    Ok(products.map_err(mismatch).map(|products| {
        files.extend(products);
        let command = vec![format!("./{name}").into()];
        Program { command, files: files.into(), ..host.program.clone() }
    }))
}

/// The file compiles alone, so the first error tells how the call does not fit it.
fn mismatch(error: BuildError) -> CallMismatch {
    let BuildError::Refused(said) = error else { return CallMismatch::Types };
    let first =
        said.lines().find(|line| line.contains_str("error") || line.contains_str("ndefined"));
    let says =
        |signs: [&str; 2]| signs.iter().any(|sign| first.unwrap_or_default().contains_str(sign));
    if says(["undeclared", "ndefined"]) {
        CallMismatch::Absent
    } else if says(["too many", "too few"]) {
        CallMismatch::ArgumentCount
    } else {
        CallMismatch::Types
    }
}
