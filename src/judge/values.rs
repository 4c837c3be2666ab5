//! Compares two results by value, and says where they first differ.
//!
//! Comparing their texts is not enough. A tolerance must not blur a date, the floats of a set may
//! sort differently, and an array of ints equals the same array of floats.

use std::collections::{BTreeMap, VecDeque};

use bstr::ByteSlice;

use super::{any_order, matcher};
use crate::base::text::{clip, count};
use crate::model::{Instance, Leniency, Value};

/// The numbers in these are not measurements, so no leniency applies to them.
const EXACT: [&str; 9] =
    ["Fraction", "date", "datetime", "time", "timedelta", "range", "UUID", "Path", "enclosing"];
/// NumPy and pandas choose between int and float by themselves, and hold 1 equal to 1.0.
const NUMERIC: [&str; 3] = ["array", "Series", "DataFrame"];
/// The most characters of a key or a value that a sentence shows.
const LONGEST: usize = 60;
/// Fewer items than this never stand for an endless iterator.
const FEWEST_ITEMS: usize = 20;

/// The first place where two values differ.
#[derive(Debug)]
pub struct Divergence {
    /// The way there in Python's notation, such as `[2].price`. It is empty for the whole value.
    pub path: String,
    /// The rest of a sentence about that place, such as "is 4; expected 5".
    pub fault: String,
}

pub fn parse(text: &[u8]) -> Option<Value> {
    text.to_str().ok()?.parse().ok()
}

/// Texts that are not values, such as `raised KeyError`, are compared as texts.
pub fn difference(expected: &[u8], actual: &[u8], leniency: &Leniency) -> Option<Divergence> {
    let is_accepted = || matcher::accepts(expected, actual, leniency);
    // An `also` rule is written for the whole text.
    if expected == actual || (!leniency.also.is_empty() && is_accepted()) {
        return None;
    }
    let leniency = &Leniency { also: Vec::new(), ..leniency.clone() };
    match (parse(expected), parse(actual)) {
        (Some(want), Some(got)) => {
            let comparer = Comparer { leniency, is_numeric: false };
            comparer.whole(&want, &got).err().map(Divergence::shortened)
        }
        _ => (!is_accepted()).then(|| unequal(expected, actual)),
    }
}

type Compared = Result<(), Divergence>;

#[derive(Clone, Copy)]
struct Comparer<'a> {
    leniency: &'a Leniency,
    is_numeric: bool,
}

