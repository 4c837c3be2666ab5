//! Turns what `{:?}` prints into the call protocol's JSON.
//!
//! `Debug` is the one trait that the standard library's types and the student's own all have, and
//! its derived form is regular. Any other form is compared as text.

/// JSON nests three levels for each of these, and its reader takes 128.
const DEEPEST: usize = 36;

/// A call's `Some(3)` is 3, as the same function gives in a language with no `Option`.
pub fn to_json(text: &str, type_name: &str, opens_options: bool) -> String {
    let has_sets = type_name.contains("Set<") && !type_name.contains("Map<");
    let mut reader = Reader { rest: text, depth: 0, has_sets, opens_options };
    let json = reader.value().filter(|_| reader.rest.is_empty());
    json.unwrap_or_else(|| instance(type_name, &quote(text), ""))
}

/// `items` and `fields` are JSON without their brackets.
pub fn instance(name: &str, items: &str, fields: &str) -> String {
    let class = quote(name.split('<').next().unwrap_or_default());
    format!("{{\"instance\":{{\"class\":{class},\"items\":[{items}],\"fields\":{{{fields}}}}}}}")
}

pub fn quote(text: &str) -> String {
    let mut json = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\0'..='\x1f' => json += &format!("\\u{:04x}", u32::from(c)),
            _ => json.push(c),
        }
    }
    json + "\""
}

/// A type's name with no paths, and no `&` before it.
pub fn short_type_name<T>() -> String {
    let parts = std::any::type_name::<T>().trim_start_matches('&').split_inclusive("::");
    let without_path = |part: &'static str| match part.strip_suffix("::") {
        Some(start) => start.trim_end_matches(is_in_name),
        None => part,
    };
    parts.map(without_path).collect()
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

struct Reader<'a> {
    rest: &'a str,
    depth: usize,
    /// An empty set and an empty map look alike.
    has_sets: bool,
    opens_options: bool,
}

impl<'a> Reader<'a> {
    fn value(&mut self) -> Option<String> {
        if self.take("[") {
            Some(format!("[{}]", self.items("]", Self::value)?.join(",")))
        } else if self.take("(") {
            Some(format!("{{\"tuple\":[{}]}}", self.items(")", Self::value)?.join(",")))
        } else if self.take("{") {
            self.set_or_map()
        } else if self.rest.starts_with(['"', '\'']) {
            self.string()
        } else {
            self.word()
        }
    }

    fn word(&mut self) -> Option<String> {
        let word = self.take_while(|c| is_in_name(c) || "+-.".contains(c));
        let digits = word.strip_prefix('-').unwrap_or(word);
        let is_name = word.starts_with(char::is_alphabetic) && word.chars().all(is_in_name);
        match word {
            "" => None,
            "true" | "false" => Some(word.into()),
            "None" => Some("null".into()),
            _ if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Some(format!("{{\"int\":\"{word}\"}}"))
            }
            _ if matches!(digits, "NaN" | "inf") || (!is_name && word.parse::<f64>().is_ok()) => {
                Some(format!("{{\"float\":\"{word}\"}}"))
            }
            _ if is_name => self.named(word),
            _ => None,
        }
    }

    /// A struct, or a variant of an enum.
    fn named(&mut self, name: &str) -> Option<String> {
        if self.take("(") {
            let items = self.items(")", Self::value)?.join(",");
            let is_opened = self.opens_options && name == "Some" && items != "null";
            return Some(if is_opened { items } else { instance(name, &items, "") });
        }
        let field = |reader: &mut Self| {
            let name = quote(reader.take_while(is_in_name));
            reader.take(":").then(|| Some(format!("{name}:{}", reader.value()?)))?
        };
        let fields = if self.take("{") { self.items("}", field)? } else { Vec::new() };
        Some(instance(name, "", &fields.join(",")))
    }

    fn set_or_map(&mut self) -> Option<String> {
        let mut is_set = self.has_sets;
        let entries = self.items("}", |reader| {
            let key = reader.value()?;
            is_set = !reader.take(":");
            Some(if is_set { key } else { format!("[{key},{}]", reader.value()?) })
        })?;
        Some(format!("{{\"{}\":[{}]}}", if is_set { "set" } else { "dict" }, entries.join(",")))
    }

    fn items(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Option<String>,
    ) -> Option<Vec<String>> {
        self.depth = Some(self.depth + 1).filter(|depth| *depth <= DEEPEST)?;
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            (self.take(",") || self.rest.starts_with(close)).then_some(())?;
        }
        self.depth -= 1;
        Some(items)
    }

    fn string(&mut self) -> Option<String> {
        let (mut text, mut chars) = (String::new(), self.rest.chars());
        let mark = chars.next()?;
        loop {
            text.push(match chars.next()? {
                c if c == mark => break,
                '\\' => match chars.next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    '0' => '\0',
                    'u' => {
                        let code: String =
                            chars.by_ref().skip(1).take_while(|c| *c != '}').collect();
                        char::from_u32(u32::from_str_radix(&code, 16).ok()?)?
                    }
                    other => other,
                },
                c => c,
            });
        }
        self.rest = chars.as_str();
        Some(quote(&text))
    }

    /// Passes over `token` and the blanks around it, if it comes next.
    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let rest = self.rest.strip_prefix(token);
        self.rest = rest.map_or(self.rest, str::trim_start);
        rest.is_some()
    }

    fn take_while(&mut self, fits: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !fits(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}
