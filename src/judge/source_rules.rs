//! Words what the check of a case's source rules found.

use bstr::ByteSlice;

use super::explain::source::shown;
use super::{Run, api};
use crate::base::text::{capitalised, clip, count};
use crate::model::{
    Construct, Deed, DriverResult, Judgement, Location, Offence, SourceReport, SourceRules,
    Statement, Verdict,
};

const MOST_SHOWN: usize = 12;

pub fn judge(run: &Run, rules: &SourceRules) -> Judgement {
    let Some(DriverResult::Source(report)) = run.actual.result() else {
        return Judgement::new(Verdict::GraderError, "The source rules were not checked.");
    };
    let SourceReport { offences, api, unread } = &**report;
    // What is missing may be in the part that could not be read. What was found is certain.
    let is_certain = offences.iter().any(|offence| !offence.deed.is_about_the_whole());
    if let Some(place) = unread.as_ref().filter(|_| !is_certain) {
        let message = format!(
            "The source rules cannot be checked, since Fairmark cannot parse the code at {}.",
            line(run, place)
        );
        let mut judgement = Judgement::new(Verdict::GraderError, message);
        judgement.evidence.details.extend(shown(run.sources, place));
        judgement.evidence.location = Some(place.clone());
        return judgement;
    }
    match offences.is_empty() {
        true if rules.public_api => api::judge(run, &run.expected.stdout.to_str_lossy(), api),
        true => Judgement::pass(),
        false => failure(run, rules, offences),
    }
}

fn failure(run: &Run, rules: &SourceRules, offences: &[Offence]) -> Judgement {
    let mut judgement = Judgement::new(Verdict::WrongOutput, sentence(run, rules, &offences[0]));
    let evidence = &mut judgement.evidence;
    evidence.location = offences[0].place.clone();
    // Where a loop stands in the place of recursion, one sentence has said both.
    let is_said = |it: &Offence| {
        wants_recursion(rules, &offences[0]) && it.deed == Deed::NoConstruct(Construct::Recursion)
    };
    let listed: Vec<_> = offences.iter().filter(|offence| !is_said(offence)).collect();
    for (index, offence) in listed.iter().take(MOST_SHOWN).enumerate() {
        evidence.details.extend((index > 0).then(|| sentence(run, rules, offence)));
        let place = offence.place.as_ref().filter(|_| !offence.deed.is_about_the_whole());
        evidence.details.extend(place.and_then(|place| shown(run.sources, place)));
    }
    if listed.len() > MOST_SHOWN {
        evidence.details.push(format!("and {} more", listed.len() - MOST_SHOWN));
    }
    judgement
}

/// "line 7", or "line 7 of helper.py" outside the main file.
pub(super) fn line(run: &Run, Location { file, line }: &Location) -> String {
    match run.sources.first().is_some_and(|main| main.path == *file) {
        true => format!("line {line}"),
        false => format!("line {line} of {}", clip(file, 60)),
    }
}

fn wants_recursion(rules: &SourceRules, offence: &Offence) -> bool {
    matches!(offence.deed, Deed::Construct { construct: Construct::Loop, .. })
        && rules.required.contains(&Construct::Recursion)
}

fn sentence(run: &Run, rules: &SourceRules, offence: &Offence) -> String {
    let named = rules.function.as_deref();
    let whole = named.unwrap_or("Your code");
    let deed = match &offence.deed {
        Deed::NoFunction(name) => {
            let owner =
                if let [only] = run.sources { clip(&only.path, 80) } else { "Your code".into() };
            return format!("{owner} has no function named {name}.");
        }
        Deed::NoCall(name) => {
            return format!("{whole} never calls {name}, and this exercise asks that it does.");
        }
        Deed::NoConstruct(Construct::Recursion) => {
            return format!(
                "{whole} makes no recursive call, and this exercise asks for recursion."
            );
        }
        Deed::NoConstruct(construct) => {
            return format!("{whole} does not use {construct}, and this exercise asks for it.");
        }
        Deed::Operators { used, most } => {
            return format!(
                "{whole} uses {}, and this exercise allows at most {most}.",
                count(*used, "operator")
            );
        }
        Deed::Call { name, is_call: true } => format!("calls {name}"),
        Deed::Call { name, is_call: false } => format!("uses {}", clip(name, 80)),
        Deed::Import(name) => format!("imports {}", clip(name, 80)),
        Deed::Include(name) => format!("includes {}", clip(name, 80)),
        Deed::Construct { construct, word } => use_of(*construct, &clip(word, 60)),
        Deed::Operator(operator) => format!("uses the operator `{operator}`"),
        Deed::Pattern(forbidden) => {
            format!("has code of the form `{}`", clip(&forbidden.pattern, 80))
        }
        Deed::TopLevel(kind) => format!("has {} at the top level", statement(*kind)),
    };
    let is_named =
        |own: &&String| named.is_some_and(|it| it.rsplit(['.', ':']).next() == Some(own));
    let helper = offence.function.as_ref().filter(|own| !is_named(own));
    let ending = match (&offence.deed, &rules.allowed_operators) {
        _ if wants_recursion(rules, offence) => {
            ", and this exercise asks for recursion.".to_owned()
        }
        (Deed::Operator(_), Some(allowed)) if !allowed.is_empty() => {
            format!(", and this exercise allows only `{}`.", allowed.join(" "))
        }
        (Deed::Pattern(forbidden), _) if let Some(message) = &forbidden.message => {
            format!(". {}", clip(message, 300))
        }
        _ if helper.is_some() => ". That is not allowed.".to_owned(),
        _ => ", which is not allowed.".to_owned(),
    };
    let place = offence.place.as_ref().map(|place| line(run, place)).unwrap_or_default();
    match (named.filter(|_| offence.function.is_some()), helper) {
        (Some(named), None) => format!("{named} {deed} on {place}{ending}"),
        (Some(named), Some(helper)) => {
            format!("{named} relies on {}, which {deed} on {place}{ending}", clip(helper, 60))
        }
        _ => format!("{} {deed}{ending}", capitalised(&place)),
    }
}

fn use_of(construct: Construct, word: &str) -> String {
    match (construct, word) {
        (Construct::Recursion, _) => format!("makes a recursive call to {word}"),
        (Construct::Loop, "goto") => "makes a loop with `goto`".to_owned(),
        (Construct::Loop, "loop") => "uses a `loop`".to_owned(),
        (Construct::Loop, "for" | "while" | "do") => format!("uses a `{word}` loop"),
        (Construct::Global, _) => format!("uses the global variable {word}"),
        (Construct::Conditional, "if" | "switch" | "match") => format!("uses `{word}`"),
        (Construct::Array, _) => "uses an array".to_owned(),
        _ => format!("uses {construct}"),
    }
}

fn statement(kind: Option<Statement>) -> &'static str {
    match kind {
        Some(Statement::Docstring) => "a docstring",
        Some(Statement::Constant) => "a constant",
        Some(Statement::Function) => "a function",
        Some(Statement::Class) => "a class",
        Some(Statement::MainGuard) => "a main guard",
        None => "code",
    }
}
