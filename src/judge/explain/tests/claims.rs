//! Damages an output in known ways, and checks each claim of the message against the two texts.
//!
//! The checks share no code with the explanations. A message that none of them can read fails too,
//! so a new sentence needs a check of its own here.

use std::sync::LazyLock;

use proptest::prelude::*;
use regex::{Captures, Regex};

use super::{judged, printing};

const LINES: [&str; 12] = [
    "Total: 12",
    "Total: 7",
    "Mean: 2.50",
    "Yes",
    "No",
    "red green blue",
    "Hello, big world!",
    "[4, 2, 5]",
    "3 14 15",
    "42",
    "the end",
    "",
];
const KINDS_OF_DAMAGE: usize = 17;

fn damaged(text: &str, (kind, at, other): (usize, usize, usize)) -> String {
    let mut lines: Vec<_> = text.split_inclusive('\n').map(String::from).collect();
    let Some(at) = at.checked_rem(lines.len()) else { return String::new() };
    let (line, count) = (lines[at].clone(), lines.len());
    match kind {
        0 => lines.insert(at, format!("DEBUG x={other}\n")),
        1 => lines.insert(at, format!("{}\n", LINES[other % LINES.len()])),
        2 => drop(lines.remove(at)),
        3 => lines.swap(at, other % count),
        4 => lines.truncate(at),
        5 => lines.push("Bye now\n".repeat(1 + other % 3)),
        6 => lines[at] = line.replacen(['2', '4', '7'], "9", 1),
        7 => lines[at] = line.to_uppercase(),
        8 => lines[at] = line.replace('\n', &(" ".repeat(1 + other % 3) + "\n")),
        9 => lines[at] = line.replacen(' ', ["", "  ", "\n"][other % 3], 1),
        10 => lines[at] = format!("Enter a number: {line}"),
        11 => lines[at] = line.split_once(' ').map_or(line.clone(), |(_, rest)| rest.to_owned()),
        12 => lines[at] = line.replace('\n', [" too\n", " 8\n", ".\n"][other % 3]),
        13 => lines[at] = line.replace('\n', ["", " "][other % 2]),
        14 => lines.insert(at, "\n".repeat(1 + other % 2)),
        15 => lines[at] = line.replacen([',', ':', '!'], ["", ";"][other % 2], 1),
        _ => return text.repeat(2),
    }
    lines.concat()
}

struct Texts<'a> {
    want: &'a str,
    got: &'a str,
    /// The first line that differs, from 1.
    line: usize,
}

fn line(text: &str, number: usize) -> &str {
    text.lines().nth(number - 1).unwrap_or_default()
}

fn from_line(text: &str, number: usize) -> String {
    text.split_inclusive('\n').skip(number - 1).collect()
}

fn ink(text: &str) -> String {
    text.split_whitespace().collect()
}

fn copies(text: &str, of: &str) -> usize {
    text.lines().filter(|line| ink(line) == ink(of)).count()
}

fn height(text: &str) -> usize {
    text.trim_end().lines().count()
}

fn sorted(items: impl Iterator<Item = impl ToString>) -> Vec<String> {
    let mut items: Vec<_> = items.map(|item| item.to_string()).collect();
    items.sort();
    items
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// "a", "one" or digits.
fn amount(word: &str) -> usize {
    word.parse().unwrap_or(1)
}

/// The text that a message quotes or names.
fn piece(words: &str) -> &str {
    let names = [("comma", ","), ("semicolon", ";"), ("colon", ":"), ("stop", "."), ("mark", "!")];
    let named = names.iter().find(|(name, _)| words.ends_with(name)).map(|(_, mark)| *mark);
    named.unwrap_or(words.trim_matches('"'))
}

/// The whitespace at the place where the texts part.
fn gaps<'a>(texts: &Texts<'a>) -> [&'a str; 2] {
    let same = texts.want.bytes().zip(texts.got.bytes()).take_while(|(a, b)| a == b).count();
    let start = texts.want[..same].trim_end().len();
    [texts.want, texts.got].map(|text| &text[start..text.len() - text[start..].trim_start().len()])
}

type ClaimCheck = fn(&Texts, &Captures) -> bool;

