mod claims;

use proptest::prelude::*;

use crate::base::text::{is_hidden, width};
use crate::judge::{Run, judge};
use crate::model::{Channel, End, Event, File, Judgement, Limit, Outcome, Verdict};

fn printing(stdout: impl AsRef<[u8]>) -> Outcome {
    Outcome { stdout: stdout.as_ref().to_vec(), ..Outcome::default() }
}

fn judged(keys: &str, expected: &Outcome, actual: &Outcome, sources: &[File]) -> Judgement {
    let text = format!("[[case]]\nname = 'a'\ncompare.ignore_line_endings = false\n{keys}");
    let text = text.replacen(
        "compare.ignore_line_endings = false\n",
        "",
        usize::from(keys.contains("endings")),
    );
    let exercise = crate::suite::example(&text).unwrap();
    judge(&Run { case: &exercise.cases[0], expected, actual, sources })
}

/// Each row is what was wanted, what was printed, and words that the sentence must hold.
#[track_caller]
fn says(keys: &str, rows: &[(&str, &str, &str)]) {
    let mut wrong = Vec::new();
    for (want, got, words) in rows {
        let message = judged(keys, &printing(want), &printing(got), &[]).message;
        wrong.extend((!message.contains(words)).then(|| format!("{want:?} {got:?}: {message}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn whitespace_is_named() {
    says(
        "",
        &[
            ("#  #\n", "#  # \n", "Line 1 has one extra space at the end."),
            ("#\n", "#\n\n\n", "2 extra blank lines at the end."),
            ("a\nb\n", "a\nb", "missing the newline at the end"),
            ("a", "a\n", "an extra newline at the end"),
            ("turn > \n", "turn > ", "after the last prompt \"turn > \""),
            ("42\n", "42\r\n", "(CRLF)"),
            ("42\n", "42 \r\n", "a space and a carriage return"),
            ("a\n", "\na\n", "one extra blank line at the start"),
            ("a\n\nb\n", "a\nb\n", "missing a blank line after line 1"),
            ("a\tb\n", "a    b\n", "4 spaces instead of a tab after \"a\""),
            ("  a\n", " a\n", "missing a space at the start"),
            ("a\nb\n", "a b\n", "a space instead of a newline"),
            ("a b\n", "ab\n", "missing a space after \"a\""),
        ],
    );
}

#[test]
fn characters_are_named() {
    says(
        "",
        &[
            (
                "X's\n",
                "X\u{2019}s\n",
                "curly apostrophe (U+2019) where a straight apostrophe (U+0027)",
            ),
            ("a - b\n", "a \u{2013} b\n", "a long dash (U+2013)"),
            ("a b\n", "a\u{a0}b\n", "a non-breaking space"),
            ("cat\n", "c\u{430}t\n", "(U+0430) where \"a\" (U+0061)"),
            ("X won!\n", "x won!\n", "wrong letter case: \"x\" where \"X\" belongs"),
            ("ok\n", "\x1b[1mok\n", "escape code"),
            ("caf\u{e9}\n", "cafe\u{301}\n", "(U+0065) where \"\u{e9}\" (U+00E9)"),
            ("coat\n", "\u{441}\u{43e}at\n", "(U+0441)"),
            ("ok\n", "\u{feff}ok\n", "a byte-order mark"),
            ("Hi Al\n", "Hi {name}\n", "the placeholder"),
            ("3.14\n", "3,14\n", "wrong punctuation"),
            ("ok\n", "ok\0\n", "NUL character (\\x00)"),
            ("1\n2\n", "1/n2/n", "the two characters /n"),
            ("Before Grade 1\n", "Before Grade 1...\n", "3 extra full stops at the end"),
            ("Hello, Al\n", "Hello Al\n", "missing a comma after \"Hello\""),
            ("Sum: 3\n", "Sum; 3\n", "a semicolon where a colon belongs"),
            (" X # O \n", " X # X \n", "\"X\" in column 6, where \"O\" belongs"),
        ],
    );
}

#[test]
fn numbers_and_words_are_named() {
    says(
        "",
        &[
            ("Sum: 42\n", "Sum: 41\n", "wrong number: 41 where 42 belongs"),
            ("4.25\n", "4.250000\n", "6 decimal places instead of 2"),
            ("09:05\n", "9:5\n", "leading zero"),
            ("2.50\n", "2.00\n", "without its fractional part"),
            ("-3\n", "3\n", "wrong sign"),
            ("0.5\n", "nan\n", "letters instead of a number"),
            ("[4, 2]\n", "[4, 2, 4]\n", "one extra number"),
            ("[4, 2, 5]\n", "[2, 4, 5]\n", "right numbers in the wrong order"),
            ("received\n", "recieved\n", "misspelt"),
            ("Not a full house.\n", "Full house.\n", "\"Full house.\" where \"Not a full house.\""),
        ],
    );
}

#[test]
fn whole_lines_are_named() {
    says(
        "",
        &[
            ("a\n", "", "nothing was printed"),
            ("", "debug\n", "should be empty"),
            ("1\n2\n3\n", "1\n2\n", "stops early, after 2 lines of 3"),
            ("1\n", "1\nBye\n", "right apart from one extra line at the end: \"Bye\""),
            ("['a', 'b c']\n", "['a']\n", "missing a word after \"['a'\": \"'b c'\""),
            ("7\n", "Enter 2 numbers: 7\n", "unwanted prompt or label: \"Enter 2 numbers:\""),
            ("max: 3\n", "How many?\nmax: 4\n", "an unwanted prompt: \"How many?\""),
            ("Name: Hi Al\n", "Hi Al\n", "missing the prompt"),
            ("#\n##\n###\n", "###\n##\n#\n", "wrong order"),
            ("a\nb\nc\n", "c\na\nb\n", "right lines in the wrong order"),
            ("a\nb\nc\n", "a\nhere\nb\nhere\nc\n", "2 extra lines that start with \"here\""),
            ("a\nb\nc\n", "a\nhere\nb\nd\n", "has one extra line at line 2: \"here\""),
            ("a\nb\nc\nc\n", "b\na\nc\n", "\"b\" where \"a\" belongs"),
            ("a\nb\nc\n", "a\nc\n", "missing a line at line 2: \"b\""),
        ],
    );
}

#[test]
fn a_tolerated_difference_is_never_blamed() {
    says("compare.ignore_case = true", &[("Sum 1 Left\n", "SUM 2 LEFT\n", "2 where 1 belongs.")]);
    says("compare.ignore_case = true", &[("a B\n", "a  b\n", "one extra space")]);
    says("compare.tokens = true", &[("1 2 3\n", "1\n5\n3", "wrong number: 5 where 2 belongs")]);
    says("compare.tolerance = 0.1", &[("x 1.0\n", "y 1.05\n", "\"y\" where \"x\" belongs")]);
    says("compare.ignore_final_newline = true", &[("1\n", "1 ", "one extra space at the end.")]);
    says("compare.ignore_line_endings = true", &[("1\n", "1 \r\n", "one extra space at the end.")]);
    let lenient = "compare.ignore_trailing_blanks = true";
    let found = judged(lenient, &printing("1\n2\n"), &printing("3 \n2 \n"), &[]);
    let found = found.evidence.difference.unwrap();
    assert_eq!((found.expected.as_str(), found.actual.as_str(), found.later), ("1 ", "3 ", vec![]));
}

#[test]
fn text_on_the_wrong_stream_is_named_either_way() {
    let both = |stdout: &str, stderr: &str| Outcome { stderr: stderr.into(), ..printing(stdout) };
    let right = both("X > X > \n", "X has played\n");
    let message = judged("", &right, &both("X > X has played\nX > \n", ""), &[]).message;
    assert!(message.contains("stdout instead of stderr: \"X has played\""), "{message}");
    let message = judged("", &both("42\n", ""), &both("", "42\n"), &[]).message;
    assert!(message.contains("stderr instead of stdout: \"42\""), "{message}");
    let message = judged("", &both("42\n", ""), &both("41\n", "42\n"), &[]).message;
    assert!(message.contains("41 where 42 belongs"), "{message}");
}

/// Each turn is what was printed, and then what was typed.
fn talking(turns: &[(&str, &str)]) -> Outcome {
    let event =
        |channel, text: &str| (!text.is_empty()).then_some(Event { channel, len: text.len() });
    let events = turns
        .iter()
        .flat_map(|(out, typed)| [event(Channel::Stdout, out), event(Channel::Typed, typed)]);
    let stdout: String = turns.iter().map(|turn| turn.0).collect();
    Outcome { events: events.flatten().collect(), ..printing(stdout) }
}

#[test]
fn a_dialogue_places_the_input() {
    let actual = talking(&[("Name: ", "Liesl\n"), ("Hi Liesl\n", "")]);
    let found = judged("dialogue = ['Liesl']", &printing("Name: Hi, Liesl\n"), &actual, &[]);
    let shown: Vec<_> =
        found.evidence.transcript.iter().map(|p| (p.channel.unwrap(), &p.text[..])).collect();
    assert_eq!(
        shown,
        [(Channel::Stdout, "Name: "), (Channel::Typed, "Liesl\n"), (Channel::Stdout, "Hi Liesl\n")]
    );
    let quits = talking(&[("Size: ", "5-10\n")]);
    let found = judged("dialogue = ['5-10', '5']", &printing("Size: Size: 25\n"), &quits, &[]);
    assert!(found.message.contains("should have asked again, after the input \"5-10\""));
    let found =
        judged("dialogue = ['5-10', '5']", &printing("25\n"), &talking(&[("", "5-10\n")]), &[]);
    assert!(found.evidence.advice.unwrap().contains("ended without reading \"5\""));
}

#[test]
fn an_error_message_is_shown_before_the_prompt_that_follows_it() {
    let mut actual =
        Outcome { stderr: "Bad\n".into(), ..talking(&[("N: ", "x\n"), ("N: ", "1\n")]) };
    actual.events.insert(3, Event { channel: Channel::Stderr, len: 4 });
    let found = judged("dialogue = ['x', '1']", &printing("N: N: 2\n"), &actual, &[]);
    let shown: String = found.evidence.transcript.iter().map(|passage| &passage.text[..]).collect();
    assert_eq!(shown, "N: x\nBad\nN: 1\n");
}

#[test]
fn a_byte_that_is_not_text_is_drawn() {
    let found = judged("", &printing("abc\n"), &printing(b"a\x85c\n"), &[]);
    assert!(found.message.contains("a byte that is not text (\\x85)"), "{}", found.message);
    assert_eq!(found.evidence.difference.unwrap().actual, "a\\x85c");
}

fn ended(end: End, stderr: &str, source: &File) -> Judgement {
    let actual = Outcome { end, stderr: stderr.into(), ..Outcome::default() };
    judged("", &Outcome::default(), &actual, std::slice::from_ref(source))
}

#[test]
fn a_traceback_keeps_the_students_frames_and_folds_repeats() {
    let frame = "  File \"/box/a.py\", line 2, in f\n    return f(n)\n";
    let stderr = format!(
        "Traceback (most recent call last):\n  File \"/usr/lib/python3/runpy.py\", line 9, in run\n{}\
         RecursionError: maximum recursion depth exceeded\n",
        frame.repeat(1000)
    );
    let found = ended(End::Exit(1), &stderr, &File::new("a.py", "def f(n):\n    return f(n)\n"));
    assert_eq!(found.verdict, Verdict::Crash);
    assert!(found.message.contains("on line 2: RecursionError"), "{}", found.message);
    assert_eq!(found.evidence.details, ["a.py, line 2, in f (1,000 times):", "    return f(n)"]);
    assert_eq!(found.evidence.transcript, []);
}

#[test]
fn running_out_of_memory_keeps_its_verdict_and_gains_a_line() {
    let stderr = "Exception in thread \"main\" java.lang.OutOfMemoryError: Java heap space\n\
                  \tat Main.main(Main.java:3)\n";
    let found = ended(End::Exceeded(Limit::Memory), stderr, &File::new("Main.java", ""));
    assert_eq!((found.verdict, found.evidence.location.unwrap().line), (Verdict::MemoryLimit, 3));
}

#[test]
fn a_loop_at_the_end_of_input_is_shown_once() {
    let actual = Outcome {
        end: End::Exceeded(Limit::Output),
        ..printing("N: 4\n".to_owned() + &"N: ".repeat(9000))
    };
    let found = judged("stdin = ['2']", &printing("N: 4\nN: \n"), &actual, &[]);
    assert!(
        found.message.contains("end of its input: it printed \"N: \" 9,000 times"),
        "{}",
        found.message
    );
    assert!(found.evidence.transcript.iter().map(|passage| passage.text.len()).sum::<usize>() < 60);
}

#[test]
fn a_compilers_first_error_is_shown_once_with_its_cause() {
    let sources = [File::new("a.c", "int main() {\n  puts(\u{201c}hi\u{201d});\n}\n")];
    let output =
        "a.c:2:8: error: stray '\\342' in program\n    2 | puts\na.c:2:11: error: second\n";
    let found = super::not_built(output.as_bytes(), &sources);
    assert_eq!(found.message, "a.c does not compile: line 2 has curly quotes; retype them.");
    assert_eq!(found.evidence.details.len(), 2);
}

fn awkward_text() -> impl Strategy<Value = Vec<u8>> {
    let long = "x".repeat(70);
    let pieces = [
        " ", "\t", "\n", "\r", "·", "→", "↵", "\\", "\\r", "\\x1b", "\x1b", "\\u{a0}", "\u{a0}",
        "e", "é", "e\u{301}", "\u{435}", "\u{200b}", "\u{202e}", "字", "'", "\u{2019}", "1", "0",
        "-", ".", "#", "ab", "A", &long,
    ];
    let pieces = pieces.map(|piece| piece.as_bytes().to_vec()).to_vec();
    let piece =
        prop_oneof![9 => prop::sample::select(pieces), 1 => any::<u8>().prop_map(|b| vec![b])];
    prop::collection::vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(crate::seeded(4000))]

    #[test]
    fn no_failure_shows_two_sides_that_look_the_same(
        [before, want, got, after] in prop::array::uniform4(awkward_text()),
        keys in prop::sample::select(vec![
            "", "compare.tokens = true", "compare.ignore_trailing_blanks = true", "compare.tolerance = 0.5",
            "compare.ignore_case = true\ncompare.ignore_final_newline = true",
        ]),
    ) {
        let [want, got] = [want, got].map(|own| printing([&before[..], &own, &after].concat()));
        let Judgement { message, evidence, verdict, .. } = judged(keys, &want, &got, &[]);
        let Some(found) = evidence.difference else {
            // With a NUL in the expected text, the two are compared as binary.
            prop_assert!(verdict == Verdict::Pass || want.stdout.contains(&0));
            return Ok(());
        };
        // To the eye, blanks at the end are nothing, and any letter outside ASCII may be any other.
        let looks = |text: &str| text.trim_end().replace(|c: char| !c.is_ascii() && !"·→↵".contains(c), "e");
        prop_assert_ne!(looks(&found.expected), looks(&found.actual));
        prop_assert!(width(&found.expected).max(width(&found.actual)) <= 64, "{found:?}");
        let passages = evidence.transcript.iter().map(|passage| passage.text.replace('\n', ""));
        for text in passages.chain([found.expected, found.actual, message.clone()]) {
            prop_assert!(!text.contains(is_hidden), "{text:?}");
        }
        if let Some((printed, wanted)) = message.trim_end_matches(" belongs.").split_once(" where ") {
            prop_assert!(!printed.ends_with(&format!(" {wanted}")), "{message}");
        }
    }
}
