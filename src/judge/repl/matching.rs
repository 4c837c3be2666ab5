//! Decides whether one line showed what it should.
//!
//! A snapshot marks printed text, so it is compared exactly. What an author types under a line is
//! as free as a doctest: printed text and then the value, in any of its usual spellings.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::patterns::pattern;
use crate::judge::{any_order, matcher, values};
use crate::language::Notation;
use crate::language::compiled::line::{Line, LineKind};
use crate::model::replies::LineReply;
use crate::model::{Exchange, Leniency, PRINTED, Value};

static RAISED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^raised ([A-Za-z_][\w.:$]*?|char const\*)(?:: (.*))?$"));
static PRINTING: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)print|show|display|dump|write|puts|cout"));

/// What a line should print, and the value or exception that should follow.
pub struct Wanted {
    pub printed: String,
    pub result: Option<String>,
}

pub struct LineJudge<'a> {
    pub leniency: &'a Leniency,
    pub notation: Option<&'a dyn Notation>,
    pub is_recorded: bool,
}

impl LineJudge<'_> {
    /// The reading of the expected lines that the reply comes nearest to.
    pub fn wanted(&self, exchange: &Exchange, reply: &LineReply) -> Wanted {
        let shown = &exchange.shown;
        let marked: Vec<_> = shown.iter().map_while(|line| line.strip_prefix(PRINTED)).collect();
        if self.is_recorded || !marked.is_empty() {
            return Wanted::new(&marked, &shown[marked.len()..]);
        }
        let split = |at: usize| Wanted::new(&shown[..at], &shown[at..]);
        let last = shown.len().saturating_sub(1);
        match &shown[..] {
            [.., line] if RAISED.is_match(line) => split(last),
            _ if reply.returned.is_some() || reply.text.is_some() => {
                // A value's own text may have several lines. Python's None has none at all.
                let places = [reply.printed_lines().count().min(shown.len()), last, shown.len()];
                let right = places.map(split).into_iter().find(|one| self.accepts(one, reply));
                let is_none = reply.returned.is_none();
                match right {
                    Some(right) if !self.is_printed_value(exchange, reply, &right) => right,
                    _ if is_none
                        && !self.is_printed_value(exchange, reply, &split(shown.len())) =>
                    {
                        split(shown.len())
                    }
                    _ if reply.printed.is_empty() => split(0),
                    _ => split(last),
                }
            }
            _ if self.is_printed_value(exchange, reply, &split(shown.len())) => split(0),
            _ => split(shown.len()),
        }
    }

    /// Whether this reading takes a lone value, such as `3`, for printed text, on a line that does
    /// not look meant to print. A doctest would pass a method that prints what it should return.
    fn is_printed_value(&self, exchange: &Exchange, reply: &LineReply, reading: &Wanted) -> bool {
        let is_expression = match self.notation {
            Some(notation) => {
                Line::new(notation, &exchange.code).kind() == Some(LineKind::Expression)
            }
            None => reply.text.is_some(),
        };
        let is_value = matches!(&exchange.shown[..], [only] if self.plain_value(only).is_some());
        reading.result.is_none() && is_value && is_expression && !PRINTING.is_match(&exchange.code)
    }

    pub fn accepts(&self, wanted: &Wanted, reply: &LineReply) -> bool {
        self.accepts_printed(wanted, reply) && self.accepts_result(wanted, reply)
    }

    /// A case file cannot show whether the last line ends with a newline, so that never counts.
    pub fn accepts_printed(&self, wanted: &Wanted, reply: &LineReply) -> bool {
        let printed = self.printed(reply);
        let (want, got) = (wanted.printed.as_bytes(), printed.as_bytes());
        match self.leniency.any_order {
            true => any_order::mismatch(want, got, self.leniency).is_none(),
            false => matcher::accepts(want, got, self.leniency),
        }
    }

    /// Blank lines at the end of an author's text only set the next line apart.
    pub fn printed(&self, reply: &LineReply) -> String {
        let mut lines: Vec<_> = reply.printed_lines().collect();
        while !self.is_recorded && lines.pop_if(|line| line.trim().is_empty()).is_some() {}
        Wanted::new(&lines, &[]).printed
    }

    pub fn accepts_result(&self, wanted: &Wanted, reply: &LineReply) -> bool {
        let Some(want) = &wanted.result else { return reply.result().is_none() };
        if let Some(exception) = want.strip_prefix("raised ") {
            return is_exception(exception, reply);
        }
        let is_text =
            |text: &str| matcher::accepts(want.as_bytes(), text.as_bytes(), self.leniency);
        let by_value = reply.returned.as_ref().filter(|value| value.opaque().is_none());
        by_value.is_some_and(|value| self.divergence(want, value).is_none())
            || (!self.is_recorded && self.own_text(want, reply).is_some_and(is_text))
    }

    pub fn divergence(&self, want: &str, value: &Value) -> Option<values::Divergence> {
        values::difference(
            self.in_python(want).as_bytes(),
            value.to_string().as_bytes(),
            self.leniency,
        )
    }

    /// The value as the language itself prints it.
    pub fn own_text<'a>(&self, want: &str, reply: &'a LineReply) -> Option<&'a str> {
        match (self.notation.and(reply.returned.as_ref()), &reply.text) {
            // Without its quotes, the string "3" would pass for the number.
            (Some(Value::Str(text)), _) => self.plain_value(want).is_none().then_some(text),
            (_, Some(text)) => Some(text),
            (Some(Value::Instance(object)), None) => match &object.items[..] {
                [Value::Str(text)] => Some(text),
                _ => None,
            },
            _ => None,
        }
    }

    /// A number, a quoted string, a list or the like, but no object.
    pub fn plain_value(&self, text: &str) -> Option<Value> {
        let value = self.in_python(text).parse().ok();
        value.filter(|value| !matches!(value, Value::Instance(_) | Value::Object(_)))
    }

    fn in_python(&self, text: &str) -> String {
        self.notation.map_or_else(|| text.to_owned(), |own| own.in_python(text))
    }

    pub fn spelled(&self, python: &str) -> String {
        self.notation.map_or_else(|| python.to_owned(), |own| own.spelled(python))
    }
}

impl Wanted {
    fn new(printed: &[impl AsRef<str>], result: &[String]) -> Self {
        Self {
            printed: printed.iter().flat_map(|line| [line.as_ref(), "\n"]).collect(),
            result: (!result.is_empty()).then(|| result.join("\n")),
        }
    }
}

/// A subclass is right too. A package or a namespace is not compared, and a message only if the
/// case gives one.
fn is_exception(wanted: &str, reply: &LineReply) -> bool {
    let (name, message) = wanted.split_once(": ").map_or((wanted, None), |(n, m)| (n, Some(m)));
    let is_it = |other: &String| other.rsplit(['.', ':']).next() == name.rsplit(['.', ':']).next();
    let is_right_kind = match &reply.misfit {
        None => reply.raised.iter().chain(&reply.context.bases).any(is_it),
        // The error for a missing method or parameter must not pass for one that the code raises.
        Some(misfit) => misfit.absent.is_some() && reply.raised.iter().any(is_it),
    };
    is_right_kind && message.is_none_or(|message| message.trim() == reply.context.message.trim())
}