impl Comparer<'_> {
    /// `any_order` frees the items of the value itself, or its lines, and nothing inside them.
    fn whole(self, want: &Value, got: &Value) -> Compared {
        if !self.leniency.any_order || want.kind() != got.kind() {
            return self.values(want, got);
        }
        if let (Value::Str(want), Value::Str(got)) = (want, got) {
            let [want, got] = [want, got].map(|text| text.trim_end_matches('\n').to_owned() + "\n");
            let fault = any_order::mismatch(want.as_bytes(), got.as_bytes(), self.leniency);
            return fault.map_or(Ok(()), |fault| Err(here(fault.trim_end_matches('.').into())));
        }
        match sequence(want).zip(sequence(got)) {
            Some((wants, gots)) => self.as_bags(wants, gots),
            None => self.values(want, got),
        }
    }

    fn as_bags(self, wants: &[Value], gots: &[Value]) -> Compared {
        let [wants, gots] =
            [wants, gots].map(|items| items.iter().map(|item| (item, &Value::None)).collect());
        self.unordered(wants, gots, "item")
    }

    fn values(self, want: &Value, got: &Value) -> Compared {
        let is_plain_dict = |value| matches!(value, &Value::Dict(_));
        // As in Python, order counts only between two OrderedDicts.
        if (is_plain_dict(want) || is_plain_dict(got))
            && let Some((wants, gots)) = want.entries().zip(got.entries())
        {
            return self.unordered(wants, gots, "key");
        }
        match (want, got) {
            (Value::List(wants), Value::List(gots)) | (Value::Tuple(wants), Value::Tuple(gots)) => {
                self.in_order(wants, gots, |index| format!("[{index}]"))
            }
            (Value::Set(wants), Value::Set(gots)) => self.as_bags(wants, gots),
            (Value::Instance(want), Value::Instance(got)) if want.class == got.class => {
                self.instances(want, got)
            }
            _ if self.is_numeric && is_same_number(want, got) => Ok(()),
            _ => {
                let [want, got] = [want, got].map(|value| value.to_string().into_bytes());
                let is_accepted = matcher::accepts(&want, &got, self.leniency);
                if is_accepted { Ok(()) } else { Err(unequal(&want, &got)) }
            }
        }
    }

    fn in_order(self, wants: &[Value], gots: &[Value], step: impl Fn(usize) -> String) -> Compared {
        if wants.len() != gots.len() {
            return Err(here(format!(
                "has {}; expected {}",
                count(gots.len(), "item"),
                wants.len()
            )));
        }
        let mut pairs = wants.iter().zip(gots).enumerate();
        pairs.try_for_each(|(index, (want, got))| {
            self.values(want, got).map_err(|d| d.at(&step(index)))
        })
    }

    /// Keys with the same text are paired first. The rest are tried in sorted order, in which near
    /// numbers nearly always meet at once.
    fn unordered(
        self,
        wants: Vec<(&Value, &Value)>,
        gots: Vec<(&Value, &Value)>,
        noun: &str,
    ) -> Compared {
        let mut by_text = BTreeMap::<String, Vec<_>>::new();
        for got in gots {
            by_text.entry(got.0.to_string()).or_default().push(got);
        }
        let mut paired: Vec<_> = wants
            .into_iter()
            .map(|want| {
                let text = want.0.to_string();
                let got = by_text.get_mut(&text).and_then(Vec::pop);
                (text, want, got)
            })
            .collect();
        paired.sort_by(|a, b| a.0.cmp(&b.0));
        let mut rest: VecDeque<_> = by_text.into_values().flatten().collect();
        for (_, (key, want), got) in paired {
            let near = || rest.remove(rest.iter().position(|got| self.values(key, got.0).is_ok())?);
            let lacking = || here(format!("lacks the {noun} {}", shown(key)));
            let (_, got) = got.or_else(near).ok_or_else(lacking)?;
            self.values(want, got).map_err(|d| d.at(&format!("[{}]", shown(key))))?;
        }
        let extra = |(key, _): &(&Value, _)| here(format!("has the extra {noun} {}", shown(key)));
        rest.front().map(extra).map_or(Ok(()), Err)
    }

    fn instances(self, want: &Instance, got: &Instance) -> Compared {
        let class = want.class.as_str();
        let [whole_want, whole_got] = [want, got].map(|of| move || of.to_string().into_bytes());
        let as_a_whole = || unequal(&whole_want(), &whole_got());
        if EXACT.contains(&class) && is_library(want) {
            return if whole_want() == whole_got() { Ok(()) } else { Err(as_a_whole()) };
        }
        if let Some((wants, gots)) = pulled(want).zip(pulled(got)) {
            return self.iterators(wants, gots);
        }
        let inner = Self { is_numeric: self.is_numeric || NUMERIC.contains(&class), ..self };
        // A table's labels come first: if they differ, its cells are not the same cells.
        for (name, field) in &want.fields {
            let step = clip(name, LONGEST);
            let other = got.fields.get(name).ok_or_else(|| here(format!("has no field {step}")))?;
            inner.values(field, other).map_err(|d| d.at(&format!(".{step}")))?;
        }
        if let Some(extra) = got.fields.keys().find(|name| !want.fields.contains_key(*name)) {
            return Err(here(format!("has the extra field {}", clip(extra, LONGEST))));
        }
        match (&want.items[..], &got.items[..]) {
            ([Value::List(wants)], [Value::List(gots)]) => inner.cells(want, wants, gots),
            (wants, gots) => {
                inner.in_order(wants, gots, |_| String::new()).map_err(|_| as_a_whole())
            }
        }
    }

    /// Of two that go on, one may have been too slow to give as many items as the other.
    fn iterators(self, want: Pulled, got: Pulled) -> Compared {
        let place = |index| format!("[{index}]");
        let shared = want.items.len().min(got.items.len());
        self.in_order(&want.items[..shared], &got.items[..shared], place)?;
        match (want.goes_on, got.goes_on) {
            (false, false) => self.in_order(want.items, got.items, place),
            (true, false) => Err(here("ends too early".into())),
            (true, true) if shared >= FEWEST_ITEMS => Ok(()),
            (false, true) if shared == want.items.len() => {
                Err(here("goes on, where it should end".into()))
            }
            (_, true) => Err(here(format!("could not get past {}", count(shared, "item")))),
        }
    }

    /// The items of an array, a table or their like. pandas finds its own by their labels.
    fn cells(self, of: &Instance, wants: &[Value], gots: &[Value]) -> Compared {
        let label = |axis: &str, index: usize| match of.fields.get(axis) {
            Some(Value::List(labels)) if index < labels.len() => shown(&labels[index]),
            _ => index.to_string(),
        };
        match of.class.as_str() {
            "Series" => self.in_order(wants, gots, |row| format!(".loc[{}]", label("index", row))),
            "DataFrame" if wants.len() == gots.len() => {
                wants.iter().zip(gots).enumerate().try_for_each(|(row, rows)| match rows {
                    (Value::List(wants), Value::List(gots)) => {
                        self.in_order(wants, gots, |column| {
                            format!(".loc[{}, {}]", label("index", row), label("columns", column))
                        })
                    }
                    (want, got) => self.values(want, got),
                })
            }
            _ => self.in_order(wants, gots, |index| format!("[{index}]")),
        }
    }
}

