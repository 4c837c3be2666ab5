//! `fairmark mark`: the real server, asked directly and through a real browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::browser::Browser;
use super::rubric::marked_course;
use super::*;
use crate::support::has;

struct Server {
    process: Child,
    address: String,
    host: String,
    token: String,
}

impl Server {
    fn start(project: &Project) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fairmark"));
        command.args(["mark", "out", "--no-open"]).current_dir(project.path(""));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address =
            BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (host, token) =
            address.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { process, host: host.into(), token: token.into(), address }
    }

    /// The status and the body of the answer.
    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let rest = format!("Connection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(format!("{request} HTTP/1.1\r\n{headers}\r\n{rest}").as_bytes()).unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    /// Asks as the page does. `target` ends in `?` or `&`.
    fn ask(&self, target: &str, body: &str) -> Value {
        let headers = format!("Host: {0}\r\nOrigin: http://{0}", self.host);
        let (status, answer) = self.send(&format!("{target}token={}", self.token), &headers, body);
        assert_eq!(status, 200, "{answer}");
        serde_json::from_str(&answer).unwrap()
    }

    fn student(&self, nth: usize) -> Value {
        let alias = self.ask("GET /class?", "")["students"][nth]["alias"].take();
        self.ask(&format!("GET /student?alias={}&", alias.as_str().unwrap()), "")
    }

    fn wait_for_outputs(&self) {
        while self.ask("GET /class?", "")["is_publishing"] == true {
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

fn adding(student: &Value, mark: Value) -> String {
    let work = &student["exercises"][0]["work"];
    json!([{"student": student["id"], "work": work, "remove": [], "add": [mark]}]).to_string()
}

#[test]
fn only_the_page_itself_is_answered_and_no_file_is_served() {
    let project = marked_course();
    grade(&project, "").success();
    let (server, before) = (Server::start(&project), project.read("out/rubric.csv"));
    let Server { host, token, .. } = &server;
    assert!(host.starts_with("127.0.0.1:") && *token != Server::start(&project).token);
    let change = adding(&server.student(0), json!({"criterion": "design", "level": "good"}));
    let own = format!("Host: {host}");
    for (request, headers, status) in [
        (format!("GET /?token={token}"), own.clone(), 200),
        ("GET /".into(), own.clone(), 403),
        (format!("GET /class?token={token}0"), own.clone(), 403),
        (format!("GET /class?token={token}"), own.replace("127.0.0.1", "other.example"), 403),
        (format!("POST /changes?token={token}"), own.clone(), 403),
        (
            format!("POST /changes?token={token}"),
            format!("{own}\r\nOrigin: http://other.example"),
            403,
        ),
        (format!("GET /../reference.sh?token={token}"), own.clone(), 404),
        (format!("GET /student?alias=../class&token={token}"), own.clone(), 422),
    ] {
        let (answered, text) = server.send(&request, &headers, &change);
        assert_eq!(
            (answered, text.contains("read a b")),
            (status, false),
            "{request} with {headers}"
        );
    }
    assert_eq!(project.read("out/rubric.csv"), before);
}

#[test]
fn changes_at_once_during_a_regrade_and_before_a_kill_are_all_kept() {
    let project = marked_course();
    grade(&project, "").success();
    let (first, second) = (Server::start(&project), Server::start(&project));
    let ben = &first.student(1);
    project.write("class/ben/ex.sh", RIGHT);
    std::thread::scope(|scope| {
        for (number, server) in [&first, &second].into_iter().cycle().take(12).enumerate() {
            let comment = adding(ben, json!({"comment": format!("=comment {number}.")}));
            scope.spawn(move || assert_eq!(server.ask("POST /changes?", &comment), json!([null])));
        }
        grade(&project, "").success();
    });

    // A run holds this lock. The marks are saved meanwhile, and go on when it ends.
    let lock = std::fs::File::open(project.path("out/store/lock")).unwrap();
    lock.lock().unwrap();
    let level = |criterion, level| adding(ben, json!({"criterion": criterion, "level": level}));
    assert_eq!(first.ask("POST /changes?", &level("design", "good")), json!([null]));
    assert!(
        second.ask("POST /changes?", &level("design", "poor"))[0].to_string().contains("elsewhere")
    );
    assert_eq!(second.ask("POST /changes?", &level("docstrings", "some")), json!([null]));
    drop((first, second));
    drop(lock);
    Server::start(&project).wait_for_outputs();
    // The markers were looking at ben's first upload.
    assert_eq!(marks(&project, "total flags"), "amy=/unmarked ben=14/resubmitted");
    let feedback = project.read("out/feedback/ben.txt");
    assert!((0..12).all(|number| feedback.contains(&format!("=comment {number}."))), "{feedback}");
    assert!(!project.read("out/rubric.csv").contains(",=comment"), "no cell is a formula");
}

#[test]
fn a_class_is_marked_from_the_keyboard_and_what_is_not_saved_says_so() {
    if !has("chromium") {
        return;
    }
    let project = marked_course();
    project.write("class/ben/ex.sh", format!("{PARTLY}# by Ben <img src=x onerror=alert(1)>\n"));
    grade(&project, "--gradebook book.csv --column Lab").success();
    let (server, mut page) = (Server::start(&project), Browser::start());
    page.open(&server.address);
    page.wait_for("#name", "amy");
    page.press("1 1 ArrowDown ArrowDown c");
    page.type_text("Say what <b>this</b> adds");
    // The level after `n` is typed before the next student has loaded.
    page.press("Enter n 2");
    page.wait_for("#name", "ben");
    assert_eq!(page.texts(".gutter"), ["1", "2", "3"]);
    assert_eq!(page.texts("code .comment"), ["# by Ben <img src=x onerror=alert(1)>"]);
    page.wait_for("#failures pre", "77700 77");
    page.press("ArrowDown c");
    page.wait_for("#reuse button", "Say what <b>this</b> adds");
    page.press("ArrowDown Enter");
    page.wait_for(".lines .remark", "Say what");

    // An override is not taken without its reason.
    page.press("o 1 Enter");
    assert_eq!(page.texts("#editor").len(), 1);
    page.type_text("Half way there");
    page.press("Enter");
    page.wait_for("#status", "Saved");
    assert_eq!(table(&project, "out/gradebook.csv")["ben"]["Lab"], "7");
    assert_eq!(marks(&project, "total flags"), "amy=16/ ben=7/");
    assert!(
        project.read("out/feedback/ben.txt").contains("ex.sh, line 1: Say what <b>this</b> adds")
    );
    assert_eq!(page.texts("#headline, #done"), ["2 of 2 marked", "Mark: 7 of 16"]);

    page.press("u");
    page.wait_for("#headline", "No mark yet");
    page.press("h");
    page.wait_for("#name", "Student ");
    let everything =
        page.eval("(document.title + location.hash + document.body.innerText).toLowerCase()");
    assert!(!everything.to_string().contains("ben"), "{everything}");
    assert_eq!(page.eval("document.querySelectorAll('img, .remark b').length"), 0);
    assert!(page.fits_a_phone());

    // Another tab marks the same criterion first.
    let other = adding(&server.student(1), json!({"criterion": "design", "level": "good"}));
    server.ask("POST /changes?", &other);
    page.press("2");
    page.wait_for("#trouble", "marked elsewhere");
    page.wait_for("[aria-pressed=true]", "good");
    page.click("#trouble button", "Discard");

    server.wait_for_outputs();
    drop(server);
    page.press("2");
    page.wait_for("#status", "Not saved");
    page.wait_for("#trouble", "design, poor");
    page.wait_for("[aria-pressed=true]", "good");
    assert_eq!(marks(&project, "total"), "amy=16 ben=8");
}

#[test]
fn a_folder_of_the_first_release_keeps_its_totals_and_can_be_marked() {
    let project = Project::new();
    for name in ["class.json", "students/1.json", "students/2.json"] {
        project.copy(&format!("tests/fixtures/store-1/{name}"), &format!("out/store/{name}"));
    }
    let server = Server::start(&project);
    server.wait_for_outputs();
    assert_eq!(marks(&project, "raw penalty adjustment total"), "1=10/0/0/10 2=4/2/1.5/3.5");
    let two = server.student(1);
    assert!(two["exercises"][0]["files"][0]["remark"].to_string().contains("fairmark grade"));
    server.ask("POST /changes?", &adding(&two, json!({"points": 2, "comment": "Close"})));
    server.wait_for_outputs();
    assert_eq!(marks(&project, "total"), "1=10 2=5.5");
}
