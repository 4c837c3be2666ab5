//! Compares a submission's public types and signatures with the reference's, and names what differs.

use std::collections::HashSet;

use super::Run;
use crate::base::text::{clip, list, name_likeness};
use crate::model::{Declared, Judgement, Verdict};

const MOST_SHOWN: usize = 12;
/// Each of these words starts a clause of a signature, which goes on to the next of them.
const CLAUSES: [&str; 6] = ["extends", "implements", "throws", "where", ":", "->"];

struct Difference<'a> {
    sentence: String,
    written: Option<&'a Declared>,
}

/// `expected` has a line for each item, as [`Declared`] writes it.
pub fn judge(run: &Run, expected: &str, actual: &[Declared]) -> Judgement {
    let wanted: Vec<_> = expected.lines().filter_map(|line| line.split_once(": ")).collect();
    let is_wanted = |it: &Declared| wanted.contains(&(it.name.as_str(), it.signature.as_str()));
    let mut spare: Vec<_> = actual.iter().filter(|it| !is_wanted(it)).collect();
    let names: HashSet<_> = actual.iter().map(|it| it.name.as_str()).collect();
    let is_there = |name: &str| names.contains(name);
    let mut differences = Vec::new();
    for &(name, signature) in &wanted {
        // A class that is missing stands for its members.
        let class = name.rsplit_once('.').map(|(class, _)| class);
        let lacks_class =
            class.is_some_and(|class| !is_there(class) && wanted.iter().any(|it| it.0 == class));
        if lacks_class || actual.iter().any(|it| it.name == name && it.signature == signature) {
            continue;
        }
        let namesake = spare.iter().position(|it| it.name == name);
        let near =
            || spare.iter().position(|it| name_likeness(last(&it.name), last(name)).is_some());
        let written = namesake.or_else(near).map(|index| spare.remove(index));
        let sentence = match written {
            Some(written) => changed(name, signature, written),
            None if is_there(name) => format!("`{signature}` is missing."),
            None => format!("{name} is missing, or is not public. It should be `{signature}`."),
        };
        differences.push(Difference { sentence, written });
    }
    let is_in_spare_class = |it: &Declared| {
        it.name
            .rsplit_once('.')
            .is_some_and(|(class, _)| is_there(class) && wanted.iter().all(|it| it.0 != class))
    };
    for extra in spare.into_iter().filter(|it| !is_in_spare_class(it)).take(1000) {
        let sentence = format!(
            "{} is public, and `{}` is not part of the API. Make it private, or remove it.",
            clip(&extra.name, 80),
            clip(&extra.signature, 200)
        );
        differences.push(Difference { sentence, written: Some(extra) });
    }
    failure(run, &differences)
}

fn last(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn failure(run: &Run, differences: &[Difference]) -> Judgement {
    let Some(first) = differences.first() else { return Judgement::pass() };
    let mut judgement = Judgement::new(Verdict::WrongOutput, &first.sentence);
    let evidence = &mut judgement.evidence;
    evidence.location = first.written.map(|written| written.place.clone());
    for (index, Difference { sentence, written }) in differences.iter().take(MOST_SHOWN).enumerate()
    {
        evidence.details.extend((index > 0).then(|| sentence.clone()));
        evidence
            .details
            .extend(written.and_then(|it| super::explain::source::shown(run.sources, &it.place)));
    }
    if differences.len() > MOST_SHOWN {
        evidence.details.push(format!("and {} more", differences.len() - MOST_SHOWN));
    }
    judgement
}

/// Names the clauses that only one of the two signatures has.
fn changed(name: &str, wanted: &str, written: &Declared) -> String {
    let [ours, theirs] = [wanted, &written.signature].map(clauses);
    let [lacking, extra] = [(&ours, &theirs), (&theirs, &ours)].map(|(all, other)| {
        let own = all.iter().filter(|clause| !other.contains(clause)).take(MOST_SHOWN);
        list(own.map(|clause| format!("`{}`", clip(clause, 200))))
    });
    let whole = format!("It should be `{wanted}`.");
    match (lacking.is_empty(), extra.is_empty()) {
        (true, false) => format!("{name} has {extra}, which the API does not. {whole}"),
        (false, true) => format!("{name} lacks {lacking}. {whole}"),
        (false, false) if ours.len() > 1 => {
            format!("{name} has {extra} in place of {lacking}. {whole}")
        }
        _ => format!("{name} is `{}`. {whole}", clip(&written.signature, 200)),
    }
}

/// Its words between the spaces that are outside all brackets, with each clause kept whole.
fn clauses(signature: &str) -> Vec<String> {
    let mut depth = 0_usize;
    let is_break = |c: char| {
        match c {
            '(' | '<' => depth += 1,
            ')' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        c == ' ' && depth == 0
    };
    let (mut clauses, mut is_open) = (Vec::<String>::new(), false);
    for word in signature.split(is_break) {
        let starts_one = CLAUSES.contains(&word);
        match clauses.last_mut() {
            Some(clause) if is_open && !starts_one => *clause += &format!(" {word}"),
            _ => clauses.push(word.to_owned()),
        }
        is_open |= starts_one;
    }
    clauses
}
