//! Says which function or method a case needs, when the submission lacks it or has another form.
//!
//! Students have no reference to read it from, so the signature is worked out from the case itself.

use std::collections::BTreeSet;

use super::Run;
use crate::base::patterns::pattern;
use crate::base::text::{clip, name_likeness};
use crate::language::compiled::code::{self, LineKind};
use crate::language::compiled::notation::to_python;
use crate::language::{self, Notation};
use crate::model::{Blame, Call, Judgement, Misfit, Value, Verdict};

/// `None` for Python, whose functions declare no types.
pub fn notation(run: &Run) -> Option<&'static dyn Notation> {
    language::of_files(run.sources, &[])?.driver()?.notation()
}

/// `why` is the driver's sentence, `defined` its list of the student's names, and `result` what the
/// call should have returned.
pub fn of_call(
    run: &Run,
    call: &Call,
    why: &str,
    defined: &[(String, usize)],
    result: Option<Value>,
) -> Judgement {
    let Some(notation) = notation(run) else {
        return missing(&call.name, why, defined, &call.exercise_names);
    };
    let mut defined = code::defined_in(run.sources);
    defined.retain(|_| why.contains(" has no ") && (call.arguments.is_some() || call.defines));
    let mut judgement = missing(&call.name, why, &defined, &call.exercise_names);
    if let Some(arguments) = &call.arguments {
        let type_of = |value| notation.type_of(value).unwrap_or_else(|| value.to_string());
        let returns = result.and_then(|value| match value {
            Value::None => Some("void".into()),
            value => notation.type_of(&value),
        });
        judgement.message +=
            &sentence(returns, &call.name, arguments.iter().map(type_of).collect());
    }
    judgement
}

/// Names the student's definition whose name is nearest. One that is `asked_for` is no misspelling.
fn missing(
    name: &str,
    why: &str,
    defined: &[(String, usize)],
    asked_for: &BTreeSet<String>,
) -> Judgement {
    let why = clip(why, 400);
    let spare = defined.iter().take(1000).filter(|(other, _)| !asked_for.contains(other));
    let rated = spare.filter_map(|found| Some((name_likeness(&found.0, name)?, found)));
    let Some((_, (other, line))) = rated.max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Judgement::new(Verdict::WrongOutput, why).blaming(Blame::Known);
    };
    let (why, other) = (why.trim_end_matches('.'), clip(other, 80));
    let mut judgement =
        Judgement::new(Verdict::WrongOutput, format!("{why}; is {other} a misspelling of it?"));
    judgement.evidence.advice =
        Some(format!("If so, rename {other} to {name}, on line {line} and wherever it is used."));
    judgement.blaming(Blame::Known)
}

/// The last of `lines` is the one that does not fit, and `result` is what it should have shown.
pub fn of_line(
    run: &Run,
    lines: &[String],
    shown: &str,
    misfit: &Misfit,
    result: Option<&Value>,
) -> Judgement {
    let line = code::blanked(lines.last().map_or("", String::as_str));
    let used: BTreeSet<_> =
        lines.iter().flat_map(|line| code::words(line)).map(str::to_owned).collect();
    let defined = code::defined_in(run.sources);
    // A name that only the student's own code uses is an error inside it, as in a template.
    let absent = misfit.absent.as_deref().filter(|name| code::words(&line).any(|w| w == *name));
    let is_blamed = |name: &&str| code::words(&misfit.reason).any(|word| word == *name);
    let is_students = |name: &&str| defined.iter().any(|(other, _)| other == name);
    let name = absent.or_else(|| code::called(&line).find(is_blamed));
    let name = name.or_else(|| code::called(&line).filter(is_students).last());
    let signature = notation(run).zip(name).and_then(|(notation, name)| {
        CallSite { notation, lines, line: line.trim_end(), name }.signature(result)
    });
    let mut judgement = match absent {
        Some(name) => {
            let owner =
                if let [only] = run.sources { clip(&only.path, 80) } else { "Your code".into() };
            let why = match misfit.reason.contains("undefined reference") {
                true => format!("{name} is declared, but {owner} never defines it."),
                false => format!("{owner} has no {} named {name}.", kind_of(name, &line)),
            };
            missing(name, &why, &defined, &used)
        }
        None => {
            let reason = clip(misfit.reason.trim_end_matches('.'), 240);
            Judgement::new(
                Verdict::WrongOutput,
                format!("{shown} does not fit your code: {reason}."),
            )
        }
    };
    judgement.message += &signature.unwrap_or_default();
    judgement.blaming(Blame::Known)
}

