//! What a matplotlib figure shows. `run/hooks/fairmark_figures.py` writes these as JSON, inside the
//! student's process, so all of it is untrusted.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::text::{clip, count, list, quote};

/// The variable that has Python's hook watch figures, and the file in which it describes them.
pub const VARIABLE: &str = "FAIRMARK_PLOTS";
pub const REPORT: &str = ".fairmark-plots";

/// A part of a figure's picture, in pixels: left, top, right and bottom.
pub type Frame = [i32; 4];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Figure {
    pub title: Caption,
    /// From the top left to the bottom right. Those that hold no data are left out.
    pub plots: Vec<Plot>,
    /// Why the figure could not be described.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// A small PNG file in base64, if the figure could be drawn.
    #[serde(skip_serializing)]
    pub picture: String,
}

/// One pair of axes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plot {
    pub title: Caption,
    pub x_label: Caption,
    pub y_label: Caption,
    /// Of the x axis and the y axis, such as "linear" or "log".
    pub scales: [String; 2],
    pub legend: Vec<String>,
    /// The names under its bars or boxes, in the order in which they are read.
    pub categories: Vec<Datum>,
    pub series: Vec<Series>,
    #[serde(skip_serializing)]
    pub frame: Frame,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Caption {
    pub text: String,
    #[serde(skip_serializing)]
    pub frame: Option<Frame>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub kind: SeriesKind,
    /// What the legend calls it.
    #[serde(default)]
    pub label: String,
    pub points: Vec<Vec<Datum>>,
    /// Where each point is, if that is known and there are not too many.
    #[serde(default, skip_serializing)]
    pub frames: Vec<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SeriesKind {
    Line,
    Steps,
    Scatter,
    Bars,
    HorizontalBars,
    Pie,
    Boxes,
    Grid,
    Area,
    Segments,
    HorizontalLine,
    VerticalLine,
    /// Something whose data cannot be read, such as a surface.
    Other,
}

#[derive(Clone, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Datum {
    Number(f64),
    /// A category, a date, or a period as two dates with `/` between them.
    Name(String),
    /// A category that its axis does not name, as pandas names only some.
    Unnamed,
}

impl SeriesKind {
    /// Its name with an article, and what its points are called.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Line => ("a line", "point"),
            Self::Steps => ("a line of steps", "point"),
            Self::Scatter => ("a scatter plot", "point"),
            Self::Bars => ("a bar chart", "bar"),
            Self::HorizontalBars => ("a horizontal bar chart", "bar"),
            Self::Pie => ("a pie chart", "slice"),
            Self::Boxes => ("a box plot", "box"),
            Self::Grid => ("an image", "row"),
            Self::Area => ("a filled area", "corner"),
            Self::Segments => ("a set of strokes", "end"),
            Self::HorizontalLine => ("a horizontal line", "position"),
            Self::VerticalLine => ("a vertical line", "position"),
            Self::Other => ("a drawing of another kind", "point"),
        }
    }
}

impl Series {
    /// "3 bars"
    pub fn size(&self) -> String {
        count(self.points.len(), self.kind.words().1).replace("boxs", "boxes")
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => {
                let rounded: f64 = format!("{number:.6e}").parse().unwrap_or(*number);
                let is_plain = rounded == 0.0 || (1e-6..1e15).contains(&rounded.abs());
                if is_plain { write!(f, "{rounded}") } else { write!(f, "{rounded:e}") }
            }
            Self::Name(name) => f.write_str(&quote(name)),
            Self::Unnamed => f.write_str("…"),
        }
    }
}

/// A line for each plot, as `show` prints it.
impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let caption = |name: &str, Caption { text, .. }: &Caption| match text.as_str() {
            "" => String::new(),
            text => format!("{name}: {}\n", clip(text, 200)),
        };
        f.write_str(&caption("title", &self.title))?;
        for Plot { title, x_label, y_label, series, .. } in &self.plots {
            let described = series.iter().map(|series| {
                let label =
                    (!series.label.is_empty()).then(|| format!(" {}", quote(&series.label)));
                format!(
                    "{}{} ({})",
                    series.kind.words().0,
                    label.unwrap_or_default(),
                    series.size()
                )
            });
            writeln!(f, "{}", list(described))?;
            for (name, own) in [("  title", title), ("  x axis", x_label), ("  y axis", y_label)] {
                f.write_str(&caption(name, own))?;
            }
        }
        Ok(())
    }
}

/// Why figures cannot stand as the right answer. It completes "the reference …".
pub fn unrecordable(figures: &[Figure]) -> Option<String> {
    let mut series = figures.iter().flat_map(|figure| &figure.plots).flat_map(|plot| &plot.series);
    if let Some(error) = figures.iter().find_map(|figure| figure.error.as_ref()) {
        Some(format!("drew a figure that could not be read ({})", clip(error, 200)))
    } else if series.any(|series| series.kind == SeriesKind::Other) {
        Some("drew something whose data `plots` cannot compare, such as a surface".into())
    } else {
        figures.is_empty().then(|| "drew no figure (the case says `plots = true`)".into())
    }
}
