//! `plots`, with the real matplotlib and pandas. Starting them is slow, so one run draws many figures.

use serde_json::json;

use crate::support::{Project, cases, has_module, judgements};

const IMPORTS: &str = "import matplotlib.pyplot as plt\n";
const DATA: &str = "months = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split()\n\
    rain = [5, 3, 8, 1, 9, 4, 7, 2, 6, 12, 11, 10]\n";
const CHART: &str = "[[case]]\nname = 'chart'\nplots = true\n";

fn recorded(reference: &str, cases: &str) -> Option<Project> {
    let project = Project::new();
    project.write("reference.py", format!("{IMPORTS}{DATA}{reference}"));
    project.write("cases/ex.toml", format!("file = 'ex.py'\nreference = 'reference.py'\n{cases}"));
    (has_module("matplotlib") && has_module("pandas")).then(|| {
        project.fairmark("record --accept").assert().success();
        project
    })
}

fn check(project: &Project, source: &str) -> Vec<String> {
    judgements(&project.write("ex.py", format!("{IMPORTS}{DATA}{source}")).json("check ex").1)
}

#[test]
fn pyplot_axes_and_pandas_draw_the_same() {
    let by_pyplot = r#"
from datetime import date
plt.plot(months, rain, label="rain"); plt.legend(); plt.title("Rain"); plt.show()
plt.bar([2020, 2021], [3, 4]); plt.xlabel("year"); plt.show()
plt.barh(months[:2], rain[:2]); plt.show()
plt.bar(["a", "b"], [1, 2], label="x"); plt.bar(["a", "b"], [3, 4], bottom=[1, 2], label="y"); plt.legend(); plt.show()
plt.hist(rain, bins=3); plt.savefig("a.png"); plt.clf()
plt.scatter([1, 2, 3], [0.3, 5, 4]); plt.show()
plt.pie([1, 3], labels=["a", "b"]); plt.show()
plt.boxplot(rain); plt.show()
plt.plot([date(2026, month, 1) for month in (1, 2, 3)], rain[:3]); plt.show()
plt.imshow([[1, 2], [3, 4]])
"#;
    let by_others = r#"
import matplotlib, pandas as pd
from matplotlib.figure import Figure
matplotlib.use("TkAgg")
plt.figure()
table = pd.DataFrame({"month": months, "rain": rain})
for _ in range(2):
    table.plot(x="month", color="red", marker="o", figsize=(3, 3)).figure.suptitle("Rain")
new = lambda: plt.subplots()[1]
pd.Series([3, 4], pd.Index([2020, 2021], name="year")).plot.bar(ax=new())
table[:2].plot.barh(x="month")
pd.DataFrame({"x": [1, 2], "y": [3, 4]}, ["a", "b"]).plot.bar(stacked=True)
table.plot.hist(bins=3)
axes = Figure().subplots(); axes.plot([3, 1], [4, 0.1 + 0.2], "o"); axes.scatter([2], [5])
pd.Series([30, 10], ["b", "a"]).plot.pie(ax=new())
table.plot.box()
pd.Series(rain[:3], pd.date_range("2026-01-01", periods=3, freq="MS")).plot(ax=new())
plt.colorbar(new().pcolormesh([[1, 2], [3, 4]], cmap="gray"))
"#;
    let Some(project) = recorded(by_pyplot, CHART) else { return };
    assert_eq!(check(&project, by_others), ["pass"]);
}

#[test]
fn each_kind_of_wrong_plot_is_explained() {
    let line = "plt.plot(months[:3], rain[:3], label='rain'); plt.legend()";
    let bars = "plt.bar(months[:3], rain[:3])";
    let pairs = [
        (line, bars),
        (line, "plt.plot(months[:3], [5, 3.5, 8])"),
        (line, "plt.plot(months[:3], ['5', '3', '8'])"),
        (line, "plt.plot(months[:2], rain[:2])"),
        (line, "plt.plot(months[:3], rain[:3], label='rain')"),
        (
            "plt.plot([1, 2]); plt.plot([2, 1]); plt.legend('ab')",
            "plt.plot([2, 1]); plt.plot([1, 2]); plt.legend('ab')",
        ),
        (bars, "plt.bar(['Feb', 'Jan', 'Mar'], [3, 5, 8])"),
        (bars, "plt.bar(months[:3], rain[:3], log=True)"),
        (bars, "plt.bar(months[:3], rain[:3]); plt.show(); plt.plot(rain)"),
        (bars, "plt.figure()"),
        ("plt.hist(rain); plt.title('Rain')", "plt.hist(rain); plt.show(); plt.title('Rain')"),
        (
            "plt.subplot(121).plot(rain); plt.subplot(122).plot(rain); plt.ylabel('mm')",
            "plt.subplot(211).plot(rain); plt.subplot(212).plot(rain); plt.ylabel('cm')",
        ),
        ("plt.imshow([[1, 2], [3, 4]])", "plt.imshow([[1, 3], [2, 4]])"),
    ];
    // One function draws them all, and its leftover call must not count.
    let program = |side: usize| {
        let branch = |(nth, pair): (usize, &(&str, &str))| {
            format!("    if nth == {nth}: {}\n", [pair.0, pair.1][side])
        };
        let branches: String = pairs.iter().enumerate().map(branch).collect();
        format!("def draw(nth):\n{branches}draw(1)\n")
    };
    let case = |nth| format!("[[case]]\nname = 'c{nth}'\nplots = true\ncall = 'draw({nth})'\n");
    let all: String = (0..pairs.len()).map(case).collect();
    let Some(project) = recorded(&program(0), &all) else { return };
    let snapshot = project.read("snapshots/ex/c0.snap");
    let snapshot = snapshot.split("|picture ").next().unwrap();
    insta::assert_snapshot!(format!("{snapshot}\n{}", check(&project, &program(1)).join("\n")));
}

#[test]
fn a_notebook_ends_a_figure_with_its_cell_and_a_failure_has_three_pictures() {
    let reference = "plt.plot(rain); plt.show(); plt.bar(months, rain); plt.title('Rain')";
    let keys = "compare.tolerance = 0.1\ncompare.ignore_case = true\n";
    let Some(project) = recorded(reference, &format!("{CHART}{keys}")) else { return };
    let check = |last: &str| {
        let first = format!("%matplotlib inline\n{IMPORTS}{DATA}plt.plot(rain)");
        let cells = [&first, last].map(|source| json!({ "cell_type": "code", "source": source }));
        let notebook = json!({ "nbformat": 4, "cells": cells }).to_string();
        cases(&project.write("ex.ipynb", notebook).json("check ex").1).remove(0)
    };
    let near = check("plt.bar(months, [mm + 0.05 for mm in rain]); plt.title('RAIN'); plt.show()");
    assert_eq!(near["verdict"], "pass");
    let wrong = check("plt.bar(months, rain)");
    assert_eq!(wrong["message"], "Figure 2 has no title; it should have \"Rain\".");
    for side in ["expected", "actual", "difference"] {
        assert!(wrong["evidence"]["pictures"][side].as_str().unwrap().starts_with("data:image/"));
    }
}

#[test]
fn a_reference_that_draws_nothing_is_not_recorded() {
    if has_module("matplotlib") {
        let project = Project::new();
        project.write("reference.py", "print(1)");
        project
            .write("cases/ex.toml", format!("file = 'ex.py'\nreference = 'reference.py'\n{CHART}"));
        insta::assert_snapshot!(project.screen("record"));
    }
}
