//! A figure as the text of a snapshot: JSON in lines that a reviewer can read, and then its picture.

use crate::model::figure::Figure;

/// It starts the one line that holds the picture.
const PICTURE: &str = "picture ";
const WIDTH: usize = 80;

/// Newlines are taken out again before the JSON is read, so one may go anywhere.
pub fn encode(figure: &Figure) -> String {
    let json = serde_json::to_string(figure).unwrap_or_default();
    let keys =
        ["{\"title\"", "{\"kind\"", "\"x_label\"", "\"y_label\"", "\"scales\"", "\"points\""];
    let json = keys.iter().fold(json, |json, key| json.replace(key, &format!("\n{key}")));
    let mut text = String::new();
    for line in json.trim_start().lines() {
        let mut start = text.len();
        for point in line.split_inclusive("],") {
            if text.len() - start > WIDTH && point.starts_with('[') {
                text.push('\n');
                start = text.len();
            }
            text += point;
        }
        text.push('\n');
    }
    format!("{text}{PICTURE}{}\n", figure.picture)
}

pub fn decode(text: &[u8]) -> Result<Figure, String> {
    let text = String::from_utf8_lossy(text);
    let (json, picture) = text.rsplit_once(&format!("\n{PICTURE}")).unwrap_or((&text, ""));
    let figure = serde_json::from_str(&json.replace('\n', ""));
    let figure: Figure = figure.map_err(|error| format!("a figure cannot be read: {error}"))?;
    Ok(Figure { picture: picture.trim_end().to_owned(), ..figure })
}

/// A body as it is reviewed. Each version of matplotlib draws other pixels, which judge nothing.
pub fn without_pictures(body: &str) -> String {
    let mut is_in_figure = false;
    let kept = body.lines().filter(|line| {
        if !line.starts_with(['|', '"']) {
            is_in_figure = *line == "figure:";
        }
        !(is_in_figure && line.get(1..).is_some_and(|row| row.starts_with(PICTURE)))
    });
    kept.collect::<Vec<_>>().join("\n")
}
