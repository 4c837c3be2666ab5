//! Pairs the series of two plots, and words what is wrong with one.

use std::borrow::Cow;

use super::points::{Likeness, Unmatched};
use crate::base::text::{count, grouped, list, quote};
use crate::model::Leniency;
use crate::model::figure::{Datum, Frame, Plot, Series, SeriesKind};

const MOST_MARKS: usize = 200;

/// The first thing that is wrong with a plot.
pub struct Flaw {
    /// It completes "the plot …".
    pub words: String,
    pub advice: Option<&'static str>,
    /// Where it is in the student's picture.
    pub frames: Vec<Frame>,
}

impl Flaw {
    pub fn at(frame: Frame, words: String) -> Self {
        Self { words, advice: None, frames: vec![frame] }
    }
}

/// The order in which series were drawn does not show, so it does not count.
pub fn flaw(expected: &Plot, actual: &Plot, leniency: &Leniency) -> Option<Flaw> {
    let (wanted, mut given) =
        (joined(expected, expected, actual), joined(actual, expected, actual));
    let (wanted_kinds, given_kinds) = (kinds(&wanted), kinds(&given));
    if wanted_kinds != given_kinds {
        let words = format!("shows {given_kinds}; it should show {wanted_kinds}");
        return Some(Flaw::at(actual.frame, words));
    }
    let mut flaws = Vec::new();
    // Series that have their like are paired first, so that a wrong one takes no other's partner.
    let mut left: Vec<_> = wanted.iter().collect();
    for must_be_right in [true, false] {
        left.retain(|wanted| {
            let like = Likeness::new(leniency, &wanted.points);
            let candidates = given.iter().enumerate().filter(|(_, it)| it.kind == wanted.kind);
            let scored = candidates.map(|(nth, it)| (nth, it, like.unmatched(wanted, it)));
            let nearest = scored.min_by_key(|(_, it, unmatched)| {
                let is_misnamed = !like.texts(&wanted.label, &it.label);
                (unmatched.count() > 0, is_misnamed, unmatched.count())
            });
            let Some((nth, series, unmatched)) = nearest else { return true };
            if must_be_right && unmatched.count() > 0 {
                return true;
            }
            let data = wrong_data(wanted, series, &unmatched, actual.frame, &like);
            flaws.extend(data.or_else(|| wrong_label(wanted, series, actual, &like)));
            given.remove(nth);
            false
        });
    }
    // Wrong data, which is found last, matters more than a wrong label.
    flaws.pop()
}

/// One scatter plot or bar chart can be drawn in several calls. They are taken as one, unless the
/// legends tell them apart on both sides.
fn joined<'a>(plot: &'a Plot, expected: &Plot, actual: &Plot) -> Vec<Cow<'a, Series>> {
    let is_one = |kind| {
        let own: Vec<_> = actual.series.iter().filter(|it| it.kind == kind).collect();
        let mut wanted = expected.series.iter().filter(|it| it.kind == kind);
        !matches!(kind, SeriesKind::Line | SeriesKind::Steps | SeriesKind::Grid)
            && (wanted.all(|it| it.label.is_empty())
                || matches!(own[..], [only] if only.label.is_empty()))
    };
    let mut verdicts = std::collections::BTreeMap::new();
    let mut all: Vec<Cow<Series>> = Vec::new();
    for series in &plot.series {
        let is_one = *verdicts.entry(series.kind).or_insert_with(|| is_one(series.kind));
        match is_one.then(|| all.iter_mut().find(|it| it.kind == series.kind)).flatten() {
            Some(first) => {
                let first = first.to_mut();
                if first.frames.len() == first.points.len() {
                    first.frames.extend(&series.frames);
                }
                first.points.extend(series.points.iter().cloned());
                first.label.clear();
            }
            None => all.push(Cow::Borrowed(series)),
        }
    }
    all
}

