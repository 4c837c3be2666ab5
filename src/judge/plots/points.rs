//! Compares the data of two series of the same kind.

use std::cmp::Ordering;

use crate::model::Leniency;
use crate::model::figure::{Datum, Series, SeriesKind};

/// Numbers may differ by this share, as when one program computes in `float32`.
const RELATIVE_TOLERANCE: f64 = 1e-6;
/// And by this share of the largest in their column, as a zero that is computed does.
const NEGLIGIBLE: f64 = 1e-9;
/// Points that sorting does not pair are each tried with all the others, up to this many.
const MOST_TRIED: usize = 2000;

/// The points that have no partner, by their index. Those at the same place in the two lists are
/// the likeliest to be meant for each other.
#[derive(Debug, Default)]
pub struct Unmatched {
    pub expected: Vec<usize>,
    pub actual: Vec<usize>,
}

impl Unmatched {
    pub fn count(&self) -> usize {
        self.expected.len().max(self.actual.len())
    }
}

pub struct Likeness<'a> {
    pub leniency: &'a Leniency,
    /// The largest expected number of each column.
    scales: Vec<f64>,
}

impl<'a> Likeness<'a> {
    pub fn new(leniency: &'a Leniency, expected: &[Vec<Datum>]) -> Self {
        let mut scales = vec![0.0_f64; expected.iter().map(Vec::len).max().unwrap_or(0)];
        for point in expected {
            for (scale, datum) in scales.iter_mut().zip(point) {
                if let Datum::Number(number) = datum {
                    *scale = scale.max(number.abs());
                }
            }
        }
        Self { leniency, scales }
    }

    pub fn texts(&self, expected: &str, actual: &str) -> bool {
        expected == actual
            || (self.leniency.ignore_case && expected.to_lowercase() == actual.to_lowercase())
    }

    pub fn data(&self, column: usize, expected: &Datum, actual: &Datum) -> bool {
        match (expected, actual) {
            (Datum::Number(a), Datum::Number(b)) => {
                let relative = self.leniency.relative_tolerance.unwrap_or(RELATIVE_TOLERANCE);
                let least = self.scales.get(column).map_or(0.0, |scale| scale * NEGLIGIBLE);
                let tolerance = self.leniency.tolerance.unwrap_or(0.0).max(least);
                (a - b).abs() <= tolerance.max(relative * a.abs())
            }
            (Datum::Name(a), Datum::Name(b)) => self.texts(a, b) || spans(a, b) || spans(b, a),
            (Datum::Unnamed, _) | (_, Datum::Unnamed) => true,
            _ => false,
        }
    }

    fn points(&self, expected: &[Datum], actual: &[Datum]) -> bool {
        let mut pairs = expected.iter().zip(actual).enumerate();
        expected.len() == actual.len() && pairs.all(|(column, (a, b))| self.data(column, a, b))
    }

    pub fn unmatched(&self, expected: &Series, actual: &Series) -> Unmatched {
        let (wanted, given) = (&expected.points, &actual.points);
        let pair_off = |wanted_order: Vec<usize>, given_order: Vec<usize>| {
            let mut left = Unmatched::default();
            for nth in 0..wanted_order.len().max(given_order.len()) {
                let (a, b) = (wanted_order.get(nth), given_order.get(nth));
                if !a.zip(b).is_some_and(|(a, b)| self.points(&wanted[*a], &given[*b])) {
                    left.expected.extend(a);
                    left.actual.extend(b);
                }
            }
            left
        };
        let in_order = |points: &[Vec<Datum>]| (0..points.len()).collect::<Vec<_>>();
        let forwards = pair_off(in_order(wanted), in_order(given));
        match expected.kind {
            SeriesKind::Grid | SeriesKind::Steps => forwards,
            _ if forwards.count() == 0 => forwards,
            // A line looks the same from either end.
            SeriesKind::Line => {
                let backwards = pair_off(in_order(wanted), (0..given.len()).rev().collect());
                if backwards.count() == 0 { backwards } else { forwards }
            }
            _ => {
                let Unmatched { expected: mut lacking, actual: mut surplus } =
                    pair_off(sorted(wanted), sorted(given));
                if lacking.len().max(surplus.len()) <= MOST_TRIED {
                    lacking.retain(|a| {
                        let partner =
                            surplus.iter().position(|b| self.points(&wanted[*a], &given[*b]));
                        partner.map(|nth| surplus.remove(nth)).is_none()
                    });
                }
                Unmatched { expected: lacking, actual: surplus }
            }
        }
    }
}

/// Whether a period, such as `2026-01-01/2026-01-31`, holds a date. pandas plots a month's figure
/// at the month, and pyplot at its day.
fn spans(period: &str, date: &str) -> bool {
    let is_date = |text: &str| text.parse::<jiff::civil::Date>().is_ok();
    period.split_once('/').is_some_and(|(first, last)| {
        [first, last, date].into_iter().all(is_date) && (first..=last).contains(&date)
    })
}

/// The indices of the points in rising order, which errors of rounding do not upset.
fn sorted(points: &[Vec<Datum>]) -> Vec<usize> {
    let order = |a: &Datum, b: &Datum| match (a, b) {
        (Datum::Number(a), Datum::Number(b)) => (*a as f32 + 0.0).total_cmp(&(*b as f32 + 0.0)),
        _ => a.partial_cmp(b).unwrap_or(Ordering::Equal),
    };
    let mut indices: Vec<_> = (0..points.len()).collect();
    indices.sort_by(|a, b| {
        let (a, b) = (&points[*a], &points[*b]);
        let mut orders = a.iter().zip(b).map(|(a, b)| order(a, b));
        orders.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
    });
    indices
}
