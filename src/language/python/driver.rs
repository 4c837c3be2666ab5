//! Runs a Python submission under the script that calls its functions.

use std::time::Duration;

use super::Python;
use crate::base::fault::Result;
use crate::language::{Driver, Host, Language, ToolCommand};
use crate::model::{Call, CallMismatch, File, Program, protocol};

impl Driver for Python {
    fn program(&self, host: &Host, _call: &Call) -> Result<Result<Program, CallMismatch>> {
        // The script has a folder of its own, so that a student's `json.py` is not what it imports.
        let script = File::new(".fairmark/call.py", include_str!("call.py"));
        let mut program = ToolCommand::new(Some(self.tool()?), [&script.path]).program;
        program.readable.extend(host.program.readable.iter().cloned());
        // Importing these takes longer than the rest of a call, so a warm interpreter does it once.
        program.env.push(("FAIRMARK_PRELOAD".into(), "__future__ ast json signal".into()));
        let files = host.program.files.iter().cloned().chain([script]).collect();
        Ok(Ok(Program { files, forkable_python: true, ..program }))
    }

    fn request(&self, main: &File, call: &Call, time_limit: Duration) -> String {
        protocol::request(call, Some(main), time_limit)
    }
}
