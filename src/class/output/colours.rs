//! Evidence is drawn once, for the terminal. The pages turn its colours into classes.

/// The text cut where its colour changes, each piece with its class.
pub fn runs(styled: &str) -> Vec<(&'static str, String)> {
    let mut runs = Vec::new();
    let mut class = "";
    for (nth, piece) in styled.trim_matches('\n').split("\x1b[").enumerate() {
        let (code, text) = piece.split_once('m').filter(|_| nth > 0).unwrap_or(("", piece));
        class = match code {
            "0" => "",
            "2" => "faint",
            "31" | "33" => "bad",
            "32" => "good",
            "34" | "36" => "typed",
            _ => class,
        };
        if !text.is_empty() {
            runs.push((class, text.to_owned()));
        }
    }
    runs
}
