//! Runs one build command in the sandbox. Every build goes through here.

use bstr::ByteSlice;

use super::Builder;
use crate::base::digest::Digest;
use crate::base::fault::{Fault, Result};
use crate::language::ToolCommand;
use crate::model::{BuildError, End, File, Job, Limit, Program};

impl Builder<'_> {
    /// The files that a build command makes, from the cache if it has them.
    pub fn compile(
        &self,
        command: ToolCommand,
        files: &[File],
    ) -> Result<Result<Vec<File>, BuildError>> {
        let words = command.program.command.iter().map(|word| word.as_encoded_bytes());
        let contents = files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
        let key = Digest::default().part(&command.identity).parts(words).parts(contents).finish();
        if let Some(products) = self.cache.get(&key) {
            return Ok(Ok(products));
        }
        let mut program = Program { files: files.into(), ..command.program };
        program.readable.extend_from_slice(self.grants);
        let outcome = self.runner.run(&Job::build(&program))?;
        match outcome.end {
            End::Exit(0) => {
                let products = outcome.into_files();
                // The key does not cover what a grant holds.
                if self.grants.is_empty() {
                    self.cache.put(&key, &products);
                }
                Ok(Ok(products))
            }
            End::Exit(_) | End::Exceeded(Limit::Output) => {
                let said = [outcome.stderr, outcome.stdout].concat();
                machine_fault(&said, files).map_or(Ok(Err(BuildError::Refused(said))), Err)
            }
            End::Signal(_) => Err(Fault::new(format!("{} crashed", program.name().display()))),
            End::WaitingForInput => Ok(Err(BuildError::Stopped(Limit::Wall))),
            End::Exceeded(limit) => Ok(Err(BuildError::Stopped(limit))),
        }
    }
}

/// A compiler that fails for want of its own parts or of the machine's resources has not judged
/// the source. Words that the source itself holds, as `#error` would print them, prove nothing.
fn machine_fault(said: &[u8], sources: &[File]) -> Option<Fault> {
    const SIGNS: [&str; 7] = [
        "No space left on device",
        "Resource temporarily unavailable",
        "cannot execute",
        "error while loading shared libraries",
        "internal compiler error",
        "linker `cc` not found",
        "Error occurred during initialization of VM",
    ];
    let is_quoted = |sign: &&str| sources.iter().any(|file| file.bytes.contains_str(sign));
    let is_sign =
        |line: &&[u8]| SIGNS.iter().any(|sign| line.contains_str(sign) && !is_quoted(sign));
    let line = crate::base::text::visible(said.lines().find(is_sign)?);
    Some(
        Fault::new(format!("the compiler could not do its work: {line}"))
            .help("run `fairmark doctor`"),
    )
}
