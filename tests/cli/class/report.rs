//! `report.html`, used in a real browser.

use serde_json::{Value, json};

use super::*;
use crate::support::has;

const MARKUP: &str = "</template></script><img src=x onerror=alert(1)>";

/// Uses the page as staff would, and leaves what it saw in the title.
const DRIVER: &str = r##"<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const click = (selector, text) => all(selector).find((e) => e.textContent.includes(text)).click();
const names = () => all("#class tbody tr").filter((r) => r.checkVisibility()).map((r) => r.cells[0].textContent);
const type = (text) => { byId("search").value = text; byId("search").dispatchEvent(new Event("input")); };
const seen = { bars: all(".histogram button").map((bar) => Number(bar.firstChild.textContent)) };
seen.rates = all("#cases tbody tr").map((row) => row.cells[3].textContent);
seen.shared = all("#shared summary b").map((heading) => heading.textContent);
click("#class th button", "Total"); seen.ascending = names();
click("#class th button", "Total"); seen.descending = names();
type("zoe"); seen.found = names();
click("#shared button", "List"); seen.group = names();
click("#clear", ""); click("#class td button", "<b>");
seen.evidence = byId("student").open && byId("evidence").textContent;
seen.injected = all("img, #class td button *").length;
click("dialog button", "Previous"); seen.previous = all("#evidence h2")[0].textContent;
document.title = [...new TextEncoder().encode(JSON.stringify(seen))].join(" ");
</script>"##;

fn browse(project: &Project) -> Value {
    project.write("page.html", project.read("out/report.html") + DRIVER);
    let mut chromium = assert_cmd::Command::new("chromium");
    chromium.args(["--headless", "--disable-background-networking", "--dump-dom"]);
    // Chromium will not start as root with its sandbox on.
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg("--host-resolver-rules=MAP * ~NOTFOUND");
    chromium.arg(format!("--user-data-dir={}", project.path("profile").display()));
    let page = chromium.arg(project.path("page.html")).output().unwrap().stdout;
    let page = String::from_utf8(page).unwrap();
    let title = page.split_once("<title>").unwrap().1.split_once('<').unwrap().0;
    let bytes = title.split(' ').map(|byte| byte.parse().expect("the driver ran to its end"));
    serde_json::from_slice(&bytes.collect::<Vec<u8>>()).unwrap()
}

#[test]
fn staff_can_sort_search_and_open_evidence_and_text_stays_text() {
    if !has("chromium") {
        return;
    }
    let project = course();
    project.write("class/Zoë/ex.sh", RIGHT).write("class/none/.git/HEAD", "");
    project.write("class/p1/ex.sh", PARTLY).write("class/p2/ex.sh", PARTLY);
    project.write("class/<b>/ex.sh", format!("echo '{MARKUP}'"));
    grade(&project, "").success();
    let mut seen = browse(&project);
    assert!(seen["evidence"].take().as_str().unwrap().contains(MARKUP));
    let expected = json!({
        "bars": [1, 0, 0, 0, 2, 0, 0, 0, 0, 0, 1],
        "rates": ["25%", "75%"],
        "shared": ["2 students print the same"],
        "ascending": ["<b>", "p1", "p2", "Zoë", "none"],
        "descending": ["Zoë", "p1", "p2", "<b>", "none"],
        "found": ["Zoë"],
        "group": ["p1", "p2"],
        "evidence": null,
        "injected": 0,
        "previous": "p2",
    });
    assert_eq!(seen, expected);
    assert!(!project.read("out/report.html").contains("://"), "it names nothing to fetch");
}
