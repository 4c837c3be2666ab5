//! Which failure comes first, how much of it is shown, and what is said of a change.

use insta::assert_snapshot;

use super::report;
use crate::support::Project;

#[test]
fn the_simplest_failing_case_comes_first() {
    let case = |name, lines: usize| {
        format!("[[case]]\nname = '{name}'\nstdin = {:?}\n", vec![name; lines])
    };
    let cases = [case("long", 9), case("crash", 5), case("short", 1), case("brief", 1)].concat();
    let project = Project::recorded("echo fine", &cases);
    project.write("ex.sh", "read word; [ $word = crash ] && exit 3; echo wrong");
    let text = report(&project, "check ex");
    let headings: Vec<_> = text.lines().filter(|line| line.starts_with("FAIL")).collect();
    assert_eq!(headings, ["FAIL short", "FAIL crash"], "{text}");
    assert!(text.contains("Failing in the same way: brief and long."), "{text}");
}

/// A game of sixty moves, which refuses the move `again`.
const GAME: &str = "n=0; while read move; do
    if [ $move = again ]; then echo 'That square is taken.' >&2; else n=$((n + 1)); fi
    echo \"after $move\"; [ $move = again ] && echo \"still $n\"; done; true";

#[test]
fn a_missing_error_message_leads_and_the_lines_that_match_are_folded() {
    let mut moves: Vec<_> = (1..=60).map(|number| number.to_string()).collect();
    moves[40] = "again".into();
    let project = Project::recorded(GAME, &format!("[[case]]\nname = 'game'\nstdin = {moves:?}"));
    project.write("ex.sh", GAME.replace("if [ $move = again ]", "if false"));
    assert_snapshot!(project.screen("check ex --case game"));
}

#[test]
fn a_loss_of_part_marks_is_told_beside_a_gain() {
    let case = |name, points| {
        format!("[[case]]\nname = '{name}'\nstdin = ['{name}']\npoints = {points}\n")
    };
    let project = Project::recorded(
        "read n; echo yes",
        &format!("near_miss = 0.5\n{}{}", case("large", 42), case("small", 7)),
    );
    let last_change = |script: &str| {
        let text = report(project.write("ex.sh", script), "check ex").replace('\n', " ");
        text.split("Since the last check, ")
            .nth(1)
            .map(|rest| rest.split(". ").next().unwrap().to_owned())
    };
    assert_eq!(last_change("read n; [ $n = large ] && echo YES || echo no"), None);
    assert_eq!(
        last_change("read n; [ $n = large ] && echo no || echo yes").unwrap(),
        "1 more passes, 1 earns less (large) and the points fell from 21 to 7"
    );
    assert_eq!(
        last_change("#!/bin/absent").unwrap(),
        "ex no longer runs and the points fell from 7 to 0"
    );
}
