//! Debugs machine code, under gdb or lldb.

use serde_json::json;

use crate::base::fault::Result;
use crate::base::paths;
use crate::language::debugging::{Debuggee, Debugging, Session, shell_words};
use crate::run::{Tool, WORK};

pub struct Native {
    pub flags: &'static [&'static str],
}

impl Debugging for Native {
    fn flags(&self) -> &'static [&'static str] {
        self.flags
    }

    fn session(&self, debuggee: &Debuggee) -> Result<Option<Session>> {
        let mut words = debuggee.words();
        let executable = words.remove(0);
        let is_built = |path| !debuggee.sources.iter().any(|source| source.path == path);
        if !executable.strip_prefix("./").is_some_and(is_built) {
            return Ok(None);
        }
        let args = [words, debuggee.case.input.args.clone()].concat();
        let stops = debuggee.entries(|file, function| (file.path.clone(), function.line));
        let usual = if cfg!(target_os = "macos") { ["lldb", "gdb"] } else { ["gdb", "lldb"] };
        let installed = || usual.into_iter().find(|name| Tool::find(&[name]).is_some());
        let start = Start { executable, args, stops, input: debuggee.input };
        Ok(Some(match debuggee.debugger.or_else(installed).unwrap_or(usual[0]) {
            "lldb" => start.under_lldb(),
            _ => start.under_gdb(),
        }))
    }
}

struct Start<'a> {
    executable: String,
    args: Vec<String>,
    /// Each is a file and a line. With none, the debugger stops in whichever `main` there is.
    stops: Vec<(String, usize)>,
    input: &'a str,
}

impl Start<'_> {
    fn under_gdb(&self) -> Session {
        let stop = |(file, line): &(String, usize)| format!("tbreak -source {file:?} -line {line}");
        let mut orders: Vec<_> = self.stops.iter().map(stop).collect();
        orders.extend(orders.is_empty().then(|| "tbreak main".to_owned()));
        orders.push(format!("run {} < {}", shell_words(&self.args), self.input));
        // The extension hands the arguments to gdb as they are, and gdb hands them to a shell.
        let quoted = self.args.iter().map(|arg| shell_words([arg]));
        let redirected: Vec<_> = quoted.chain(["<".into(), self.input.into()]).collect();
        Session {
            name: "gdb",
            command: self.command(&["gdb", "-q"], "-ex", orders),
            // The arguments are quoted for this shell. No server is to be asked for symbols.
            env: vec![("SHELL", "/bin/sh"), ("DEBUGINFOD_URLS", "")],
            files: Vec::new(),
            plain_command: None,
            primer: "`next` runs a line, `step` goes into a call, `print NAME` shows a value, \
                     `continue` runs on, `backtrace` says where a crash was, and `quit` ends.",
            launch: json!({
                "type": "cppdbg",
                "MIMode": "gdb",
                "program": format!("${{workspaceFolder}}/{}", &self.executable[2..]),
                "args": redirected,
                "sourceFileMap": { WORK: "${workspaceFolder}" },
            }),
        }
    }

    fn under_lldb(&self) -> Session {
        let stop = |(file, line): &(String, usize)| {
            format!("breakpoint set --one-shot true --file {:?} --line {line}", paths::name(file))
        };
        let mut orders = vec![format!("settings set target.source-map {WORK} .")];
        orders.extend(self.stops.iter().map(stop));
        orders.extend(self.stops.is_empty().then(|| "tbreak main".to_owned()));
        // lldb drops an empty word from its own command line, and evaluates one in backticks.
        let escaped =
            |arg: &String| arg.replace('\\', r"\\").replace('"', "\\\"").replace('`', r"\`");
        let args: String = self.args.iter().map(|arg| format!(" \"{}\"", escaped(arg))).collect();
        let args = if args.is_empty() { args } else { format!(" --{args}") };
        orders.push(format!("process launch --stdin {}{args}", self.input));
        let command = self.command(&["lldb", "--source-quietly"], "--one-line", orders);
        Session {
            name: "lldb",
            command,
            env: vec![("DEBUGINFOD_URLS", "")],
            files: Vec::new(),
            plain_command: None,
            primer: "`next` runs a line, `step` goes into a call, `p NAME` shows a value, \
                     `continue` runs on, `bt` says where a crash was, and `quit` ends.",
            launch: json!({
                "type": "lldb",
                "program": format!("${{workspaceFolder}}/{}", &self.executable[2..]),
                "args": self.args,
                "stdio": [format!("${{workspaceFolder}}/{}", self.input), null, null],
                "sourceMap": { WORK: "${workspaceFolder}" },
            }),
        }
    }

    /// A debugger's command line, with `option` before each order that it is to begin with.
    fn command(&self, start: &[&str], option: &str, orders: Vec<String>) -> Vec<String> {
        let orders = orders.into_iter().flat_map(|order| [option.to_owned(), order]);
        let start = start.iter().map(|word| word.to_string());
        start.chain(orders).chain([self.executable.clone()]).collect()
    }
}