/// Claims that say what is wrong. Every message makes at least one.
const MAIN_CLAIMS: &[(&str, ClaimCheck)] = &[
    ("is empty: nothing was printed", |t, _| t.got.is_empty()),
    ("is nothing but", |t, _| ink(t.got).is_empty()),
    ("should be empty", |t, _| t.want.is_empty()),
    ("should be nothing but", |t, _| ink(t.want).is_empty() && !t.want.is_empty()),
    ("more than once", |t, _| {
        ink(t.got) == ink(t.want).repeat(ink(t.got).len() / ink(t.want).len())
    }),
    (r"right apart from (\w+) extra line", |t, c| {
        let mut printed = t.got.split_inclusive('\n');
        let whole_lines = t.want.split_inclusive('\n').all(|own| printed.any(|other| own == other));
        let mut letters = t.got.chars();
        let after_prompts = t.want.chars().all(|own| letters.any(|other| own == other));
        t.got.lines().count() == t.want.lines().count() + amount(&c[1])
            && (whole_lines || after_prompts)
    }),
    (r#"output has (\w+) extra lines? at line (\d+)\D*?"(.*?)""#, |t, c| {
        let rest = line(t.got, t.line + amount(&c[1]));
        ink(rest) == ink(line(t.want, t.line))
            && (c[3].trim().is_empty() || copies(t.got, &c[3]) > copies(t.want, &c[3]))
    }),
    (r#"output is missing (\w+) lines? at .*?"(.*?)""#, |t, c| {
        let rest = line(t.want, t.line + amount(&c[1]));
        ink(rest) == ink(line(t.got, t.line))
            && (c[2].trim().is_empty() || copies(t.got, &c[2]) < copies(t.want, &c[2]))
    }),
    (r"stops early(?:, after (\d+) lines? of (\d+))?", |t, c| {
        let counts = c.get(1).map(|_| [amount(&c[1]), amount(&c[2])]);
        ink(t.want).starts_with(&ink(t.got))
            && counts.is_none_or(|own| own == [height(t.got), height(t.want)])
    }),
    (r#"goes on after it should end, with (\w+) extra"#, |t, c| {
        let kept = t.got.trim_end().lines().take(height(t.got) - amount(&c[1]));
        ink(&kept.into_iter().collect::<String>()) == ink(t.want)
    }),
    ("extra text before the right answer", |t, _| ink(t.got).ends_with(&ink(t.want))),
    ("right lines in the wrong order", |t, _| {
        let [want, got] =
            [t.want, t.got].map(|text| sorted(text.lines().map(ink).filter(|own| !own.is_empty())));
        want == got
    }),
    (r"^Line \d+ has the right \w+ in the wrong order", |t, _| {
        sorted(words(line(t.want, t.line))) == sorted(words(line(t.got, t.line)))
    }),
    (r"(has|is missing) (\w+) (?:extra )?blank line", |t, c| {
        let [want, got] = gaps(t).map(|gap| gap.matches('\n').count());
        (got > want) == (&c[1] == "has") && want.abs_diff(got) == amount(&c[2])
    }),
    (r"^Line \d+ (has|is missing) (\w+) (?:extra )?(space|newline)s?(?: at| after)", |t, c| {
        let [want, got] = gaps(t);
        let shared = want.bytes().zip(got.bytes()).take_while(|(a, b)| a == b).count();
        let more = if &c[1] == "has" { got } else { want };
        let blank = if &c[3] == "space" { ' ' } else { '\n' };
        more[shared..].chars().take_while(|own| *own == blank).count() == amount(&c[2])
    }),
    (
        r"^Line \d+ (?:has .*(?:space|newline)s? instead of|has extra whitespace|is missing \w+ spaces? and)",
        |t, _| {
            let [want, got] = gaps(t);
            want != got
        },
    ),
    ("missing the (?:final )?newline", |t, _| t.want.ends_with('\n') && !t.got.ends_with('\n')),
    (
        r#"^Line \d+ (?:is blank, where|is missing(?: .*:| the prompt or label)?) ("[^"]*"|[\d.]*\d|an? (?:comma|colon|exclamation mark))(?: at the \w+| after "[^"]*"| belongs)?\.$"#,
        |t, c| {
            let count = |text| line(text, t.line).matches(piece(&c[1])).count();
            count(t.got) < count(t.want)
        },
    ),
    (
        r#"^Line \d+ (?:has (?:\w+ )?extra|starts with)(?: .*:)? ("[^"]*"|[\d.]*\d|full stop)s?(?: at the \w+| after "[^"]*")?\.$"#,
        |t, c| {
            let count = |text| line(text, t.line).matches(piece(&c[1])).count();
            count(t.got) > count(t.want)
        },
    ),
    (
        r#"(?:line (\d+) [^:]*)?: ("[^"]*"|[-\d.]+|an? [a-z ]+) where ("[^"]*"|[-\d.]+|an? [a-z ]+) belongs"#,
        |t, c| {
            let number = c.get(1).map_or(t.line, |own| amount(own.as_str()));
            piece(&c[2]) != piece(&c[3])
                && from_line(t.got, number).contains(piece(&c[2]))
                && from_line(t.want, t.line).contains(piece(&c[3]))
        },
    ),
];