/// "a bar chart and 2 lines"
fn kinds(series: &[Cow<Series>]) -> String {
    let mut kinds: Vec<_> = series.iter().map(|series| series.kind).collect();
    kinds.sort();
    list(kinds.chunk_by(|a, b| a == b).map(|same| match (same[0].words().0, same.len()) {
        (name, 1) => name.to_owned(),
        (name, number) => match name.split_once(" of ") {
            Some((noun, rest)) => format!("{} of {rest}", count(number, bare(noun))),
            None => count(number, bare(name)),
        },
    }))
}

fn bare(name: &str) -> &str {
    name.split_once(' ').map_or(name, |(_article, noun)| noun)
}

fn wrong_data(
    expected: &Series,
    actual: &Series,
    unmatched: &Unmatched,
    whole: Frame,
    like: &Likeness,
) -> Option<Flaw> {
    let (kind, noun) = expected.kind.words();
    let label = Some(&expected.label).filter(|label| !label.is_empty());
    let name =
        format!("{kind}{}", label.map(|it| format!(" for {}", quote(it))).unwrap_or_default());
    let wanted = unmatched.expected.first().map(|nth| &expected.points[*nth][..]);
    let given = unmatched.actual.first().map(|nth| &actual.points[*nth][..]);
    let mut advice = None;
    let words = match (wanted, given) {
        (None, None) => return None,
        (Some(wanted), Some(given)) if expected.points.len() == actual.points.len() => {
            let mut columns = wanted.iter().zip(given).enumerate();
            let differing = columns.find(|(column, (a, b))| !like.data(*column, a, b));
            if let Some((_, (Datum::Number(_), Datum::Name(text)))) = differing
                && text.parse::<f64>().is_ok()
            {
                advice =
                    Some("These values are text. Turn them into numbers before you plot them.");
            }
            let others = match unmatched.count() {
                1 => String::new(),
                number => format!(" ({} of {} differ)", grouped(number), actual.size()),
            };
            let (row, is_grid) = (unmatched.actual[0], expected.kind == SeriesKind::Grid);
            match differing {
                Some((column, (a, b))) if is_grid => {
                    format!(
                        "has {name} with {b} at row {row}, column {column}, where {a} belongs{others}"
                    )
                }
                None if is_grid => {
                    let columns = count(given.len(), "column");
                    format!("has {name} with {columns}; it should have {}", grouped(wanted.len()))
                }
                _ => {
                    let (given, wanted) = (shown(given), shown(wanted));
                    format!("has {name} with the {noun} {given} where {wanted} belongs{others}")
                }
            }
        }
        _ => {
            let example = match (wanted, given) {
                _ if expected.kind == SeriesKind::Grid => String::new(),
                (Some(only), None) => format!(", among them {}", shown(only)),
                (None, Some(only)) => format!(", without {}", shown(only)),
                _ => String::new(),
            };
            let number = grouped(expected.points.len());
            format!("has {name} with {}; it should have {number}{example}", actual.size())
        }
    };
    let frames = unmatched.actual.iter().filter_map(|nth| actual.frames.get(*nth).copied());
    let frames: Vec<_> = frames.take(MOST_MARKS + 1).collect();
    let frames = if (1..=MOST_MARKS).contains(&frames.len()) { frames } else { vec![whole] };
    Some(Flaw { words, advice, frames })
}

/// A legend can be made of stand-ins for the series. Its texts are then checked by themselves.
fn wrong_label(expected: &Series, actual: &Series, plot: &Plot, like: &Likeness) -> Option<Flaw> {
    let (wanted, given) = (&expected.label, &actual.label);
    (!wanted.is_empty() && !given.is_empty() && !like.texts(wanted, given)).then(|| {
        let (kind, wanted, given) = (expected.kind.words().0, quote(wanted), quote(given));
        Flaw::at(
            plot.frame,
            format!("has {kind} that its legend calls {given}; it should be {wanted}"),
        )
    })
}

fn shown(point: &[Datum]) -> String {
    let values: Vec<_> = point.iter().take(8).map(Datum::to_string).collect();
    if let [only] = &values[..] { only.clone() } else { format!("({})", values.join(", ")) }
}
