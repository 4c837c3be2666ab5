//! Debugs JavaScript under Node's inspector, which listens on loopback while the case runs.

use std::net::{Ipv4Addr, TcpListener};

use serde_json::json;

use super::JavaScript;
use crate::base::fault::{Context, Result};
use crate::language::debugging::{Debuggee, Debugging, Session};
use crate::model::{Action, File};
use crate::syntax::Definition;

const GIVE_INPUT: &str = ".fairmark/input.cjs";

impl Debugging for JavaScript {
    fn session(&self, debuggee: &Debuggee) -> Result<Option<Session>> {
        let mut words = debuggee.words();
        let node = words.remove(0);
        if !node.contains("node") {
            return Ok(None);
        }
        let start = ["--require".to_owned(), format!("./{GIVE_INPUT}")];
        let args = [&start[..], &words, &debuggee.case.input.args].concat();
        let input = json!(debuggee.input);
        let script = format!(
            "// A file that is opened takes the lowest free number, which is then that of stdin.\n\
             const fs = require('fs');\nfs.closeSync(0);\nfs.openSync({input}, 'r');\n"
        );
        let mut files = vec![File::new(GIVE_INPUT, script)];
        let mut env = Vec::new();
        // The inspector would otherwise stop on the driver's first line.
        if !matches!(debuggee.case.action, Action::Run) {
            files.extend(with_stops(debuggee));
            env.push(("NODE_INSPECT_RESUME_ON_START", "1"));
        }
        let inspect = [node.clone(), "inspect".to_owned(), format!("--port={}", free_port()?)];
        Ok(Some(Session {
            name: "Node's inspector",
            command: [&inspect[..], &args].concat(),
            env,
            files,
            plain_command: None,
            primer: "`next` runs a line, `step` goes into a call, `exec NAME` shows a value, \
                     `cont` runs on, and `.exit` ends.",
            launch: json!({
                "type": "node",
                "runtimeExecutable": node,
                "runtimeArgs": args,
                "skipFiles": ["<node_internals>/**", "${workspaceFolder}/.fairmark/**"],
            }),
        }))
    }
}

/// The usual port may be another user's, on a machine that a class shares.
fn free_port() -> Result<u16> {
    let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).and_then(|it| it.local_addr());
    Ok(address.context(|| "cannot find a port for Node's inspector")?.port())
}

/// The student's files, with `debugger` at the start of each function that the case enters. Every
/// line keeps its number.
fn with_stops(debuggee: &Debuggee) -> Vec<File> {
    let insertions = debuggee.entries(|file, function| (file.path.clone(), stop(function)));
    let with_own = |file: &File| {
        let own = insertions.iter().filter(|(path, _)| *path == file.path);
        let mut own: Vec<_> = own.flat_map(|(_, insertions)| insertions).collect();
        own.sort();
        let mut text = String::from_utf8(file.bytes.clone()).ok().filter(|_| !own.is_empty())?;
        for (place, inserted) in own.into_iter().rev() {
            text.insert_str(*place, inserted);
        }
        Some(File::new(&file.path, text))
    };
    debuggee.program.files.iter().filter_map(with_own).collect()
}

fn stop(Definition { node, .. }: &Definition) -> Vec<(usize, &'static str)> {
    let function = node.field("value").or(node.field("right")).unwrap_or(*node);
    match function.field("body") {
        Some(body) if body.kind() == "statement_block" => {
            vec![(body.range().start + 1, " debugger;")]
        }
        Some(body) => vec![(body.range().start, "{ debugger; return "), (body.range().end, " }")],
        None => Vec::new(),
    }
}
