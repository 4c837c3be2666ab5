//! Sentences put code between backticks, which the pages draw as code. `prose` in `dom.js` does the
//! same for what the scripts draw.

use std::sync::LazyLock;

use askama::Template;
use regex::Regex;

use crate::base::patterns::pattern;

/// What stands between quotation marks is a program's own text, and keeps its backticks.
static QUOTED_OR_CODE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#""[^"]*"|\B'[^']*'\B|`(?<code>[^`]+)`"#));

#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for (words, code) in pieces %}{{ words }}<code>{{ code }}</code>{% endfor %}{{ end }}"
)]
pub struct Prose<'a> {
    pieces: Vec<(&'a str, &'a str)>,
    end: &'a str,
}

pub fn prose(text: &str) -> Prose<'_> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for code in QUOTED_OR_CODE.captures_iter(text).filter_map(|found| found.name("code")) {
        pieces.push((&text[start..code.start() - 1], code.as_str()));
        start = code.end() + 1;
    }
    Prose { pieces, end: &text[start..] }
}
