//! A cause is named only where the run shows it.

use insta::assert_snapshot;

use crate::support::{Project, cases};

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
