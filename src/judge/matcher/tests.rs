use std::sync::LazyLock;

use proptest::prelude::*;
use regex::Regex;

use super::*;

fn leniency(keys: &str) -> Leniency {
    let exercise = crate::suite::example(&format!("[compare]\n{keys}")).unwrap();
    let declared = exercise.blank_case.compare.stdout.clone();
    Leniency { ignore_line_endings: keys.contains("ignore_line_endings"), ..declared }
}

#[track_caller]
fn check(keys: &str, recorded: &str, right: &[&str], wrong: &[&str]) {
    let leniency = leniency(keys);
    for (texts, verdict) in [(right, true), (wrong, false)] {
        for text in texts {
            assert_eq!(
                accepts(recorded.as_bytes(), text.as_bytes(), &leniency),
                verdict,
                "{text:?}"
            );
        }
    }
}

fn closest(keys: &str, recorded: &str, printed: &str) -> String {
    match compare(recorded.as_bytes(), printed.as_bytes(), &leniency(keys)) {
        Comparison::Closest(text) => String::from_utf8(text).unwrap(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_default_is_byte_for_byte() {
    check("", "42\n", &["42\n"], &["42", "42 \n", "42\r\n", "42\n\n", "\n42\n", ""]);
}

#[test]
fn each_flag_tolerates_only_its_own_kind() {
    check("ignore_line_endings = true", "a\nb\r\n", &["a\r\nb\n"], &["a\rb\n", "a \nb\n"]);
    check("ignore_trailing_blanks = true", "a \nb", &["a\nb\t ", "a\t\nb"], &[" a\nb", "a\nb\n"]);
    check("ignore_final_newline = true", "a\nb\n", &["a\nb", "a\nb\n\n"], &["a\n\nb", "ab\n"]);
    check("tokens = true", "a b\n", &["a  b", "\n a\n\tb \n"], &["ab", "a b c", "a", "a B"]);
    check("ignore_case = true", "Élan\n", &["éLAN\n"], &["Elan\n"]);
    check("ignore_quote_style = true", "'a' \"b\"", &["‘a’ “b”"], &["\"a\" \"b\""]);
    let both = "ignore_line_endings = true\nignore_trailing_blanks = true";
    check(both, "42\n", &["42 \r\n"], &["42\r \n"]);
}

#[test]
fn a_tolerance_takes_near_numbers_and_nothing_else() {
    let wrong =
        ["is nan.", "is -nan.", "is inf.", "is .", "is 0.52.", "is -0.5.", "is 0.5", "is 1e999."];
    check("tolerance = 0.01", "is 0.5.", &["is 0.51.", "is .49.", "is 5e-1."], &wrong);
    check("tolerance = 1", "x1 -0.0 3-2", &["x1 0 3-2.5"], &["x2 0 3-2", "x1 0 32"]);
    check("relative_tolerance = 0.01", "200 0", &["202 0.0"], &["203 0", "200 0.001"]);
}

#[test]
fn a_tolerance_holds_for_numbers_of_any_size() {
    let (right, wrong) = (["9007199254740993.0004", "9007199254740992.999"], ["9007199254740992"]);
    check("tolerance = 0.001", "9007199254740993", &right, &wrong);
    let huge = |last: &str| format!("1{}{last}", "0".repeat(400));
    check("tolerance = 2", &huge("0"), &[&huge("2"), "1e401"], &[&huge("3"), "1e999999999999"]);
    check("relative_tolerance = 1e-3", "2e-400", &["2.002e-400"], &["2.003e-400", "0"]);
    check("tolerance = 1e-30", "0.1", &["0.10", "1.e-1", "+.1"], &["0.10000000000000000001"]);
}

#[test]
fn thousands_marks_make_one_number_except_in_a_list() {
    check(
        "tolerance = 1",
        "$1,000.00, paid",
        &["$999.5, paid", "$1,001, paid"],
        &["$2,000.00, paid"],
    );
    check("relative_tolerance = 0.01", "1'234'567", &["1'240'001", "1234567"], &["1'334'567"]);
    check("tolerance = 0.01", "n,t\n5,100.0", &["n,t\n5,99.999"], &["n,t\n5100"]);
    check("relative_tolerance = 0.01", "[100,200]", &["[101,199]"], &["[100,900]"]);
    check("relative_tolerance = 0.01", "0.5,100,200", &["0.5,99.5,201"], &["0.5,100,900"]);
}

#[test]
fn letter_case_is_folded_as_unicode_does() {
    check("ignore_case = true", "οδός", &["ΟΔΌΣ", "οδόσ"], &["ΟΔΟΣ"]);
    check("ignore_case = true", "Straße ﬁn", &["STRASSE FIN", "STRAẞE fin"], &["STRASE FIN"]);
    check("ignore_case = true", "sß", &["ßS"], &["ß", "ßß"]);
}

#[test]
fn a_rule_replaces_or_inserts_once() {
    let any_line = "also = [{ find = '^Error.*$', pattern = '.*\\S.*', except = 'Done' }]";
    let wrong = ["\nDone\n", "Done\n", "a\nb\nDone\n", "Done!\nDone\n"];
    check(any_line, "Error 1\nDone\n", &["oops\nDone\n"], &wrong);
    let optional = "also = [{ before = '^Done', text = \"Bye\\n\" }]";
    check(optional, "Done\n", &["Bye\nDone\n"], &["Bye\nBye\nDone\n", "Done\nBye\n"]);
}

#[test]
fn rules_and_flags_apply_inside_a_repeated_block() {
    let keys = r#"ignore_case = true
        also = [{ after = '(?<menu>^\d.*\n)No\n', text = '${menu}' }, { find = ' +$', text = '' }]"#;
    let right = ["1 a \nNo\n1 a \n> ", "1 a\nNo\n1 A\n>"];
    check(keys, "1 a \nNo\n> ", &right, &["1 a \nNo\n2 a \n> "]);
}

#[test]
fn the_closest_text_keeps_what_was_tolerated() {
    assert_eq!(closest("ignore_case = true", "yes 42\n", "YES 41\n"), "YES 42\n");
    assert_eq!(closest("tokens = true", "a b\n", "a   c\n"), "a   b\n");
    assert_eq!(closest("tokens = true", "a b\n", "a"), "a b\n");
    let any_line = "also = [{ find = '^Error', pattern = '.+', except = 'Fine!' }]";
    assert_eq!(closest(any_line, "Error\n", "Fine!\n"), "Error\n");
    assert_eq!(closest("also = [{ find = 'OOO', text = ' O ' }]", "OOO\n", "   \n"), "OOO\n");
    assert_eq!(closest("ignore_trailing_blanks = true", "ab\n", "a \n"), "ab\n");
    assert_eq!(closest("ignore_trailing_blanks = true", "a \n", "a"), "a\n");
    assert_eq!(closest("tolerance = 0.1", "1.0 2.0\n", "1.05 3\n"), "1.05 2.0\n");
}

#[test]
fn a_near_miss_is_whitespace_or_case_alone() {
    let near = |a: &str, b: &str| is_near_miss(a.as_bytes(), b.as_bytes(), &Leniency::default());
    assert!(near("Hello, Al\n", "hello,al"));
    assert!(!near("12 3\n", "1 23\n"));
    assert!(!near("Hello\n", "Hello!\n"));
}

#[test]
fn rules_with_too_many_readings_end_the_search() {
    let leniency = leniency("also = [{ find = 'a', pattern = '(?s).*' }]");
    let (recorded, printed) = (["a".repeat(50), "b".into()].concat(), "c".repeat(200_000));
    assert_eq!(
        compare(recorded.as_bytes(), printed.as_bytes(), &leniency),
        Comparison::TooManyReadings
    );
}

fn any_flags() -> impl Strategy<Value = Leniency> {
    any::<[bool; 6]>().prop_map(|flags| Leniency {
        ignore_line_endings: flags[0],
        ignore_trailing_blanks: flags[1],
        ignore_final_newline: flags[2],
        tokens: flags[3],
        ignore_case: flags[4],
        ignore_quote_style: flags[5],
        ..Leniency::default()
    })
}

/// The flags, applied the plain way: by rewriting the text.
fn rewritten(text: &str, leniency: &Leniency) -> String {
    static REGEXES: LazyLock<[Regex; 7]> = LazyLock::new(|| {
        let sources = ["\r\n", r" +(\r?\n|\z)", r"\n+\z", r"\A\s+|\s+\z", r"\s+", "A", "’"];
        sources.map(|source| Regex::new(source).unwrap())
    });
    let edits = [
        (leniency.ignore_line_endings, "\n"),
        (leniency.ignore_trailing_blanks, "$1"),
        (leniency.ignore_final_newline, ""),
        (leniency.tokens, ""),
        (leniency.tokens, " "),
        (leniency.ignore_case, "a"),
        (leniency.ignore_quote_style, "'"),
    ];
    let declared = REGEXES.iter().zip(edits).filter(|(_, (is_on, _))| *is_on);
    declared.fold(text.to_owned(), |text, (old, (_, new))| old.replace_all(&text, new).into_owned())
}

const TEXT: &str = "([aA'’ \n]|\r\n){0,4}";

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn flags_agree_with_rewriting_both_texts(a in TEXT, b in TEXT, leniency in any_flags()) {
        let same = rewritten(&a, &leniency) == rewritten(&b, &leniency);
        prop_assert_eq!(accepts(a.as_bytes(), b.as_bytes(), &leniency), same);
    }

    #[test]
    fn the_closest_text_is_acceptable(a in TEXT, b in TEXT, leniency in any_flags()) {
        if let Comparison::Closest(closest) = compare(a.as_bytes(), b.as_bytes(), &leniency) {
            prop_assert!(accepts(a.as_bytes(), &closest, &leniency));
        }
    }
}