/// Claims that may come with the main one.
const OTHER_CLAIMS: &[(&str, ClaimCheck)] = &[
    (r"^Line (\d+)", |t, c| amount(&c[1]) == t.line),
    (r#"at line (\d+)(?::|, starting with) "(.*?)""#, |t, c| {
        amount(&c[1]) == t.line
            && [t.want, t.got].iter().any(|text| line(text, t.line).contains(&c[2]))
    }),
    (r#"^Line \d+ starts with .*: "(.*)""#, |t, c| {
        line(t.got, t.line).trim().starts_with(c[1].trim())
    }),
    (r"after line (\d+)", |t, c| amount(&c[1]) + 1 == t.line),
    (r#"(\d+) extra lines that start with "(.*?)""#, |t, c| {
        t.got.lines().filter(|own| own.contains(&c[2])).count() == amount(&c[1])
    }),
    (r"^Line \d+ has (\w+) extra spaces? at the end", |t, c| {
        line(t.got, t.line) == line(t.want, t.line).to_owned() + &" ".repeat(amount(&c[1]))
    }),
    (r#""([^"]*)" should come (?:next|first)"#, |t, c| from_line(t.want, t.line).contains(&c[1])),
    (r#"an unwanted prompt.*: "(.*?)""#, |t, c| t.got.contains(&c[1]) && !t.want.contains(&c[1])),
    (r#"wrong letter case: "(.*?)" where "(.*?)""#, |_, c| c[1].eq_ignore_ascii_case(&c[2])),
    ("only the spacing", |t, _| ink(t.want) == ink(t.got)),
];

fn compiled(claims: &[(&str, ClaimCheck)]) -> Vec<(Regex, ClaimCheck)> {
    claims.iter().map(|(words, check)| (Regex::new(words).unwrap(), *check)).collect()
}

/// What is wrong with a sentence about the two texts, if anything.
fn false_claim(want: &str, got: &str, sentence: &str, advice: &str) -> Option<String> {
    static CLAIMS: LazyLock<[Vec<(Regex, ClaimCheck)>; 2]> =
        LazyLock::new(|| [MAIN_CLAIMS, OTHER_CLAIMS].map(compiled));
    // A second clause speaks of a later line, and is checked against that line alone.
    if let Some((first, later)) = sentence.split_once(", and line ") {
        let (number, clause) = later.split_once(' ')?;
        let is_filled = |own: &&str| !own.trim().is_empty();
        let nth = got.lines().take(amount(number) - 1).filter(is_filled).count();
        let [own, other] =
            [want, got].map(|text| text.lines().filter(is_filled).nth(nth).unwrap().trim());
        let later = false_claim(own, other, &format!("Line 1 {clause}"), "");
        return later.or_else(|| false_claim(want, got, &format!("{first}."), advice));
    }
    let same = want.bytes().zip(got.bytes()).take_while(|(a, b)| a == b).count();
    let texts = Texts { want, got, line: want[..same].matches('\n').count() + 1 };
    let is_false = |(words, check): &&(Regex, ClaimCheck)| {
        let mut made = [sentence, advice].into_iter().filter_map(|said| words.captures(said));
        made.any(|found| !check(&texts, &found))
    };
    match CLAIMS.iter().flatten().find(is_false) {
        Some((words, _)) => Some(format!("the claim /{words}/ is false")),
        None if CLAIMS[0].iter().any(|(words, _)| words.is_match(sentence)) => None,
        None => Some("no check reads it".to_owned()),
    }
}

#[test]
fn the_checks_catch_false_claims() {
    for (got, sentence) in [
        ("a\nb\nx\n", "Line 2 has the wrong letter: \"x\" where \"c\" belongs."),
        ("a\n", "The output stops early, after 2 lines of 3: \"b\" should come next."),
        ("b\na\nc\n", "The output is missing a line at the start: \"a\"."),
        ("a\nx\nb\nd\n", "The output is right apart from one extra line at line 2: \"x\"."),
        ("a \nb\nc\n", "Line 1 has 2 extra spaces at the end."),
        ("a\n", "The output is a little odd."),
    ] {
        assert!(false_claim("a\nb\nc\n", got, sentence, "").is_some(), "{sentence}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(4000))]

    #[test]
    fn every_claim_about_a_damaged_output_is_true(
        lines in prop::collection::vec(prop::sample::select(&LINES[..]), 1..7),
        damages in prop::collection::vec((0..KINDS_OF_DAMAGE, 0..60_usize, 0..60_usize), 1..=2),
    ) {
        let want = lines.join("\n") + "\n";
        let got = damages.into_iter().fold(want.clone(), |text, damage| damaged(&text, damage));
        if got != want {
            let found = judged("", &printing(&want), &printing(&got), &[]);
            let advice = found.evidence.advice.unwrap_or_default();
            let fault = false_claim(&want, &got, &found.message, &advice);
            prop_assert_eq!(fault, None, "{:?} {:?}: {}", want, got, found.message);
        }
    }
}
