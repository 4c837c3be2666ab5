//! The marking page, used as a team uses it. Each test runs in Chromium and in Firefox.

use serde_json::json;

use super::browser::{Browser, in_each_browser};
use super::marking_server::Server;
use super::rubric::marked_course;
use super::*;

in_each_browser![
    a_class_is_marked_from_the_keyboard,
    a_comment_is_given_to_many_and_changed_once,
    two_tabs_overwrite_nothing_and_a_restart_loses_nothing,
    hidden_names_stay_hidden_and_the_finder_filters,
];

fn saved(page: &mut Browser) {
    page.wait_for("#status", "Saved");
}

fn a_class_is_marked_from_the_keyboard(mut page: Browser) {
    let project = marked_course();
    project.write("class/ben/ex.sh", format!("{PARTLY}# by Ben <img src=x onerror=alert(1)>\n"));
    grade(&project, "--gradebook book.csv --column Lab").success();
    let server = Server::start(&project);
    page.open(&server.address);
    page.wait_for("#name", "amy");
    // The second choice of a level is made before the first is saved, and the last digit is one too many.
    page.press("2 k 1 1 2 ArrowDown ArrowDown c");
    page.type_text("Say what <b>this</b>");
    page.press("Escape n");
    page.wait_for("#notice", "Save or discard the comment first");
    page.press("c");
    page.type_text(" adds");
    // The level after `n` is typed before the next student has loaded.
    page.press("Enter n 2");
    page.wait_for("#name", "ben");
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
    saved(&mut page);
    assert_eq!(table(&project, "out/gradebook.csv")["ben"]["Lab"], "7");
    assert_eq!(marks(&project, "total flags"), "amy=16/ ben=7/");
    let feedback = project.read("out/feedback/ben.txt");
    assert!(feedback.contains("ex.sh, line 1: Say what <b>this</b> adds"), "{feedback}");
    assert_eq!(page.texts("#headline, #done"), ["2 of 2 marked", "Mark: 7 of 16"]);
    assert_eq!(page.eval("document.querySelectorAll('img, .remark b').length"), 0);

    page.press("a 1 0 0 Enter");
    page.type_text("Bonus");
    page.press("Enter");
    page.wait_for("#notice", "That makes 107 of 16");
    page.press("Enter");
    page.wait_for("#headline", "107 of 16");
    page.press("u u");
    page.wait_for("#headline", "No mark yet");
    page.wait_for("#notice", "Undone: design");

    let height = "document.getElementById('code').offsetHeight";
    let before = page.eval(height).as_i64().unwrap();
    page.drag("#work [role=separator]", "", [0, 150]);
    assert!(page.eval(height).as_i64().unwrap() > before + 100);
}

fn a_comment_is_given_to_many_and_changed_once(mut page: Browser) {
    let project = marked_course();
    project.write("class/cat/ex.sh", PARTLY).write("class/dan/ex.sh", format!("# Mine\n{PARTLY}"));
    project.write("class/eve/ex.sh", "read a b\necho $a\n");
    grade(&project, "").success();
    let server = Server::start(&project);
    page.open(&server.address);
    page.wait_for("#name", "amy");
    page.press("ArrowRight");
    page.wait_for("#name", "ben");
    page.press("1 1 ArrowDown ArrowDown c");
    page.type_text("Wrong sign");
    page.press("Tab - 1 Enter g");
    page.wait_for("#group", "failed in the same way: 1");
    assert_eq!(page.texts("#group label"), ["cat", "dan"]);
    page.press("Enter");
    page.wait_for("#done", "3 of 5");
    saved(&mut page);
    assert_eq!(marks(&project, "total"), "amy= ben=9 cat=9 dan=9 eve=");
    assert!(project.read("out/feedback/dan.txt").contains("line 3: Wrong sign"));
    page.press("u");
    page.wait_for("#done", "1 of 5");
    page.press("g");
    page.wait_for("#group", "The same code");
    page.press("Enter");
    page.wait_for(".remark", "Given 3×");
    saved(&mut page);

    for (points, button, totals) in [
        ("2", "Change all 3", "amy= ben=8 cat=8 dan=8 eve="),
        ("3", "Only here", "amy= ben=7 cat=8 dan=8 eve="),
    ] {
        page.click(".remark button", "Edit");
        page.click("#points", "");
        page.press(&format!("End Backspace {points}"));
        page.click("#editor button", button);
        page.wait_for(".remark", &format!("−{points}"));
        saved(&mut page);
        assert_eq!(marks(&project, "total"), totals);
    }
    page.press("ArrowRight");
    page.click(".remark button", "Given 2×");
    page.wait_for("#group", "Given to 2 students");
    assert_eq!(page.texts("#group a"), ["cat", "dan"]);
    page.click("#group button", "Take it from all");
    page.wait_for("#headline", "10 of 16");
    saved(&mut page);
    assert_eq!(marks(&project, "total"), "amy= ben=7 cat=10 dan=10 eve=");
}