impl Divergence {
    /// The way down a linked list reads `.next (40 times).value`.
    fn shortened(self) -> Self {
        let steps: Vec<_> = self.path.split('.').collect();
        let runs = steps.chunk_by(|a, b| a == b).map(|run| match run {
            [step, ..] if run.len() > 4 && !step.is_empty() => {
                format!("{step} ({} times)", run.len())
            }
            _ => run.join("."),
        });
        Self { path: runs.into_iter().collect::<Vec<_>>().join("."), ..self }
    }

    fn at(self, step: &str) -> Self {
        Self { path: format!("{step}{}", self.path), ..self }
    }
}

/// What a driver read from an iterator.
#[derive(Clone, Copy)]
struct Pulled<'a> {
    items: &'a [Value],
    goes_on: bool,
}

fn pulled(instance: &Instance) -> Option<Pulled<'_>> {
    let ("iter", [Value::List(items)]) = (&*instance.class, &instance.items[..]) else {
        return None;
    };
    Some(Pulled { items, goes_on: instance.fields.contains_key("goes_on") })
}

/// The items of a list, a tuple, a deque, an array or an iterator that ends.
fn sequence(value: &Value) -> Option<&[Value]> {
    match value {
        Value::List(items) | Value::Tuple(items) => Some(items),
        Value::Instance(of) if of.fields.is_empty() => match &of.items[..] {
            [Value::List(items)] => Some(items),
            _ => None,
        },
        _ => None,
    }
}

/// A student's own class may be called `Fraction` or `Path` too. It has only named fields.
fn is_library(instance: &Instance) -> bool {
    !instance.items.is_empty() || instance.class == "timedelta"
}

