//! Debugs Python under pdb, which `debug.py` starts.

use serde_json::json;

use super::Python;
use crate::base::fault::Result;
use crate::language::debugging::{Debuggee, Debugging, Session};
use crate::model::{Action, File};

const SCRIPT: &str = ".fairmark/debug.py";

impl Debugging for Python {
    fn session(&self, debuggee: &Debuggee) -> Result<Option<Session>> {
        let is_run = matches!(debuggee.case.action, Action::Run);
        let words = debuggee.words();
        // A suite's own `run` may give options to the interpreter, before the script.
        let script = words.iter().position(|word| word.ends_with(".py") || word.ends_with(".pyc"));
        let Some(script) = script.filter(|script| *script > 0) else { return Ok(None) };
        let (python, mut program) = (&words[..script], words[script..].to_vec());
        program.extend(debuggee.case.input.args.iter().cloned());
        let args = |mode: &str| {
            let own = [mode, debuggee.input].map(str::to_owned);
            [&own[..], if is_run { &program[..] } else { &[] }].concat()
        };
        let command = |mode| [python, &[SCRIPT.to_owned()], &args(mode)].concat();
        Ok(Some(Session {
            name: "pdb",
            command: command("--pdb"),
            env: Vec::new(),
            files: vec![File::new(SCRIPT, include_str!("debug.py"))],
            plain_command: (!is_run).then(|| command("--plain")),
            primer: "`next` runs a line, `step` goes into a call, `p NAME` shows a value, \
                     `continue` runs on, `where` says where an error was, and `quit` ends.",
            launch: json!({
                "type": "debugpy",
                "python": python[0],
                "pythonArgs": python[1..],
                "program": format!("${{workspaceFolder}}/{SCRIPT}"),
                "args": args("--plain"),
            }),
        }))
    }
}
