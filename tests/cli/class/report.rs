//! `report.html`, used in a real browser.

use serde_json::json;

use super::browser::Browser;
use super::*;
use crate::support::has;

const MARKUP: &str = "</template></script><img src=x onerror=alert(1)>";
const NAMES: &str = "#class tbody td:first-child";

#[test]
fn staff_can_settle_a_dispute_by_link_by_keyboard_on_a_phone_and_on_paper() {
    let Some(mut page) = Browser::chromium() else { return };
    let project = course();
    project.write("class/Zoë/ex.sh", RIGHT).write("class/none/.git/HEAD", "");
    // These two share their first difference, and nothing after it.
    project.write("class/p1/ex.sh", PARTLY);
    project.write("class/p2/ex.sh", format!("{PARTLY}[ $b = 0 ] || echo more\n"));
    project.write("class/<b>/ex.sh", format!("echo '{MARKUP}'"));
    grade(&project, "").success();
    assert!(!project.read("out/report.html").contains("://"), "it names nothing to fetch");
    page.open(&format!("file://{}", project.path("out/report.html").display()));
    assert_eq!(page.texts(".histogram a > :first-child").concat(), "10002000001");
    assert_eq!(page.texts("#cases td:nth-child(4)"), ["25%", "75%"]);

    // A blank comes last in either direction.
    page.click("#class th button", "Total");
    assert_eq!(page.texts(NAMES), ["<b>", "p1", "p2", "Zoë", "none"]);
    page.press("Enter");
    assert_eq!(page.texts(NAMES), ["Zoë", "p1", "p2", "<b>", "none"]);
    page.click("#search", "");
    page.type_text("zoe");
    assert_eq!(page.texts(NAMES), ["Zoë"]);

    // One click lists a group. Its student's link survives a reload, and Back finds the list again.
    assert_eq!(page.texts("#shared b"), ["2 students"]);
    page.click("#shared a", "2 students");
    assert_eq!(page.texts(NAMES), ["p1", "p2"]);
    page.click("#class a", "p2");
    page.reload();
    assert_eq!(page.texts(".line .gutter"), ["1", "2", "3"]);
    assert_eq!(page.texts(".line code")[1], "echo $((a - b))");
    page.wait_for(".case .typed", "77700 77");
    assert_eq!(page.texts(".input").len(), 0, "the run shows the input, so it is not shown again");
    page.press("ArrowLeft");
    page.wait_for("#detail h2", "p1");
    page.eval("history.go(-2)");
    page.wait_for("#shown", "2 of 5 shown");
    assert_eq!(page.texts("[aria-sort=descending]"), ["Total"]);
    let focus =
        "[document.activeElement.innerText, getComputedStyle(document.activeElement).outlineStyle]";
    assert_eq!(page.eval(focus), json!(["p2", "solid"]), "the focus is back where it was");

    // A case has a link too, and leads to each student who failed it.
    page.click("#cases a", "ex/zero");
    page.reload();
    page.wait_for("#detail pre", "5 0");
    page.click("#detail .group a", "<b>");
    page.wait_for(".line code", MARKUP);
    page.wait_for(".case pre", "onerror");
    assert_eq!(page.eval("document.querySelectorAll('img, #class td a *').length"), 0);
    assert!(page.fits_a_phone());
    page.press("Escape");
    page.wait_for("h2", "Students");
    assert!(page.fits_a_phone());

    let paper = "getComputedStyle(document.body).backgroundColor";
    let dark = json!([{"name": "prefers-color-scheme", "value": "dark"}]);
    page.call("Emulation.setEmulatedMedia", json!({"features": dark}));
    assert_eq!(page.eval(paper), "rgb(23, 27, 34)");
    page.call("Emulation.setEmulatedMedia", json!({"media": "print", "features": dark}));
    assert_eq!(page.eval(paper), "rgb(255, 255, 255)");
    page.call("Emulation.setEmulatedMedia", json!({}));
    let clipped = "[...document.querySelectorAll('body *')].filter((e) => getComputedStyle(e).maxHeight != 'none')";
    assert_eq!(page.eval(&format!("{clipped}.length")), 0);
}