fn two_tabs_overwrite_nothing_and_a_restart_loses_nothing(mut page: Browser) {
    let project = marked_course();
    grade(&project, "").success();
    let server = Server::start(&project);
    server.give(&server.student(0), json!({"points": -1, "comment": "Slow"}));
    let edit = |page: &mut Browser, more: &str| {
        page.click(".remark button", "Edit");
        page.press("End");
        page.type_text(more);
    };
    let first = page.open(&server.address);
    page.wait_for("#name", "amy");
    page.press("1 1");
    saved(&mut page);
    edit(&mut page, " here");
    let here = page.eval("location.href");
    let second = page.open(here.as_str().unwrap());
    edit(&mut page, " there");
    page.press("Enter k 2");
    page.wait_for("[aria-pressed=true]", "poor");
    saved(&mut page);

    // The first tab catches up when it is looked at again, and its open edit is then out of date.
    page.switch_to(&first);
    page.wait_for("[aria-pressed=true]", "poor");
    page.click("#editor button", "Save");
    page.wait_for("#trouble", "changed this mark elsewhere");
    page.click("#trouble button", "Save mine");
    saved(&mut page);
    assert_eq!(page.texts(".remark p, #trouble"), ["−1 Slow here"]);
    assert_eq!(marks(&project, "total"), "amy=13 ben=");
    page.press("u");
    page.wait_for("#notice", "Undone");
    page.press("u");
    page.wait_for("#trouble", "undoing design, good");
    page.click("#trouble button", "Dismiss");
    assert_eq!(page.texts("[aria-pressed=true]").len(), 2);

    page.switch_to(&second);
    server.wait_for_outputs();
    let address = server.address.clone();
    drop(server);
    page.press("j 3 1");
    page.wait_for("#status", "Waiting to save 2 changes");
    page.wait_for("#trouble", "does not answer");
    let server = Server::start(&project);
    assert_eq!(server.address, address);
    saved(&mut page);
    assert_eq!(page.texts("#trouble").len(), 0);
    assert_eq!(marks(&project, "total"), "amy=11 ben=");
}

fn hidden_names_stay_hidden_and_the_finder_filters(mut page: Browser) {
    let project = marked_course();
    project.write("class/ben/ex.sh", format!("# Ben Sample, with Amy\n{PARTLY}"));
    project.write(
        "book.csv",
        "User name,Full name,Section,Lab\namy,Amy Example,L1,\nben,Ben Sample,L2,\n",
    );
    grade(&project, "--gradebook book.csv --column Lab").success();
    let server = Server::with(&project, "out --marker Kim");
    server.give(&server.student(1), json!({"comment": "Well tried, Ben"}));
    server.give(&server.student(1), json!({"criterion": "design", "level": "poor"}));
    page.open(&server.address);
    page.wait_for("#name", "amy");
    for (filter, value) in [
        ("level", "design: poor"),
        ("comment", "Well tried, Ben"),
        ("marker", "Kim"),
        ("section", "L2"),
    ] {
        page.press("/");
        page.wait_for("#filters select", "");
        assert_eq!(page.texts("#found a").len(), 2);
        page.eval(&format!(
            "Object.assign(document.querySelector('[name={filter}]'), {{ value: '{value}' }})
                .dispatchEvent(new Event('input', {{ bubbles: true }}))"
        ));
        assert_eq!(page.texts("#found-count"), ["1 student"]);
        page.click("#found a", "ben");
        page.wait_for("#name", "ben");
    }

    let assert_hidden = |page: &mut Browser| {
        page.wait_for("#name", "Student ");
        let everything =
            page.eval("(document.title + location.href + document.body.textContent).toLowerCase()");
        let named = regex::Regex::new(r"\b(amy|ben|sample)\b").unwrap();
        assert!(!named.is_match(everything.as_str().unwrap()), "{everything}");
    };
    page.press("h");
    assert_hidden(&mut page);
    page.click(".remark button", "Edit");
    page.press("End ! Enter");
    saved(&mut page);
    assert!(project.read("out/feedback/ben.txt").contains("Well tried, Ben!"));
    page.back();
    page.wait("!document.querySelector('.remark')");
    page.press("c");
    page.wait_for("#reuse button", "Well tried");
    assert_hidden(&mut page);
}

#[test]
fn the_page_fits_a_phone_and_its_form_leaves_the_code_in_view() {
    let Some(mut page) = Browser::chromium() else { return };
    let project = marked_course();
    grade(project.write("class/amy/ex.sh", RIGHT.to_owned() + &"# More\n".repeat(60)), "")
        .success();
    let server = Server::start(&project);
    page.open(&server.address);
    page.resize(1024, 700);
    page.wait_for("#name", "amy");
    page.press("ArrowDown c");
    page.wait_for("aside #editor", "Comment on line 1");
    assert!(page.eval("document.getElementById('code').offsetHeight").as_i64().unwrap() > 300);
    assert!(page.fits_a_phone());
}
