//! `fairmark mark`: the real server, asked directly.

use predicates::str::contains;
use serde_json::json;

use super::browser::http;
use super::marking_server::{Server, adding};
use super::rubric::marked_course;
use super::*;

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
        let (answered, text) = http(host, &request, &headers, &change);
        assert_eq!(
            (answered, text.contains("read a b")),
            (status, false),
            "{request} with {headers}"
        );
    }
    server.wait_for_outputs();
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
            scope.spawn(move || assert!(server.ask("POST /changes?", &comment).is_array()));
        }
        grade(&project, "").success();
    });

    // A run holds this lock. The marks are saved meanwhile, and go on when it ends.
    let lock = std::fs::File::open(project.path("out/store/lock")).unwrap();
    lock.lock().unwrap();
    let level = |criterion, level| adding(ben, json!({"criterion": criterion, "level": level}));
    assert!(first.ask("POST /changes?", &level("design", "good")).is_array());
    assert!(
        second.ask("POST /changes?", &level("design", "poor")).to_string().contains("elsewhere")
    );
    assert!(second.ask("POST /changes?", &level("docstrings", "some")).is_array());
    drop((first, second));
    drop(lock);
    project.write("out/.tmpAbC123", "half a report");
    Server::start(&project).wait_for_outputs();
    assert!(!project.path("out/.tmpAbC123").exists());
    // The markers were looking at ben's first upload.
    assert_eq!(marks(&project, "total flags"), "amy=/unmarked ben=14/resubmitted");
    let feedback = project.read("out/feedback/ben.txt");
    assert!((0..12).all(|number| feedback.contains(&format!("=comment {number}."))), "{feedback}");
    assert!(!project.read("out/rubric.csv").contains(",=comment"), "no cell is a formula");
}

#[test]
fn a_change_that_is_sent_twice_is_made_once_and_a_refused_batch_makes_none() {
    let project = marked_course();
    grade(&project, "").success();
    let server = Server::start(&project);
    let (amy, comment) =
        (server.student(0), json!({"points": -1, "comment": "'=a\u{1b}[2J\u{202e}b"}));
    assert_eq!(server.give(&amy, comment.clone()), server.give(&amy, comment));
    let add = json!([{"comment": "Fine"}, {"criterion": "design", "level": "unheard of"}]);
    let batch = json!([{"student": "amy", "work": "", "remove": [], "add": add}]);
    assert!(server.ask("POST /changes?", &batch.to_string()).is_string());
    server.wait_for_outputs();
    grade(&project, "").success();
    let rows = server.student(0)["rows"].take();
    assert_eq!((rows.as_array().unwrap().len(), &rows[0]["comment"]), (1, &json!("'=ab")));
}

#[test]
fn shares_are_even_and_teams_stay_whole() {
    let project = marked_course();
    std::fs::remove_dir_all(project.path("class")).unwrap();
    let mut metadata = String::new();
    for (number, size) in [1, 2, 1, 1, 3, 1, 2, 1, 1, 1, 1].into_iter().enumerate() {
        project.write(&format!("class/submission_{number}/ex.sh"), RIGHT);
        metadata += &format!("submission_{number}:\n  :submitters:\n");
        for member in 0..size {
            let name = format!("t{number}-{member}");
            metadata +=
                &format!("  - :name: {name}\n    :sid: {name}\n    :email: {name}@example.org\n");
        }
    }
    grade(project.write("class/submission_metadata.yml", metadata), "").success();
    let mut teams = Vec::new();
    for share in 1..=3 {
        let class = Server::with(&project, &format!("out --share {share}/3")).class();
        let students = class["students"].as_array().unwrap();
        assert!((4..=6).contains(&students.len()), "{class}");
        let team = |it: &serde_json::Value| {
            it["label"].as_str().unwrap().split('-').next().unwrap().to_owned()
        };
        teams.extend(students.iter().map(team).collect::<std::collections::BTreeSet<_>>());
    }
    assert_eq!(teams.len(), 11, "each team is in one share: {teams:?}");
}

