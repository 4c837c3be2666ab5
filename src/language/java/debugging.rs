//! Debugs Java under jdb. jdb keeps the terminal, so `Debug.java` gives the program its input.

use serde_json::json;

use super::{Java, outline};
use crate::base::fault::{Fault, Result};
use crate::language::Language;
use crate::language::debugging::{Debuggee, Debugging, Session};
use crate::model::File;
use crate::syntax::{Definition, Node, Role};

const STARTER: &str = "fairmark.Debug";
/// The input's file, the main class and its arguments. jdb would split and unquote them again.
const START: &str = ".fairmark/start";
const CLASS_PATH: [&str; 3] = ["-cp", "-classpath", "--class-path"];

impl Debugging for Java {
    fn flags(&self) -> &'static [&'static str] {
        &["-g"]
    }

    fn session(&self, debuggee: &Debuggee) -> Result<Option<Session>> {
        let mut words = debuggee.words().into_iter();
        let java = words.next().unwrap_or_default();
        let (mut options, mut class_path) = (Vec::new(), ".".to_owned());
        let main_class = loop {
            match words.next() {
                Some(word) if CLASS_PATH.contains(&&*word) => {
                    class_path = words.next().unwrap_or_default();
                }
                Some(word) if word.starts_with("-D") || word.starts_with("-X") => {
                    options.push(word)
                }
                Some(word) if !word.starts_with('-') && java.contains("java") => break word,
                _ => return Ok(None),
            }
        };
        let start = [debuggee.input.to_owned(), main_class].into_iter().chain(words);
        let start: Vec<_> = start.chain(debuggee.case.input.args.iter().cloned()).collect();
        let source = [File::new("fairmark/Debug.java", include_str!("fairmark/Debug.java"))];
        let mut files = (debuggee.compile)(self.build(&source, "", &[])?, &source)?
            .map_err(|_| Fault::new("`javac` cannot build the class that starts the case"))?;
        // jdb begins with the commands in this file of its working folder.
        let orders = debuggee.entries(stop).concat() + "run\n";
        files.extend([File::new(".jdbrc", orders), File::new(START, start.join("\0"))]);
        let separator = if cfg!(windows) { ";" } else { ":" };
        let class_path = format!("{class_path}{separator}.");
        let paths = ["jdb", "-sourcepath", ".", "-classpath", &class_path].map(str::to_owned);
        Ok(Some(Session {
            name: "jdb",
            command: [&paths[..], &options, &[STARTER.to_owned()]].concat(),
            env: Vec::new(),
            files,
            plain_command: None,
            primer: "`next` runs a line, `step` goes into a call, `print NAME` shows a value, \
                     `cont` runs on, `where` says where an error was, and `quit` ends.",
            launch: json!({
                "type": "java",
                "mainClass": STARTER,
                "classPaths": class_path.split(separator).collect::<Vec<_>>(),
                "sourcePaths": ["${workspaceFolder}"],
                "vmArgs": options,
            }),
        }))
    }
}

/// jdb refuses the bare name of an overloaded method, so that one is named by its first line.
fn stop(file: &File, method: &Definition) -> String {
    let classes = || method.node.ancestors().filter(|node| node.is(Role::Class));
    let mut names: Vec<_> = classes().filter_map(Node::name).map(Node::text).collect();
    names.reverse();
    let package = outline::package(file).map_or_else(String::new, |name| name + ".");
    let class = package + &names.join("$");
    let is_namesake = |other: &Node| other.name().is_some_and(|own| own.text() == method.name);
    let namesakes = classes().take(1).flat_map(|it| it.all(Role::Function)).filter(is_namesake);
    match method.node.field("body").and_then(|body| body.parts().next()) {
        Some(first) if namesakes.count() > 1 => format!("stop at {class}:{}\n", first.line()),
        _ if names.last() == Some(&method.name) => format!("stop in {class}.<init>\n"),
        _ => format!("stop in {class}.{}\n", method.name),
    }
}
