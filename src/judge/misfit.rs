//! Says which function or method a case needs, when the submission lacks it or has another form.
//!
//! Students have no reference to read it from, so the signature is worked out from the case itself.

use std::collections::BTreeSet;

use super::Run;
use crate::base::text::{clip, name_likeness};
use crate::language::compiled::line::{Line, LineKind};
use crate::language::compiled::names;
use crate::language::{self, Notation};
use crate::model::replies::MisfitCause;
use crate::model::{Blame, Call, Judgement, Misfit, Value, Verdict};
use crate::syntax::{Node, Role};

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
    let mut defined = names::defined_in(run.sources);
    defined.retain(|_| why.contains(" has no ") && (call.arguments.is_some() || call.defines));
    let mut judgement = missing(&call.name, why, &defined, &call.exercise_names);
    if let Some(arguments) = &call.arguments {
        let type_of = |value| notation.type_of(value).unwrap_or_else(|| value.to_string());
        let returns = result.and_then(|value| match value {
            Value::None => Some("void".into()),
            value => notation.type_of(&value),
        });
        let parameters: Vec<_> = arguments.iter().map(type_of).collect();
        judgement.message += &sentence(notation, &call.name, &parameters, returns);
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
    let parse = |language| lines.iter().map(|line| Line::new(language, line)).collect();
    let lines: Vec<_> = language::of_files(run.sources, &[]).map_or_else(Vec::new, parse);
    let calls: Vec<_> = lines.last().into_iter().flat_map(Line::calls).collect();
    let used: BTreeSet<_> = lines.iter().flat_map(Line::words).map(str::to_owned).collect();
    let defined = names::defined_in(run.sources);
    if let Some(judgement) = unrelated_classes(run, shown, misfit, &used) {
        return judgement;
    }
    // A name that only the student's own code uses is an error inside it, as in a template.
    let absent = lines.last().and_then(|line| {
        line.tokens().find(|token| Some(token.text()) == misfit.absent.as_deref())
    });
    let reason_words = || misfit.reason.split(|c: char| !c.is_alphanumeric() && c != '_');
    let call =
        match absent {
            Some(name) => calls.iter().find(|call| call.name == name.text()),
            None => calls.iter().find(|call| reason_words().any(|word| word == call.name)).or_else(
                || calls.iter().rfind(|call| defined.iter().any(|(name, _)| name == call.name)),
            ),
        };
    let signature = notation(run).zip(call).and_then(|(notation, call)| {
        CallSite { notation, lines: &lines, call: call.node }.signature(call.name, result)
    });
    let mut judgement = match absent {
        Some(token) => {
            let name = token.text();
            let owner =
                if let [only] = run.sources { clip(&only.path, 80) } else { "Your code".into() };
            let why = match misfit.cause == MisfitCause::NeverDefined {
                true => format!("{name} is declared, but {owner} never defines it."),
                false => format!("{owner} has no {} named {name}.", kind_of(token, call.is_some())),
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

/// The line takes one of the student's classes for another, so no signature is at fault.
fn unrelated_classes(
    run: &Run,
    shown: &str,
    misfit: &Misfit,
    used: &BTreeSet<String>,
) -> Option<Judgement> {
    let MisfitCause::Conversion { from, to } = &misfit.cause else { return None };
    let is_class = |name| names::defines_such(run.sources, name, |it| it.node.is(Role::Class));
    if from == to || !used.contains(from) || !is_class(from) {
        return None;
    }
    let is_asked_for = used.contains(to) && to.starts_with(char::is_uppercase);
    let (from, wanted) = (clip(from, 80), clip(to, 80));
    let message = format!("{shown} uses your {from} as a kind of {wanted}, which it is not.");
    let advice = format!(
        "Check that {from} extends or implements {wanted}. The compiler says: {}.",
        clip(misfit.reason.trim_end_matches('.'), 200)
    );
    (is_asked_for || is_class(to))
        .then(|| Judgement::advised(Verdict::WrongOutput, message, &advice).blaming(Blame::Known))
}

fn kind_of(token: Node, is_called: bool) -> &'static str {
    let mut named = token.ancestors().take(2).filter(|node| node.name() == Some(token));
    let (name, is_member) = (token.text(), named.any(|node| node.qualifier().is_some()));
    match (is_member, is_called) {
        (true, true) => "method",
        (true, false) => "member",
        _ if name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) => "class",
        (false, true) => "function",
        (false, false) => "type, constant or variable",
    }
}

/// It is empty in a language whose signatures cannot be told from a case.
fn sentence(
    notation: &dyn Notation,
    name: &str,
    parameters: &[String],
    returns: Option<String>,
) -> String {
    let signature = notation.signature(name, parameters, returns.as_deref());
    signature
        .map_or_else(String::new, |it| format!(" The expected signature is `{}`.", clip(it, 200)))
}

/// One call in the last of some lines.
struct CallSite<'a> {
    notation: &'a dyn Notation,
    lines: &'a [Line],
    call: Node<'a>,
}

impl CallSite<'_> {
    fn signature(&self, name: &str, result: Option<&Value>) -> Option<String> {
        let arguments = self.call.field("arguments")?.parts();
        let parameters: Vec<_> = arguments.map(|argument| self.type_of(argument.text())).collect();
        Some(sentence(self.notation, name, &parameters, self.returns(result)))
    }

    /// The type is known where the call is all that the line does, or gives a variable its value.
    fn returns(&self, result: Option<&Value>) -> Option<String> {
        let line = self.lines.last()?;
        let holder = self.call.parent().filter(|_| !self.call.text().starts_with("new "))?;
        let is_whole = line.statements().take(2).eq([holder])
            && holder.parts().count() == 1
            && holder.text().starts_with(self.call.text());
        match line.kind()? {
            LineKind::Declaration if holder.is(Role::Variable) => {
                self.declared(holder.name()?.text())
            }
            LineKind::Expression if is_whole => self.notation.type_of(result?),
            LineKind::Statement if is_whole => Some("void".into()),
            _ => None,
        }
    }

    /// An argument whose type is not plain to see stands for itself.
    fn type_of(&self, argument: &str) -> String {
        let literal = || match self.notation.in_python(argument).parse().ok()? {
            Value::Str(_) if argument.starts_with('\'') => Some("char".into()),
            value => self.notation.type_of(&value),
        };
        let address = || Some(self.declared(argument.strip_prefix('&')?)? + " *");
        let made = || Some(argument.strip_prefix("new ")?.split(['(', '{']).next()?.trim().into());
        let known = literal().or_else(|| self.declared(argument)).or_else(address).or_else(made);
        known.unwrap_or_else(|| argument.to_owned())
    }

    fn declared(&self, variable: &str) -> Option<String> {
        self.lines.iter().flat_map(Line::statements).find_map(|statement| {
            let name =
                statement.child(Role::Variable)?.name().filter(|it| it.text() == variable)?;
            let (before, after) =
                statement.text().split_at(name.range().start - statement.range().start);
            let kind = before.trim();
            let brackets = if after[variable.len()..].starts_with('[') { "[]" } else { "" };
            (!["auto", "var"].contains(&kind)).then(|| format!("{kind}{brackets}"))
        })
    }
}
