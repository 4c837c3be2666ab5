//! Finding one's way in a long `report.html`, in Chromium and in Firefox.

use serde_json::json;

use super::browser::{Browser, in_each_browser};
use super::marking_server::Server;
use super::*;

in_each_browser![
    the_place_is_kept_and_a_link_holds_nothing_of_its_sender,
    each_page_shows_three_pictures_side_by_side
];

const NAMES: &str = "#class tbody td:first-child";

/// Sixteen students wait for the rubric. Those with odd numbers fail, and two of them are late.
fn report() -> Project {
    let rubric = "points = 12\n[[rubric]]\nname = 'style'\npoints = 2\n";
    let case = "[[case]]\nname = 'nothing'\ntitle = 'Calls `echo`'\npoints = 10";
    let project = Project::recorded("echo right", &format!("{rubric}{case}"));
    let mut times = "student,submitted\n".to_owned();
    for nth in 10..26 {
        let word = if nth % 2 == 0 { "right" } else { "wrong" };
        project.write(&format!("class/s{nth}/ex.sh"), format!("echo {word}\n{}", "#\n".repeat(80)));
        times += &format!("s{nth},2026-03-0{} 09:{nth} UTC\n", if nth % 10 == 1 { 3 } else { 1 });
    }
    grade(project.write("times.csv", times), "--times times.csv --due '2026-03-02 UTC'").success();
    project
}

fn the_place_is_kept_and_a_link_holds_nothing_of_its_sender(mut page: Browser) {
    let project = report();
    page.open(&format!("file://{}", project.path("out/report.html").display()));
    page.resize(800, 600);
    page.wait_for("#marks h2", "Automatic marks of 16 students, as a share of 10 points");
    assert_eq!(page.texts(".histogram a > :first-child").concat(), "80000000008");
    assert_eq!(page.texts("#look code, #cases code"), ["fairmark mark", "echo"]);

    // What was unfolded and how far the page was scrolled outlast a reload, and a look at a student.
    page.click("#look summary", "unmarked");
    assert_eq!(page.texts("#look li").len(), 10);
    page.click("#look summary", "All 16");
    page.click("#look a", "s23");
    page.wait_for("#evidence", "Handed in 2026-03-01 09:23:00");
    page.press("Escape");
    page.wait("document.activeElement.innerText == 's23' && scrollY > 0");
    let scrolled = page.eval("(scrollBy(0, 40), scrollY)");
    page.reload();
    page.wait_for("#look a", "s25");
    assert_eq!(page.eval("scrollY"), scrolled);

    page.click("#students a", "2 late");
    assert_eq!(page.texts(NAMES), ["s11", "s21"]);
    page.click("#clear", "");
    page.type_text("s1");
    page.click("#class a", "s13");
    page.wait_for("#detail nav", "4 of 10");
    assert_eq!(page.texts(".input"), ["The input is empty."]);
    page.click(".case a", "Link to this failure");
    assert_eq!(page.eval("location.hash"), "#student=s13&case=ex%2Fnothing");
    let is_in_view = "document.querySelector('#detail h2').getBoundingClientRect().top >= 0";
    assert_eq!(page.eval(&format!("[scrollY > 500, {is_in_view}]")), json!([true, true]));
    page.press("ArrowRight Escape");
    page.wait("document.activeElement.innerText == 's14'");
    assert_eq!(page.texts("#shown"), ["10 of 16 shown"]);
}

#[test]
fn a_printed_table_of_many_exercises_fits_across_the_sheet() {
    let Some(mut page) = Browser::chromium() else { return };
    let project = Project::new();
    let ids: Vec<_> = (0..12).map(|nth| format!("exercise-with-a-long-name-{nth}")).collect();
    for id in &ids {
        let case = "points = 12.25\n[[case]]\nname = 'one'\ntranscript = \"hi\\n\"";
        project.write(
            &format!("cases/{id}.toml"),
            format!("file = '{id}.sh'\nassignment = 'all'\n{case}"),
        );
        project.write(&format!("class/A Student With A Long Name/{id}.sh"), "echo hi");
    }
    project.fairmark("grade all class --out out --allow-unisolated").assert().success();
    page.open(&format!("file://{}", project.path("out/report.html").display()));
    // This is the width of A4 between the usual margins.
    let sheet = json!({"width": 718, "height": 1000, "deviceScaleFactor": 1, "mobile": false});
    page.call("Emulation.setDeviceMetricsOverride", sheet);
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    assert_eq!(page.texts("#class th").len(), 18);
    assert_eq!(page.eval("document.documentElement.scrollWidth <= 718"), true);
}

fn each_page_shows_three_pictures_side_by_side(mut page: Browser) {
    let rubric = "[[rubric]]\nname = 'style'\npoints = 2\n";
    let case = "[[case]]\nname = 'image'\ncompare.stdout.pixels = 0";
    let project = Project::recorded("echo P2 2 1 255 0 255", &format!("{rubric}{case}"));
    grade(project.write("class/ann/ex.sh", "echo P2 2 1 255 255 0"), "").success();
    let has_pictures = |page: &mut Browser| {
        page.wait(
            "(all => all.length == 3 && all.every(it => it.naturalWidth > 0 && it.y == all[0].y))\
             ([...document.querySelectorAll('.pictures img')])",
        );
    };
    page.open(&format!("file://{}", project.path("out/feedback/ann.html").display()));
    has_pictures(&mut page);
    page.open(&format!("file://{}", project.path("out/report.html").display()));
    page.click("#class tbody a", "ann");
    has_pictures(&mut page);
    let server = Server::start(&project);
    page.open(&server.address);
    has_pictures(&mut page);
}