fn kind_of(name: &str, line: &str) -> &'static str {
    let before = place_of(name, line).map_or("", |at| line[..at].trim_end());
    let is_member = [".", "->", "::"].iter().any(|sign| before.ends_with(sign));
    match (is_member, code::called(line).any(|called| called == name)) {
        (true, true) => "method",
        (true, false) => "member",
        _ if name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) => "class",
        (false, true) => "function",
        (false, false) => "type, constant or variable",
    }
}

fn place_of(word: &str, code: &str) -> Option<usize> {
    pattern(&format!(r"\b{}\b", regex::escape(word))).find(code).map(|found| found.start())
}

fn sentence(returns: Option<String>, name: &str, parameters: Vec<String>) -> String {
    let returns = returns.map(|kind| if kind.ends_with('*') { kind } else { kind + " " });
    let signature = format!("{}{name}({})", returns.unwrap_or_default(), parameters.join(", "));
    format!(" The expected signature is `{}`.", clip(signature, 200))
}

/// One call in the last of some lines.
struct CallSite<'a> {
    notation: &'a dyn Notation,
    lines: &'a [String],
    /// The last line, blanked.
    line: &'a str,
    name: &'a str,
}

impl CallSite<'_> {
    fn signature(&self, result: Option<&Value>) -> Option<String> {
        let call = pattern(&format!(r"\b{}\s*(?:<[^()]*>)?\(", regex::escape(self.name)));
        let found = call.find(self.line)?;
        let (before, inside) = (&self.line[..found.start()], &self.line[found.end()..]);
        let ends = code::split_points(inside, ',')?;
        let starts = [0].into_iter().chain(ends.iter().map(|end| end + 1));
        let text = self.lines.last()?.get(found.end()..)?;
        let arguments =
            starts.zip(&ends).filter_map(|(start, &end)| Some(text.get(start..end)?.trim()));
        let parameters = arguments.filter(|text| !text.is_empty()).map(|text| self.type_of(text));
        let is_outermost = inside.get(ends.last()? + 1..)?.trim_matches([' ', ';']).is_empty();
        let returns = self.returns(before, result).filter(|_| is_outermost);
        Some(sentence(returns, self.name, parameters.collect()))
    }

    /// `before` is what stands before the name.
    fn returns(&self, before: &str, result: Option<&Value>) -> Option<String> {
        let is_receiver =
            |text: &str| text.trim().chars().all(|c| c.is_alphanumeric() || "_.:->".contains(c));
        match (LineKind::of(self.line)?, before.split_once('=')) {
            _ if before.trim_end().ends_with("new") => None,
            (LineKind::Declaration, Some((_, receiver))) if is_receiver(receiver) => {
                self.declared(code::declaration(self.line)?.1)
            }
            (LineKind::Expression, None) if is_receiver(before) => self.notation.type_of(result?),
            (LineKind::Statement, None) if is_receiver(before) => Some("void".into()),
            _ => None,
        }
    }

    /// An argument whose type is not plain to see stands for itself.
    fn type_of(&self, argument: &str) -> String {
        let literal = || match to_python(argument, self.notation).parse().ok()? {
            Value::Str(_) if argument.starts_with('\'') => Some("char".into()),
            value => self.notation.type_of(&value),
        };
        let address = || Some(self.declared(argument.strip_prefix('&')?)? + " *");
        let made = || Some(argument.strip_prefix("new ")?.split(['(', '{']).next()?.trim().into());
        let known = literal().or_else(|| self.declared(argument)).or_else(address).or_else(made);
        known.unwrap_or_else(|| argument.to_owned())
    }

    fn declared(&self, variable: &str) -> Option<String> {
        self.lines.iter().find_map(|line| {
            let (kind, _) = code::declaration(line).filter(|(_, name)| *name == variable)?;
            let brackets = if line.contains(&format!("{variable}[")) { "[]" } else { "" };
            (!["auto", "var"].contains(&kind)).then(|| format!("{kind}{brackets}"))
        })
    }
}
