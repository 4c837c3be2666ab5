//! Says which function or method a case needs, when the submission lacks it or has another form.
//!
//! Students have no reference to read it from, so the signature is worked out from the case itself.

use std::collections::BTreeSet;

use super::Run;
use crate::base::text::{clip, name_likeness};
use crate::language::compiled::line::{Line, LineKind};
use crate::language::compiled::names;
use crate::language::compiled::notation::to_python;
use crate::language::{self, Notation};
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
    let notation = notation(run);
    let parse =
        |notation: &dyn Notation| lines.iter().map(|line| Line::new(notation, line)).collect();
    let lines: Vec<_> = notation.map_or_else(Vec::new, parse);
    let calls: Vec<_> = lines.last().into_iter().flat_map(Line::calls).collect();
    let used: BTreeSet<_> = lines.iter().flat_map(Line::words).map(str::to_owned).collect();
    let defined = names::defined_in(run.sources);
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
    let signature = notation.zip(call).and_then(|(notation, call)| {
        CallSite { notation, lines: &lines, call: call.node }.signature(call.name, result)
    });
    let mut judgement = match absent {
        Some(token) => {
            let name = token.text();
            let owner =
                if let [only] = run.sources { clip(&only.path, 80) } else { "Your code".into() };
            let why = match misfit.reason.contains("undefined reference") {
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

fn sentence(returns: Option<String>, name: &str, parameters: Vec<String>) -> String {
    let returns = returns.map(|kind| if kind.ends_with('*') { kind } else { kind + " " });
    let signature = format!("{}{name}({})", returns.unwrap_or_default(), parameters.join(", "));
    format!(" The expected signature is `{}`.", clip(signature, 200))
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
        let parameters = arguments.map(|argument| self.type_of(argument.text())).collect();
        Some(sentence(self.returns(result), name, parameters))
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
