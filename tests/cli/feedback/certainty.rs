//! A cause is named only where the run shows it.

use insta::assert_snapshot;

use crate::support::{Project, cases, has};

/// The sentence and the advice of the first case.
fn said(project: &Project, file: &str, source: &str) -> String {
    let case = &cases(&project.write(file, source).json(&format!("check ex {file}")).1)[0];
    let advice = case["evidence"]["advice"].as_str().unwrap_or("(no advice)");
    format!("{}\n  {advice}\n", case["message"].as_str().unwrap())
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_goes_on_past_the_end_of_its_input_is_told_so() {
    let case = "[[case]]\nname = 'a'\nstdin = ['4', '5']";
    let asks = "while printf 'Number: '; read n; do echo $((n * 2)); done; printf '\\nBye\\n'";
    let asking = Project::recorded(asks, case);
    let silent = Project::recorded("while read n; do echo $((n * 2)); done", case);
    let thrice = "for i in 1 2 3 4; do PROMPT; read m; n=${m:-$n}; echo $((n * 2)); done";
    assert_snapshot!(
        [
            said(&asking, "ex.sh", &thrice.replace("PROMPT", "printf 'Number: '")),
            said(&silent, "ex.sh", &thrice.replace("PROMPT", ":")),
            // These two stop where they should.
            said(&asking, "ex.sh", &asks.replace("\\nBye", "Done")),
            said(&silent, "ex.sh", "while read n; do echo $((n * 2)); done; echo 2"),
        ]
        .concat()
    );
}

#[test]
fn a_difference_is_named_as_it_is() {
    let named = |keys: &str, want: &str, got: &str| {
        let cases = format!("{keys}\n[[case]]\nname = 'a'");
        let project = Project::recorded(&format!("printf '{want}'"), &cases);
        said(&project, "ex.sh", &format!("printf '{got}'"))
    };
    assert_snapshot!(
        [
            named("", "\\n", "none\\n"),
            named("", " |\\n |\\n |\\n", " ||\\n ||\\n ||\\n"),
            named("compare.relative_tolerance = 0.01", "at 2.5E+11 Hz", "at 2.5E+12 Hz"),
            named("compare.tolerance = 0.5", "owes 1,204.50", "owes 1,304.50"),
            named("", "30000000000000000001.5", "30000000000000000001"),
            named("", "STRASSE", "straße"),
        ]
        .concat()
    );
}

#[test]
fn a_warning_is_a_cause_only_if_its_line_runs_before_the_output_goes_wrong() {
    if !has("gcc") {
        return;
    }
    let project = Project::recorded("echo Hello", "[[case]]\nname = 'a'");
    let with = |body: &str| {
        let body = body.replace("SLIP", "\nif (p = 1) p = 2;\n");
        let source = format!("#include <stdio.h>\nint main(int p, char **v) {{ {body} }}\n");
        said(&project, "mine.c", &source)
    };
    let bodies = [
        r#"SLIP printf("Hello%d\n", p);"#,
        r#"puts("Hello2"); SLIP"#,
        r#"if (p > 5) { SLIP } puts("Hello2");"#,
    ];
    assert_snapshot!(bodies.map(with).concat());
}

#[test]
fn the_status_of_a_suites_own_command_is_not_put_down_to_main() {
    let cases = "run = 'sh -e {file}'\n[[case]]\nname = 'a'\nstatus = 1";
    assert_snapshot!(said(&Project::recorded("false", cases), "ex.sh", "true"));
}

#[test]
#[cfg(target_os = "linux")]
fn time_that_went_on_imports_is_not_called_a_loop() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    let keys = "file = 'ex.py'\nextra_files = ['big/*.py']\nlimits.time = '0.6s'";
    project.write("cases/ex.toml", format!("{keys}\n[[case]]\nname = 'a'\ntranscript = '1'"));
    let parts = 0..200;
    project.write(
        "big/__init__.py",
        parts.clone().map(|n| format!("from . import p{n}\n")).collect::<String>(),
    );
    for n in parts {
        let busy = "from time import process_time as t\nend = t() + 0.01\nwhile t() < end: pass";
        project.write(&format!("big/p{n}.py"), busy);
    }
    let sources = ["import big", "import math\nwhile True: pass"];
    assert_snapshot!(sources.map(|source| said(&project, "ex.py", source)).concat());
}