fn is_same_number(a: &Value, b: &Value) -> bool {
    let whole = |value: &Value| match *value {
        Value::Bool(truth) => Some(i128::from(truth)),
        Value::Int(number) => Some(i128::from(number)),
        Value::Float(number) if number.fract() == 0.0 && number.abs() < 1e30 => {
            Some(number as i128)
        }
        _ => None,
    };
    whole(a).is_some_and(|a| Some(a) == whole(b))
}

fn unequal(want: &[u8], got: &[u8]) -> Divergence {
    here(match [want, got].map(|text| clip(text, LONGEST)) {
        [want, got] if want == got => "is a long value that starts right and then differs".into(),
        [want, got] => format!("is {got}; expected {want}"),
    })
}

fn here(fault: String) -> Divergence {
    Divergence { path: String::new(), fault }
}

fn shown(value: &Value) -> String {
    clip(value.to_string(), LONGEST)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    fn judged(want: &str, got: &str) -> String {
        let leniency = Leniency { relative_tolerance: Some(1e-3), ..Leniency::default() };
        difference(want.as_bytes(), got.as_bytes(), &leniency)
            .map_or_else(|| "same".into(), |found| format!("r{} {}", found.path, found.fault))
    }

    #[test]
    fn a_tolerance_reaches_measurements_and_nothing_else() {
        assert_eq!(judged("{10.0, 2.5}", "{2.5, 9.9999}"), "same");
        assert_eq!(judged("Point(x=0.3)", "Point(x=0.30001)"), "same");
        assert_eq!(judged("Path(length=0.3)", "Path(length=0.30001)"), "same");
        assert_eq!(
            judged("[date(2020, 1, 2)]", "[date(2021, 1, 2)]"),
            "r[0] is date(2021, 1, 2); expected date(2020, 1, 2)"
        );
        assert_ne!(judged("datetime(2020, 1, tzinfo='UTC')", "datetime(2020, 1)"), "same");
    }

    /// The script encodes seeded pairs as the driver would, and gives Python's own verdict on each.
    #[test]
    fn the_verdict_is_that_of_pythons_own_equality() {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/value_pairs.py");
        let has_libraries = Command::new("python3").args(["-c", "import pandas"]).output();
        if !has_libraries.is_ok_and(|run| run.status.success()) {
            assert!(std::env::var_os("CI").is_none(), "this test needs Python with pandas");
            let notice = b"SKIPPED: a test needs Python with pandas, which is not installed\n";
            return std::io::Write::write_all(&mut std::io::stderr(), notice).unwrap();
        }
        let output = Command::new("python3").args(["-B", script]).output().unwrap();
        assert!(output.status.success(), "{}", output.stderr.as_bstr());
        let mut verdicts = [0, 0];
        for line in output.stdout.lines() {
            let (a, b, is_equal): (Value, Value, bool) = serde_json::from_slice(line).unwrap();
            assert_eq!(a.opaque(), None, "{a}");
            let [a, b] = [a, b].map(|value| value.to_string());
            assert!(parse(a.as_bytes()).is_some(), "{a}");
            let found = difference(a.as_bytes(), b.as_bytes(), &Leniency::default());
            assert_eq!(found.is_none(), is_equal, "{a} and {b}: {found:?}");
            verdicts[usize::from(is_equal)] += 1;
        }
        assert!(verdicts.iter().all(|count| *count > 1000), "{verdicts:?}");
    }

    #[test]
    fn the_place_of_a_difference_is_named() {
        let table =
            |price| format!("DataFrame([[1, {price}]], columns=['n', 'price'], index=['a'])");
        assert_eq!(judged(&table(4), &table(5)), "r.loc['a', 'price'] is 5; expected 4");
        assert_eq!(judged("{'a': [1, 2]}", "{'a': [1]}"), "r['a'] has 1 item; expected 2");
        assert_eq!(judged("{'a': 1}", "{'a': 1, 'b': 2}"), "r has the extra key 'b'");
        assert_eq!(judged("Node(next=Node(x=1))", "Node(next=Node(y=1))"), "r.next has no field x");
    }
}
