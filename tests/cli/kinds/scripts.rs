//! Scripts that hold their own data: `given`, and the `[script]` table.

use predicates::str::contains;

use crate::support::{Project, has, judgements};

const TOTAL: &str = "prices = [1]\nrate = 1\nprint(sum(prices) * rate)\n";

fn total(given: &str) -> Project {
    let project = Project::new();
    let case = format!("[[case]]\nname = 'a'\ngiven = {given}");
    project.write("cases/ex.toml", format!("file = 'ex.py'\nreference = 'ref/ex.py'\n{case}"));
    project.write("ref/ex.py", TOTAL);
    project
}

fn check(project: &Project, source: impl AsRef<[u8]>) -> Vec<String> {
    judgements(&project.write("ex.py", source).json("check ex ex.py").1)
}

#[test]
fn given_replaces_the_first_assignment_however_it_is_written() {
    if !has("python3") {
        return;
    }
    let project = total("{ prices = '''[3,  # three\n4]''', rate = \"len('é\\\\\\\\')\" }");
    project.fairmark("record --accept").assert().success();
    assert!(project.read("snapshots/ex/a.snap").contains("|14|"));
    for source in [
        "prices: list = [\n  9,\n]  # mine\nrate = int(input())\nprint(sum(prices) * rate)",
        "é = 'é'; prices, rate = [], 0\nprint(sum(prices) * rate)",
        "prices = (\n[9])\nrate = total = 0\nfor p in prices: total += p\nprint(total * rate)",
        "def f():\n  prices = []\nif True:\n  prices = []\nrate = 0\nrate = rate * sum(prices)\nprint(rate)",
        "def main():\r\n  prices = []; rate = 0\r\n  print(sum(prices) * rate)\r\nmain()",
    ] {
        assert_eq!(check(&project, source), ["pass"], "{source}");
    }
    let judged = check(&project, "prices = [\n1,\n]\nrate = 1\nprint(prices[2])");
    assert!(judged[0].starts_with("crash") && judged[0].contains("line 5"), "{judged:?}");
    let judged = check(&project, "price = [3, 4]\nrate = 2\nprint(14)");
    assert!(judged[0].ends_with("If price is meant, rename it to prices."), "{judged:?}");
    project.write("ex.py", TOTAL.replace('*', "+"));
    project
        .fairmark("check ex ex.py")
        .assert()
        .code(1)
        .stdout(contains("The case sets prices = [3,"));

    project.write("cases/ex.toml", project.read("cases/ex.toml").replace("[3,", "[5,"));
    project.fairmark("check ex ex.py").assert().code(2).stderr(contains("another input"));
}

#[test]
fn a_given_that_cannot_work_is_refused() {
    if !has("python3") {
        return;
    }
    for (given, reason) in [
        ("{ rate = 'two' }", "for text, write rate = \"'two'\""),
        ("{ 'a b' = '1' }", "cannot be a variable"),
        ("{ tax = '1' }", "never sets tax"),
    ] {
        total(given).fairmark("record").assert().code(2).stderr(contains(reason));
    }
}

#[test]
fn any_suite_can_accept_a_script_that_holds_its_own_list() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    let table = "[[script.meaning]]\nfind = '(\\d+)\\D*$'\ntext = 'sum ${1}'";
    let case = "[[case]]\nname = 'a'\nstdin = ['[1, 2]', '[]']";
    project
        .write("cases/ex.toml", format!("file = 'ex.py'\nreference = 'ref.py'\n{table}\n{case}"));
    let reference = "import sys\nfor line in open(0): print('sum', sum(eval(line)))";
    project.write("ref.py", reference).fairmark("record --accept").assert().success();
    for (source, judgement) in [
        (reference, "pass"),
        ("input = [7]\nprint(input)\nprint('It is', sum(input), 'in all.\\n')", "pass"),
        ("tests = [[7], [8]]\nfor test in tests: print(sum(test))", "pass"),
        (
            "xs = [1, 2]\nprint('Total: 3')",
            r#"wrong-output: With xs = [], your script printed "Total: 3" last, which means "sum 3"; expected "sum 0"."#,
        ),
        (
            "xs = [1, 2]\nprint(sum(xs))\nprint('Bye')",
            r#"wrong-output: With xs = [1, 2], your script printed "Bye" last, whose meaning is unclear; the statement's wording is "sum 3"."#,
        ),
    ] {
        assert_eq!(check(&project, source), [judgement]);
    }
    assert!(check(&project, "xs = [1]\nprint(xs[0] + 2)")[0].starts_with("crash"));
}

#[test]
fn a_board_is_given_in_the_scripts_own_spelling() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    project.copy("samples/ttt-winner/right/holds-its-own-board.py", "a5p1v1.py");
    let own = project.read("a5p1v1.py");
    let full = own.replace(", \"\"", ", \"O\"");
    for source in [own.replace("!= \"\"", "!= \" \"").replace(", \"\"", ", \" \""), full] {
        project.write("a5p1v1.py", source);
        project.fairmark("check ttt-winner --case empty-lines --case example").assert().success();
    }
}
