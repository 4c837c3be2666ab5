use std::collections::HashSet;
use std::time::{Duration, Instant};

use regex::Regex;

use super::*;
use crate::base::diagnose::parse_toml;
use crate::model::grammar::Rule;

/// The grammar that starts at the rule named `start`.
fn grammar(rules: &str) -> Result<Grammar> {
    Grammar::new(vec![Rule::Name("start".into())], Vec::new(), parse_toml("rules", rules)?)
}

fn inputs(rules: &str) -> Vec<String> {
    let grammar = grammar(rules).unwrap();
    (0..300).map(|seed| grammar.draw(seed).unwrap().texts.concat()).collect()
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

/// What each of several failing inputs shrinks to.
fn shrunk(rules: &str, fails: impl Fn(&str) -> bool) -> HashSet<String> {
    let grammar = grammar(rules).unwrap();
    let drafts = (0..2000).map(|seed| grammar.draw(seed).unwrap());
    let smallest = |draft: DrawnInput| {
        let mut best = draft.texts.concat();
        shrink(&grammar, draft, Instant::now() + Duration::from_secs(600), |smaller| {
            let failed = fails(&smaller.texts[0]);
            if failed {
                best = smaller.texts.concat();
            }
            failed
        });
        best
    };
    drafts.filter(|draft| fails(&draft.texts[0])).take(8).map(smallest).collect()
}

#[test]
fn expressions_mean_what_they_do_in_python() {
    let rules = "word = 'aBcd'\nstart = '{{{2 + 3 * (5 - 1)}}} {-7 // 2} {-7 % 3} {7 % -3} \
                 {word[1]}{word[-1]} {word[:2]} {word[1:-1]} {word[9:]}{upper(reverse(word))} {len(word)}'";
    assert_eq!(inputs(rules)[0], "{14} -4 2 -2 Bd aB Bc DCBA 4");
}

#[test]
fn numbers_stay_in_range_and_lean_to_the_ends_and_to_zero() {
    let drawn = numbers(&inputs("start = { from = -1000000, to = 5000000 }").join(" "));
    assert!(drawn.iter().all(|n| (-1_000_000..=5_000_000).contains(n)));
    assert!([-1_000_000, 0, 5_000_000].iter().all(|edge| drawn.contains(edge)));
    let fractions: HashSet<_> = inputs("start = { from = 0.07, to = 0.09 }").into_iter().collect();
    assert_eq!(fractions, ["0.07", "0.08", "0.09"].map(String::from).into());
}

#[test]
fn a_pattern_makes_printable_strings_that_match_it() {
    let whole = Regex::new(r"^(?:[0-9]{2,3}|é)-[ -~]+$").unwrap();
    for text in inputs(r"start = { pattern = '(\d{2,3}|é)-.+' }") {
        assert!(whole.is_match(&text), "{text:?}");
    }
}

#[test]
fn lists_lean_to_repeats_unless_they_are_distinct() {
    let with_repeats = |keys: &str| {
        let lists = inputs(&format!(
            "start = {{ repeat = {{ from = 1, to = 999999 }}, count = 4, separator = ' '{keys} }}"
        ));
        lists
            .iter()
            .filter(|list| numbers(list).into_iter().collect::<HashSet<_>>().len() < 4)
            .count()
    };
    assert!(with_repeats("") > 100);
    assert_eq!(with_repeats(", distinct = true"), 0);
}

const COUNTED: &str = "
    start = { same = ['n'], text = '{n} {items}' }
    n = { from = 1, to = 20 }
    items = { repeat = { from = '{index}', to = 1000 }, count = '{n}', separator = ' ' }";

#[test]
fn a_same_value_ties_parts_together() {
    for list in inputs(COUNTED).iter().map(|text| numbers(text)) {
        assert_eq!(list[0] as usize, list.len() - 1);
        assert!(list[1..].iter().zip(0..).all(|(&item, index)| item >= index));
    }
}

#[test]
fn a_counted_list_shrinks_with_its_count() {
    let smallest = shrunk(COUNTED, |text| numbers(text)[1..].iter().any(|&item| item > 776));
    assert_eq!(smallest, ["1 777".into()].into());
}

#[test]
fn a_repeat_shrinks_as_a_pair() {
    let rules = "start = { repeat = { from = -999, to = 999 }, max = 40, separator = ' ' }";
    let has_repeat =
        |text: &str| numbers(text).into_iter().collect::<HashSet<_>>().len() < numbers(text).len();
    assert_eq!(shrunk(rules, has_repeat), ["0 0".into()].into());
}

#[test]
fn a_list_of_fixed_length_shrinks_by_way_of_an_earlier_alternative() {
    let rules = "start = [{ repeat = '{n} ', max = 1 }, { repeat = '{n} ', max = 9 }, { repeat = '{n} ', count = 9 }]
                 n = { from = 0, to = 9 }";
    assert_eq!(shrunk(rules, |text| text.matches('7').count() > 1), ["7 7 ".into()].into());
}

#[test]
fn a_list_of_one_kind_shrinks_to_a_simpler_kind() {
    let rules = "start = [{ repeat = { from = 0, to = 3 }, separator = ' ' }, { repeat = { pattern = 'word[ab]' }, separator = ' ' }]";
    let comes_back = |text: &str| {
        let items: Vec<_> = text.split(' ').collect();
        items.windows(3).any(|three| three[0] == three[2] && three[0] != three[1])
    };
    assert!(shrunk(rules, comes_back).iter().all(|text| text.len() == "0 1 0".len()));
}

#[test]
fn a_faulty_grammar_says_what_is_wrong() {
    for (rules, words) in [
        ("start = '{nmber}'\nnumber = 1", "did you mean `number`?"),
        ("start = '{a'", "no partner"),
        ("start = '{sort(start)}'", "no function `sort`"),
        ("start = '{1 / 2}'", "`/ 2` is not understood"),
        ("start = []", "nothing to choose from"),
        ("start = { from = 1 }", "needs `from` and `to`"),
        ("start = { from = 1, to = 2, max = 3 }", "`max` does not go with"),
        ("start = { repeat = 'a', seperator = ' ' }", "did you mean `separator`?"),
        ("start = { pattern = '[a' }", "unclosed character class"),
        ("start = { from = 2, to = 1 }", "starts above its end"),
        ("start = { from = 'a', to = 1 }", "\"a\" is not a whole number"),
        ("start = { repeat = ['a', 'b'], count = 3, distinct = true }", "runs out of distinct"),
        ("start = 'a{start}'", "nest too deeply"),
        (
            "start = { repeat = '{b}', count = 99999 }\nb = { repeat = '{c}{c}{c}{c}', count = 9 }\nc = 'c'",
            "over the limit",
        ),
        ("start = '{index}'", "only inside a `repeat`"),
    ] {
        let fault = grammar(rules).and_then(|grammar| grammar.draw(1)).unwrap_err().to_string();
        assert!(fault.contains(words), "{rules}: {fault}");
    }
}
