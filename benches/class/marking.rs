//! Times saving a mark, in a class that is already marked from end to end.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::course::{CASES, Student};
use crate::fairmark;

const SAVES: usize = 40;
const CRITERIA: [&str; 3] = ["names", "design", "comments"];
/// A quick marker's pace. The other outputs are written in between, and compete with the next save.
const PAUSE: Duration = Duration::from_millis(300);

/// The milliseconds of each save, with the two requests after which the page shows it. `name` is
/// that of a run which has graded `students`.
pub fn saves(root: &Path, name: &str, students: &[&Student]) -> Vec<f64> {
    let (case_file, out) = (root.join("suite/cases/sum.toml"), root.join(name).join("out"));
    let rubric = CRITERIA.map(|it| {
        format!("[[rubric]]\nname = '{it}'\npoints = 2\nlevels = {{ good = 2, poor = 0 }}\n")
    });
    let (cases, points) = (fs::read_to_string(&case_file).unwrap(), CASES + 2 * CRITERIA.len());
    fs::write(case_file, format!("points = {points}\n{cases}{}", rubric.concat())).unwrap();
    let mut sheet = "student,criterion,level,points,line,comment\n".to_owned();
    for (nth, Student { id, .. }) in students.iter().enumerate() {
        sheet.extend(CRITERIA.map(|criterion| format!("{id},{criterion},good,,,\n")));
        sheet += &format!("{id},,,-1,1,Comment {}\n", nth % 30);
    }
    fs::write(out.join("rubric.csv"), sheet).unwrap();
    let mut grade = fairmark(root, name);
    grade.args(["grade", "sum"]).arg(root.join(name).join("class")).arg("--out").arg(&out);
    assert!(grade.output().unwrap().status.success());

    let mut server = fairmark(root, name).args(["mark", "--no-open"]).arg(&out).spawn().unwrap();
    let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let ask = |request: &str, body: &str| ask(&address, request, body);
    while ask("GET /class?", "")["is_publishing"] == true {
        std::thread::sleep(PAUSE);
    }
    let mut times = Vec::new();
    for student in ask("GET /class?", "")["students"].as_array().unwrap().iter().take(SAVES) {
        let page = format!("GET /student?alias={}&", student["alias"].as_str().unwrap());
        let design = |view: &Value| {
            let mut rows = view["rows"].as_array().unwrap().iter();
            rows.find(|row| row["criterion"] == "design").unwrap().clone()
        };
        let view = ask(&page, "");
        let add =
            json!({"criterion": "design", "level": "poor", "replaces": design(&view)["versions"]});
        let work = &view["exercises"][0]["work"];
        let change = json!([{"student": view["id"], "work": work, "remove": [], "add": [add]}]);
        let start = Instant::now();
        ask("POST /changes?", &change.to_string());
        ask("GET /class?", "");
        assert_eq!(design(&ask(&page, ""))["level"], "poor");
        times.push(start.elapsed().as_secs_f64() * 1000.0);
        std::thread::sleep(PAUSE);
    }
    server.kill().and_then(|()| server.wait()).unwrap();
    times
}

/// `request` ends in `?` or `&`.
fn ask(address: &str, request: &str, body: &str) -> Value {
    let (host, token) = address.trim_start_matches("http://").split_once("/?").unwrap();
    let headers = format!("Host: {host}\r\nOrigin: http://{host}\r\nConnection: close");
    let length = body.len();
    let request =
        format!("{request}{token} HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}");
    let (mut stream, mut answer) = (TcpStream::connect(host).unwrap(), String::new());
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).expect(&answer)
}