#[test]
fn mistakes_are_grouped_by_cause_and_each_student_counts_once() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    let case = |name, typed, shown| {
        format!("[[case]]\nname = '{name}'\ntranscript = \"<<{typed}>>\\n{shown}\\n\"\n")
    };
    project.write(
        "cases/ex.toml",
        format!("file = 'ex.py'\n{}{}", case("one", 1, 2), case("two", 2, 4)),
    );
    let class = [
        // One syntax error, on three different lines.
        ("s1", "if input()\n  pass\n"),
        ("s2", "\n\nif int(input()) > 1\n  pass\n"),
        ("s3", "\nwhile input()\n  pass\n"),
        // One exception, met on different lines and in different cases.
        ("e1", "print([0][int(input())])\n"),
        ("e2", "n = int(input())\nprint([0, 2][n])\n"),
        // These print the same on the second case, but go wrong first in different ways.
        ("w1", "input()\nprint(7)\n"),
        ("w2", "print(6 + int(input()) - 1)\n"),
    ];
    for (id, code) in &class {
        project.write(&format!("class/{id}/ex.py"), code);
    }
    grade(&project, "").success();
    let page = project.read("out/report.html");
    let group =
        regex::Regex::new(r#"data-list="group:\w+" data-rows="([\d ]+)" data-label="([^"]*)""#)
            .unwrap();
    let groups: Vec<_> = group.captures_iter(&page).map(|found| found.extract::<2>().1).collect();
    let [[syntax, error], [raised, exception]] = groups[..] else { panic!("{groups:?}") };
    assert_eq!([syntax, raised], ["2 3 4", "0 1"]);
    assert!(error.contains("SyntaxError") && exception.starts_with("IndexError"), "{groups:?}");
}

#[test]
fn programs_that_start_to_fail_alike_are_grouped_by_all_that_they_did() {
    let case = |name| format!("[[case]]\nname = '{name}'\nstdin = ['{name}']\n");
    let project = Project::recorded("read n; echo $n", &["one", "two"].map(case).concat());
    let second_lines = ["aaaaaaaaa", "a", "aaaaaaaaa", "b", "aaaaaaaaa", "a", "c"];
    for (nth, second) in second_lines.iter().enumerate() {
        let script = format!("read n; [ $n = one ] && echo no || echo {second} # {nth}\n");
        project.write(&format!("class/s{nth}/ex.sh"), script);
    }
    grade(&project, "").success();
    let page = project.read("out/report.html");
    let group = regex::Regex::new(r#"group:\w+" data-rows="([\d ]+)".*\n<p class="faint">(.*) <a"#);
    let group = group.unwrap();
    let groups: Vec<_> = group.captures_iter(&page).map(|found| found.extract::<2>().1).collect();
    let alike = "They fail 2 cases alike, from ex/one on. On ex/two they print";
    let expected = [
        ["0 2 4", &format!("{alike} &#34;aaaaaaaaa&#34;.")],
        ["1 5", &format!("{alike} &#34;a&#34;.")],
        ["3 6", "That is on ex/one. After it they differ, and so may their mistakes."],
    ];
    assert_eq!(groups, expected);
}

#[test]
fn feedback_draws_code_as_code_and_leaves_a_programs_backticks_alone() {
    let case = "[[case]]\nname = 'one'\nhint = 'Use `a<b` here.'";
    let project = Project::recorded("echo right", case);
    grade(project.write("class/amy/ex.sh", "echo '`<b>`'"), "").success();
    let page = project.read("out/feedback/amy.html");
    assert!(page.contains("Use <code>a&#60;b</code> here."), "{page}");
    assert_eq!(page.matches("<code>").count(), 1, "{page}");
}

#[test]
fn the_graded_files_are_kept_and_identical_work_is_listed_but_not_the_starter() {
    let project = Project::new();
    project.write("starter.sh", "# Add the two numbers.\r\n").write("reference.sh", RIGHT);
    let keys = "file = 'ex.sh'\nreference = 'reference.sh'\nstarter = 'starter.sh'\nextra_files = ['*.txt']";
    project.write("cases/ex.toml", format!("{keys}\n{CASES}"));
    project.fairmark("record --accept").assert().success();
    project
        .write("class/amy/deep/EX.sh", RIGHT)
        .write("class/ben/ex.sh", RIGHT.replace('\n', "\r\n"));
    project.write("class/cat/ex.sh", RIGHT).write("class/cat/notes.txt", b"\xff\0");
    for lazy in ["dan", "eve"] {
        project.write(&format!("class/{lazy}/ex.sh"), "# Add the two numbers.\n");
    }
    let (_, result) = project.json("grade ex class --out out --allow-unisolated");
    assert_eq!(result["identical"], json!([{"exercise": "ex", "students": ["amy", "ben"]}]));
    assert_eq!(marks(&project, "total flags"), "amy=10/ ben=10/ cat=10/ dan=0/ eve=0/");
    assert_eq!(project.read("out/sources/amy/ex.sh"), RIGHT);
    assert_eq!(std::fs::read(project.path("out/sources/cat/notes.txt")).unwrap(), b"\xff\0");

    // What is no longer handed in goes, and what staff put there stays.
    project.write("out/sources/base/ex.sh", "");
    std::fs::remove_file(project.path("class/cat/notes.txt")).unwrap();
    std::fs::remove_dir_all(project.path("class/eve")).unwrap();
    grade(&project, "").success().stdout(predicates::str::contains("3 students in 1 group"));
    let exists = ["cat/ex.sh", "cat/notes.txt", "eve", "base/ex.sh"];
    let exists = exists.map(|path| project.path(&format!("out/sources/{path}")).exists());
    assert_eq!(exists, [true, false, false, true]);
}
