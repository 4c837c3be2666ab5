//! One case as a folder that runs by itself, with scripts and a launch file for VS Code.

use serde_json::{Map, Value, json};

use super::bundle::{Bundle, script};
use super::staging::{StagedCase, free_name};
use crate::language::debugging::shell_words;
use crate::model::File;

/// `title` names the case.
pub fn one_case(staged: &StagedCase, title: &str) -> Bundle {
    let StagedCase { files, input, command, env, answer, session } = staged;
    let export =
        |name: &str, value: &str| format!("export {}\n", shell_words([format!("{name}={value}")]));
    let opening = |purpose: &str| {
        let variables: String = env.iter().map(|(name, value)| export(name, value)).collect();
        format!("#!/bin/sh\n# {purpose}\ncd \"$(dirname \"$0\")\" || exit\n{variables}")
    };
    let run_name = free_name("run.sh", files);
    let line = format!("{} < {input}", shell_words(command));
    let run = opening(&format!("Runs {title}."))
        + &match answer {
            Some(answer) => format!("{line} || exit\ncat {answer} && echo\n"),
            None => format!("exec {line}\n"),
        };
    let mut added = vec![script(&run_name, run)];
    let mut launch = json!({ "type": "node-terminal", "command": format!("sh {run_name}") });
    if let Some(session) = session {
        let mut debug = opening(&format!("Starts {title} under {}.", session.name));
        debug.extend(session.env.iter().map(|(name, value)| export(name, value)));
        debug += &format!("exec {}\n", shell_words(&session.command));
        added.push(script(&free_name("debug.sh", files), debug));
        launch = session.launch.clone();
    }
    added.push(File::new(
        ".vscode/launch.json",
        format!("{:#}\n", configuration(launch, title, env)),
    ));
    Bundle::renewable([&files[..], &added].concat())
}

fn configuration(mut launch: Value, title: &str, env: &[(String, String)]) -> Value {
    launch["name"] = title.into();
    launch["request"] = "launch".into();
    launch["cwd"] = "${workspaceFolder}".into();
    // Microsoft's extension for C and C++ alone takes the variables as a list.
    if launch["type"] == "cppdbg" {
        let pair = |(name, value): &(String, String)| json!({ "name": name, "value": value });
        launch["environment"] = env.iter().map(pair).collect();
    } else {
        let pair = |(name, value): &(String, String)| (name.clone(), json!(value));
        launch["env"] = env.iter().map(pair).collect::<Map<_, _>>().into();
    }
    json!({ "version": "0.2.0", "configurations": [launch] })
}
