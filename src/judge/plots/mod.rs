//! Compares figures by what they show: the kind of each plot, its data, its labels and its title.

mod points;
mod series;

use points::Likeness;
use series::Flaw;

use super::{Run, pictures};
use crate::base::fault::Fault;
use crate::base::text::{capitalised, clip, count, grouped, quote, some_of};
use crate::model::figure::{Caption, Datum, Figure, Frame, Plot};
use crate::model::{Judgement, Leniency, Pictures, Verdict};

const NO_FIGURE: &str = "Draw it with matplotlib. A figure counts once it holds data, whether or \
    not it is shown or saved.";

/// The order of the figures does not count, and nor does one that is drawn twice.
pub fn failure(run: &Run) -> Option<Judgement> {
    let (wanted, given) = (&run.expected.figures, &run.actual.figures);
    if let Some(error) = given.iter().find_map(|figure| figure.error.as_ref()) {
        return Some(
            Fault::new(format!("a figure could not be read: {}", clip(error, 200))).into(),
        );
    }
    let flaw = |wanted, given| flaw(wanted, given, &run.case.compare.files);
    let lacking = wanted.iter().position(|a| given.iter().all(|b| flaw(a, b).is_some()));
    let surplus = given.iter().position(|b| wanted.iter().all(|a| flaw(a, b).is_some()));
    let [expected, actual] = [(wanted, lacking), (given, surplus)].map(|(all, nth)| all.get(nth?));
    if let Some((expected, actual)) = expected.zip(actual).filter(|_| wanted.len() == given.len()) {
        let (place, Flaw { words, advice, frames }) = flaw(expected, actual)?;
        let figure = match (wanted.len(), &place) {
            (1, None) => "the plot".to_owned(),
            (1, Some(_)) => "the figure".to_owned(),
            _ => format!("figure {}", surplus? + 1),
        };
        let name = place.map_or(figure.clone(), |nth| format!("plot {nth} of {figure}"));
        let mut judgement =
            Judgement::new(Verdict::WrongOutput, format!("{} {words}.", capitalised(&name)));
        judgement.evidence.advice = advice.map(str::to_owned);
        judgement.evidence.pictures = side_by_side(Some(expected), Some(actual), &frames);
        return Some(judgement);
    }
    expected.or(actual)?;
    let message = match given.len() {
        0 => format!("Your program drew no figure; it should draw {}.", grouped(wanted.len())),
        number if number == wanted.len() => "Two of your figures show the same.".to_owned(),
        number => {
            format!(
                "Your program drew {}; it should draw {}.",
                count(number, "figure"),
                wanted.len()
            )
        }
    };
    let mut judgement = Judgement::new(Verdict::WrongOutput, message);
    judgement.evidence.advice = given.is_empty().then(|| NO_FIGURE.to_owned());
    for (heading, figure) in [("Not among yours:", expected), ("Not expected:", actual)] {
        if let Some(text) = figure.map(Figure::to_string) {
            let lines = text.lines().take(12).map(|line| format!("  {}", clip(line, 200)));
            judgement.evidence.details.extend([heading.to_owned()].into_iter().chain(lines));
        }
    }
    judgement.evidence.pictures = side_by_side(expected, actual, &[]);
    Some(judgement)
}

/// With the number of the plot that is wrong, if the figure has several.
fn flaw(expected: &Figure, actual: &Figure, leniency: &Leniency) -> Option<(Option<usize>, Flaw)> {
    let like = Likeness::new(leniency, &[]);
    let frames = actual.plots.iter().map(|plot| plot.frame).collect();
    if expected.plots.len() != actual.plots.len() {
        let (given, wanted) = (actual.plots.len(), expected.plots.len());
        let words =
            format!("has data on {} of axes; it should have {wanted}", count(given, "pair"));
        return Some((None, Flaw { words, advice: None, frames }));
    }
    for (nth, (wanted, given)) in (1..).zip(expected.plots.iter().zip(&actual.plots)) {
        let found =
            series::flaw(wanted, given, leniency).or_else(|| captions(wanted, given, &like));
        if let Some(found) = found {
            return Some(((expected.plots.len() > 1).then_some(nth), found));
        }
    }
    let words = wrong_caption(&expected.title, &actual.title, "overall title", &like)?;
    let frames = actual.title.frame.map_or(frames, |frame| vec![frame]);
    Some((None, Flaw { words, advice: None, frames }))
}

/// pandas adds labels and legends by itself, so those that the reference lacks are no fault.
fn captions(expected: &Plot, actual: &Plot, like: &Likeness) -> Option<Flaw> {
    let whole = |words| Some(Flaw::at(actual.frame, words));
    let mut pairs = expected.categories.iter().zip(&actual.categories);
    let places: Vec<_> = expected.categories.iter().map(|it| vec![it.clone()]).collect();
    let order = Likeness::new(like.leniency, &places);
    if actual.categories == [Datum::Unnamed] && expected.categories != actual.categories {
        let wanted = some_of(expected.categories.iter().map(Datum::to_string), 60);
        return whole(format!("has no names for its boxes; it should have {wanted}"));
    }
    if !pairs.all(|(a, b)| order.data(0, a, b)) {
        let [given, wanted] = [actual, expected]
            .map(|plot| some_of(plot.categories.iter().map(Datum::to_string), 60));
        return whole(format!("has the order {given}; it should have {wanted}"));
    }
    for (axis, (wanted, given)) in ["x", "y"].iter().zip(expected.scales.iter().zip(&actual.scales))
    {
        if wanted != given {
            let (given, wanted) = (clip(given, 20), clip(wanted, 20));
            return whole(format!("has a {given} scale on its {axis} axis; it should be {wanted}"));
        }
    }
    for (name, wanted, given) in [
        ("title", &expected.title, &actual.title),
        ("x label", &expected.x_label, &actual.x_label),
        ("y label", &expected.y_label, &actual.y_label),
    ] {
        if let Some(words) = wrong_caption(wanted, given, name, like) {
            return Some(Flaw::at(given.frame.unwrap_or(actual.frame), words));
        }
    }
    let is_lacking = |text: &&String| !actual.legend.iter().any(|own| like.texts(text, own));
    let lacking = quote(expected.legend.iter().find(is_lacking)?);
    whole(match actual.legend.is_empty() {
        true => format!("has no legend; it should have one that names {lacking}"),
        false => format!("has a legend that does not name {lacking}"),
    })
}

fn wrong_caption(
    expected: &Caption,
    actual: &Caption,
    name: &str,
    like: &Likeness,
) -> Option<String> {
    let (wanted, given) = (&expected.text, &actual.text);
    (!wanted.is_empty() && !like.texts(wanted, given)).then(|| match given.is_empty() {
        true => format!("has no {name}; it should have {}", quote(wanted)),
        false => format!("has the {name} {}; it should have {}", quote(given), quote(wanted)),
    })
}

/// Colours and sizes may rightly differ, so the difference is the student's picture with its wrong
/// parts marked, and not a comparison of pixels.
fn side_by_side(expected: Option<&Figure>, actual: Option<&Figure>, wrong: &[Frame]) -> Pictures {
    let [expected, actual] = [expected, actual].map(|it| pictures::from_base64(&it?.picture));
    let difference = actual.as_ref().filter(|_| !wrong.is_empty()).map(|actual| {
        let mut marked = pictures::faded(actual);
        for frame in wrong {
            pictures::outline(&mut marked, *frame);
        }
        marked
    });
    let [expected, actual, difference] =
        [expected, actual, difference].map(|picture| pictures::address(&picture?));
    Pictures { expected, actual, difference }
}
