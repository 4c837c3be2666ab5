//! Source rules. Each test shows small programs beside what is said of them.

mod api;
mod c;
mod java;
mod javascript;
mod python;
mod rust;
mod suite;

use crate::support::{Project, cases};

/// An exercise with one case for each set of rules, which is written as an inline table's inside.
fn exercise(file: &str, keys: &str, rules: &[&str]) -> Project {
    let mut text = format!("file = '{file}'\n{keys}\n");
    for (number, rules) in rules.iter().enumerate() {
        text += &format!("[[case]]\nname = 'c{number}'\nsource = {{ {rules} }}\n");
    }
    let project = Project::new();
    project.write("cases/ex.toml", text);
    project
}

/// The source with its line numbers, and then each set of rules with all that it finds there.
fn findings(project: &Project, file: &str, source: &str, rules: &[&str]) -> String {
    project.write(&format!("work/{file}"), source);
    let mut shown: String =
        source.lines().zip(1..).map(|(line, n)| format!("{n:2} {line}\n")).collect();
    for (rules, case) in rules.iter().zip(cases(&project.json("check ex work").1)) {
        shown += &format!("\n{rules}\n  {}", case["verdict"].as_str().unwrap());
        let details = case["evidence"]["details"].as_array().into_iter().flatten();
        let sentences = [&case["message"]].into_iter().chain(details).filter_map(|it| it.as_str());
        for sentence in sentences.filter(|it| !it.is_empty() && !it.starts_with(' ')) {
            shown += &format!("\n    {sentence}");
        }
    }
    shown
}

fn checked(file: &str, source: &str, rules: &[&str]) -> String {
    findings(&exercise(file, "", rules), file, source, rules)
}

/// For each of these functions, the rules that ask it to recurse and not to loop.
fn recursive(functions: &str) -> Vec<String> {
    let rules =
        |name| format!("function = '{name}', required = ['recursion'], forbidden = ['loop']");
    functions.split(' ').map(rules).collect()
}

fn each_recursive(file: &str, source: &str, functions: &str) -> String {
    checked(file, source, &recursive(functions).iter().map(String::as_str).collect::<Vec<_>>())
}

const EVERY_CONSTRUCT: [&str; 7] = [
    "forbidden = ['loop']",
    "forbidden = ['global']",
    "forbidden = ['assignment']",
    "forbidden = ['conditional']",
    "forbidden = ['break']",
    "forbidden = ['array']",
    "forbidden = ['recursion']",
];
