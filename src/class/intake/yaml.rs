//! Ruby's YAML as a small tree of text. A general loader would turn `00123` into a number, and
//! would hold all of a file that can be far larger than the part needed.

use std::collections::HashMap;
use std::rc::Rc;

use yaml_rust2::ScanError;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

const DEEPEST: usize = 16;

#[derive(Clone, Default)]
pub enum Node {
    #[default]
    Nothing,
    Text(Rc<str>),
    List(Rc<[Node]>),
    /// Keys are without the colon of a Ruby symbol.
    Map(Rc<[(String, Node)]>),
}

impl Node {
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn pairs(&self) -> &[(String, Self)] {
        if let Self::Map(pairs) = self { pairs } else { &[] }
    }

    pub fn get(&self, key: &str) -> &Self {
        self.pairs().iter().find(|(name, _)| name == key).map_or(&Self::Nothing, |(_, node)| node)
    }
}

/// Reads the first document, without the values of the key `unwanted`.
pub fn parse(text: impl Iterator<Item = char>, unwanted: &str) -> Result<Node, ScanError> {
    let mut reader = Reader { parser: Parser::new(text), anchors: HashMap::new(), unwanted };
    Ok(reader.node(0)?.unwrap_or_default())
}

struct Reader<'a, T> {
    parser: Parser<T>,
    anchors: HashMap<usize, Node>,
    unwanted: &'a str,
}

impl<T: Iterator<Item = char>> Reader<'_, T> {
    /// The next node, or `None` at the end of what encloses it.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, ScanError> {
        let (anchor, node) = match self.parser.next_token()?.0 {
            Event::StreamStart | Event::DocumentStart => return self.node(depth),
            Event::Alias(anchor) => (0, self.anchors.get(&anchor).cloned().unwrap_or_default()),
            Event::Scalar(text, style, anchor, tag) => {
                (anchor, scalar(&text, style, tag.is_some_and(|tag| tag.suffix == "binary")))
            }
            Event::SequenceStart(..) | Event::MappingStart(..) if depth >= DEEPEST => {
                (0, self.skip()?)
            }
            Event::SequenceStart(anchor, _) => {
                let items = std::iter::from_fn(|| self.node(depth + 1).transpose());
                (anchor, Node::List(items.collect::<Result<_, _>>()?))
            }
            Event::MappingStart(anchor, _) => (anchor, self.map(depth + 1)?),
            _ => return Ok(None),
        };
        self.anchors.insert(anchor, node.clone());
        Ok(Some(node))
    }

    fn map(&mut self, depth: usize) -> Result<Node, ScanError> {
        let mut pairs = Vec::new();
        while let Some(key) = self.node(depth)? {
            let key = key.text().trim_start_matches(':').to_owned();
            let value = self.node(if key == self.unwanted { DEEPEST } else { depth })?;
            pairs.push((key, value.unwrap_or_default()));
        }
        Ok(Node::Map(pairs.into()))
    }

    fn skip(&mut self) -> Result<Node, ScanError> {
        let mut open = 1;
        while open > 0 {
            match self.parser.next_token()?.0 {
                Event::SequenceStart(..) | Event::MappingStart(..) => open += 1,
                Event::SequenceEnd | Event::MappingEnd | Event::StreamEnd => open -= 1,
                _ => {}
            }
        }
        Ok(Node::Nothing)
    }
}

fn scalar(text: &str, style: TScalarStyle, is_binary: bool) -> Node {
    match text {
        _ if is_binary => Node::Text(String::from_utf8_lossy(&from_base64(text)).into()),
        "~" | "null" if style == TScalarStyle::Plain => Node::Nothing,
        _ => Node::Text(text.into()),
    }
}

fn from_base64(text: &str) -> Vec<u8> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits: Vec<_> = text.chars().filter_map(|digit| DIGITS.find(digit)).collect();
    let bytes = |group: &[usize]| {
        let bits = group.iter().zip([18, 12, 6, 0]).map(|(digit, at)| digit << at).sum::<usize>();
        (bits as u32).to_be_bytes()[1..group.len()].to_vec()
    };
    digits.chunks(4).flat_map(bytes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ruby_forms_are_read_as_text() {
        let text =
            "---\n:sid: &1 00123\n:results: {a: [1]}\n:again: *1\n:name: !binary |-\n  Wm/Dqw==\n";
        let node = parse(text.chars(), "results").unwrap();
        let read = ["sid", "again", "name"].map(|key| node.get(key).text());
        assert_eq!(read, ["00123", "00123", "Zoë"]);
        assert!(node.get("results").pairs().is_empty());
    }
}
