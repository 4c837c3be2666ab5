//! `compare.json`.

use insta::assert_snapshot;

use super::suite;
use crate::support::{Project, judgements};

/// Each row is the expected text, the printed one, and more keys of `compare.stdout`.
fn judged(rows: &[(&str, &str, &str)]) -> Vec<String> {
    let case = |(number, (expected, printed, keys)): (usize, &(&str, &str, &str))| {
        let [expected, printed] = [expected, printed].map(|text| toml::Value::from(*text));
        format!(
            "[[case]]\nname = 'c{number}'\nexpected_text = {expected}\nstdin = {printed}
            compare.stdout = {{ json = true, {keys} }}\n"
        )
    };
    let keys: String = rows.iter().enumerate().map(case).collect();
    judgements(&suite(&keys, "cat").json("check ex ex.sh").1)
}

#[test]
fn the_same_values_pass_however_they_are_written() {
    let deep = |gap: &str| format!("{}{gap}{}", "[".repeat(500), "]".repeat(500));
    let rows = [
        (r#"{"a":[1,2],"b":null}"#, "{\r\n  \"b\": null,\r\n  \"a\": [ 1, 2 ]\r\n}\r\n", ""),
        ("[1, 100, 0, 1e400]", "[1.0, 1E+2, -0, 10e399]", ""),
        (r#"{"é":"😀/","":"\ud800"}"#, r#"{"\u00e9":"\ud83d\ude00\/","":"\uD800"}"#, ""),
        (r#"["]\"", "\\"]"#, r#"[ "]\"","\\" ]"#, ""),
        ("{\"a\":1}\n{\"a\":2}\n", "{\"a\": 1} {\"a\": 2}", ""),
        (&deep(""), &deep(" "), ""),
        (r#"{"x":[0.333]}"#, r#"{"x":[0.3333]}"#, "tolerance = 0.001"),
        ("[1000000]", "[1000001]", "relative_tolerance = 1e-5"),
        (r#"["1e+06"]"#, r#"["1000000.0"]"#, "tolerance = 0"),
        (
            r#"["1:00Z"]"#,
            r#"["1:00+00:00"]"#,
            "tolerance = 0, also = [{ find = 'Z', text = '+00:00' }]",
        ),
        (r#"{"pid":12,"at":"10:30"}"#, r#"{"at":"11:45","pid":3}"#, "mask = ['pid', 'time']"),
    ];
    assert_eq!(judged(&rows), vec!["pass"; rows.len()]);
}

#[test]
fn a_difference_is_named_by_its_path() {
    let long = |end: &str| format!("[\"{}{end}\"]", "long ".repeat(30));
    let rows = [
        (r#"{"a":[{"b c":1}]}"#, r#"{"a":[{"b c":2}]}"#, ""),
        (r#"{"a":1}"#, r#"{"a":"1"}"#, ""),
        ("[true]", "[1]", ""),
        (r#"{"a":{}}"#, r#"{"a":[]}"#, ""),
        (r#"{"a":null}"#, "{}", ""),
        ("{}", r#"{"a":[1]}"#, ""),
        (r#"{"a":1}"#, r#"{"a":1,"a":1}"#, ""),
        ("[1,2]", "[2,1]", ""),
        ("[1,2]", "[1]", ""),
        ("[18446744073709551616]", "[18446744073709551617]", ""),
        ("[0.333]", "[0.335]", "tolerance = 0.001"),
        (r#"["a"]"#, r#"["a\n"]"#, "ignore_final_newline = true, tokens = true"),
        (r#"{"pid":1,"n":1}"#, r#"{"pid":2,"n":2}"#, "mask = ['pid']"),
        (&long("a"), &long("b"), ""),
        ("[1]\n[2]", "[1]\n[3]", ""),
        ("[1]", "[1]\n[1]", ""),
        ("[1]", "[1]\ndone", ""),
        (r#"{"a":1}"#, "{'a': 1}", ""),
        ("[1]", "[NaN]", ""),
        ("[1]", "[1", ""),
        ("[1]", "", ""),
        ("[1]", &("[".repeat(5000) + &"]".repeat(5000)), ""),
        ("[1,]", "[1]", ""),
    ];
    assert_snapshot!(judged(&rows).join("\n"));
}

#[test]
fn a_program_that_refuses_its_input_is_quoted() {
    let keys = "[[case]]\nname = 'a'\nexpected_text = '{}'\ncompare.json = true";
    let project = suite(keys, "echo 'bad key on line 2' >&2; exit 1");
    assert_snapshot!(judgements(&project.json("check ex ex.sh").1).concat());
}

#[test]
fn a_written_file_is_json_too_and_recorded_text_stays_text() {
    let program = |json: &str, said: &str| format!("#!/bin/sh\necho '{json}' > out; echo {said}");
    let keys = "compare.json = true\n[[case]]\nname = 'a'\nwrites = ['out']";
    let project = Project::recorded(&program("[1,2]", "saved"), keys);
    let verdict = |json, said| project.check_script(&program(json, said))[0]["verdict"].clone();
    assert_eq!(verdict("[1, 2]", "saved"), "pass");
    assert_eq!(verdict("[1, 3]", "saved"), "wrong-output");
    assert_eq!(verdict("[1, 2]", "done"), "wrong-output");
}
