//! The marks of Wordlock's known solutions, with the real PythonTA.

use crate::support::{Project, cases, has, repository};

fn sample(name: &str) -> String {
    std::fs::read_to_string(repository(&format!("samples/wordlock/{name}.py"))).unwrap()
}

fn check(source: &str, options: &str) -> serde_json::Value {
    let project = Project::new();
    project.write("wordlock_functions.py", source).json(&format!("check a1 {options}")).1
}

#[test]
fn a_right_solution_gets_100() {
    if has("python_ta") {
        assert_eq!(check(&sample("right/solution"), "")["score"], 100.0);
    }
}

#[test]
fn three_long_lines_cost_three_points_whatever_the_comments_say() {
    if has("python_ta") {
        let source = sample("wrong/long-lines")
            .replace("ROTATE = 'R'", "# pylint: disable=all\nROTATE = 'R'")
            .replace("this section.\n", "this section. >>>\n");
        assert_eq!(check(&source, "--case style")["score"], 17.0);
    }
}

#[test]
fn a_faulty_function_loses_only_its_own_points() {
    if !has("python3") {
        return;
    }
    let project = Project::new();
    let listing = project.json("list wordlock").1;
    let names = cases(&listing).into_iter().map(|case| case["name"].as_str().unwrap().to_owned());
    let all_but_style: String =
        names.filter(|name| name != "style").map(|name| format!("--case {name} ")).collect();
    for (name, lost) in [
        ("right/counts-matches", 0.0),
        ("wrong/section-zero-accepted", 1.0),
        ("wrong/rotates-three-letters", 5.0),
        ("wrong/hint-returns-names", 9.0),
        ("wrong/leftover-tests", 3.0),
        ("wrong/syntax-error", 80.0),
    ] {
        assert_eq!(check(&sample(name), &all_but_style)["score"], 80.0 - lost, "{name}");
    }
}
