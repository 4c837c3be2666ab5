//! A running `fairmark mark`, and the requests that its page makes.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::browser::http;
use crate::support::Project;

pub struct Server {
    process: Child,
    pub address: String,
    pub host: String,
    pub token: String,
}

impl Server {
    pub fn start(project: &Project) -> Self {
        Self::with(project, "out")
    }

    /// `args` are the folder and any options.
    pub fn with(project: &Project, args: &str) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fairmark"));
        command.args(["mark", "--no-open"]).args(shlex::split(args).unwrap());
        command.current_dir(project.path("")).env("FAIRMARK_CACHE", project.path("cache"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address =
            BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) =
            address.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { process, host: host.into(), token: token.into(), address }
    }

    /// Asks as the page does. `target` ends in `?` or `&`. A refusal is its sentence.
    pub fn ask(&self, target: &str, body: &str) -> Value {
        let headers = format!("Host: {0}\r\nOrigin: http://{0}", self.host);
        match http(&self.host, &format!("{target}token={}", self.token), &headers, body) {
            (200, answer) => serde_json::from_str(&answer).unwrap(),
            (status, refusal) => {
                assert_eq!(status, 422, "{refusal}");
                json!(refusal)
            }
        }
    }

    pub fn class(&self) -> Value {
        self.ask("GET /class?", "")
    }

    pub fn student(&self, nth: usize) -> Value {
        let alias = self.class()["students"][nth]["alias"].take();
        self.ask(&format!("GET /student?alias={}&", alias.as_str().unwrap()), "")
    }

    /// Adds a mark to a student's first exercise, or replaces the versions that `mark` names.
    pub fn give(&self, student: &Value, mark: Value) -> Value {
        self.ask("POST /changes?", &adding(student, mark))
    }

    pub fn wait_for_outputs(&self) {
        while self.class()["is_publishing"] == true {
            std::thread::sleep(std::time::Duration::from_millis(50));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

pub fn adding(student: &Value, mark: Value) -> String {
    let work = &student["exercises"][0]["work"];
    json!([{"student": student["id"], "work": work, "remove": [], "add": [mark]}]).to_string()
}