#[test]
fn each_marker_has_their_section_and_the_report_compares_them() {
    let project = marked_course();
    project.write("class/cat/ex.sh", RIGHT);
    grade(&project, "").success();
    let refused =
        |options: &str| project.fairmark(&format!("mark out --no-open {options}")).assert().code(2);
    refused("--section L1").stderr(contains("pass --roster"));
    project.write("roster.csv", "student,section\namy,L1\nben,L2 and Evening\ncat,l2\n");
    refused("--section L3 --roster roster.csv").stderr(contains("the sections are"));
    refused("--exercise lab").stderr(contains("`lab` is not an exercise of ex"));
    for (marker, section, level, size) in [("Kim", "L1", "good", 1), ("Lee", "L2", "poor", 2)] {
        let options =
            format!("out --marker {marker} --section {section} --exercise ex --roster roster.csv");
        let server = Server::with(&project, &options);
        assert_eq!(server.class()["students"].as_array().unwrap().len(), size);
        server.give(&server.student(0), json!({"criterion": "design", "level": level}));
        server.wait_for_outputs();
    }
    let report = project.read("out/report.html");
    let table =
        report.split("<section id=\"markers\"").nth(1).unwrap().split("</section>").next().unwrap();
    let text = regex::Regex::new("(<[^>]*>)+").unwrap().replace_all(table, "|");
    for row in ["Marker|Kim|Lee|", "marked|1 of 1|1 of 2|", "ex/design, of 2|2 (1)|0 (1)|"] {
        assert!(text.contains(row), "{text}");
    }
}

#[test]
fn with_names_hidden_no_response_holds_one() {
    let project = marked_course();
    std::fs::remove_dir_all(project.path("class")).unwrap();
    let header = "# s1007, s1007@uni.example, AagExample, with Bea Sample\necho Aag Example\n";
    project
        .write("class/exampleaag_4711_1_ex.sh", header)
        .write("class/samplebea_4712_2_ex.sh", header);
    let book = "Student,ID,SIS Login ID,Section,Lab\n\"Example, Aag\",4711,s1007,L1,\n\"Sample, Bea\",4712,s1008,L1,\n";
    grade(project.write("book.csv", book), "--gradebook book.csv --column Lab").success();
    let server = Server::with(&project, "out --hide-names");
    let first = server.student(0);
    server.give(
        &first,
        json!({"points": -1, "comment": "Aag and Bea (s1008) wrote this", "line": 1}),
    );
    let alike = format!("GET /alike?alias={}&exercise=0&", first["id"].as_str().unwrap());
    let all = json!([
        server.class(),
        server.student(0),
        server.student(1),
        server.ask("GET /marks?", ""),
        server.ask(&alike, "")
    ]);
    let named = regex::Regex::new(r"(?i)aag|\bbea\b|ample|s100|\b471\d\b").unwrap();
    assert!(all.to_string().contains("wrote this") && !named.is_match(&all.to_string()), "{all}");
    assert!(named.is_match(&server.ask("GET /class?names=shown&", "").to_string()));
}

#[test]
fn a_folder_of_the_first_release_keeps_its_totals_and_can_be_marked() {
    let project = Project::new();
    copy_fixture(&project, "store-1", "out/store");
    let server = Server::start(&project);
    server.wait_for_outputs();
    assert_eq!(marks(&project, "raw penalty adjustment total"), "1=10/0/0/10 2=4/2/1.5/3.5");
    let two = server.student(1);
    assert!(two["exercises"][0]["files"][0]["remark"].to_string().contains("fairmark grade"));
    server.ask("POST /changes?", &adding(&two, json!({"points": 2, "comment": "Close"})));
    server.wait_for_outputs();
    assert_eq!(marks(&project, "total"), "1=10 2=5.5");
}
