//! The queries of a `syntax.toml`, which read like CSS selectors.
//!
//! tree-sitter's own queries take tens of milliseconds to compile, which every `check` would pay.
//! These only look up the grammar's names.
//!
//! | query | finds |
//! |---|---|
//! | `call` | A node of that kind. `a\|b` is either kind, `_` any named node, and `*` any node |
//! | `'while'` | That keyword or sign |
//! | `call > function:_` | The child in the field `function` of a `call` |
//! | `call > !function:_` | A child that is not in that field |
//! | `pair > first:_` | The first child. `last:` is the last one |
//! | `identifier=eval` | A node with that text |
//! | `pair[value:lambda]` | A node with such a child. `[!value:_]` asks that it has none |

use tree_sitter::Language;

/// One way for a query to look at a node.
pub(super) trait Candidate: Copy {
    fn kind_id(self) -> u16;
    fn field_id(self) -> u16;
    fn is_named(self) -> bool;
    fn is_first(self) -> bool;
    fn is_last(self) -> bool;
    fn has_text(self, text: &str) -> bool;
    fn above(self) -> Option<Self>;
    fn below(self) -> impl Iterator<Item = Self>;
}

/// The steps from an ancestor down to the node that is found.
pub(super) struct Query(Vec<Step>);

struct Step {
    place: Place,
    kinds: Kinds,
    texts: Vec<String>,
    /// Each child that is asked about, and whether it must be there.
    children: Vec<(Step, bool)>,
}

/// Where a node stands among its parent's children.
#[derive(Clone, Copy)]
enum Place {
    Any,
    First,
    Last,
    In(u16),
    NotIn(u16),
}

enum Kinds {
    Any,
    Named,
    OneOf(Vec<u16>),
}

impl Query {
    /// The error is a name that the grammar does not have.
    pub fn new(language: &Language, source: &str) -> Result<Self, String> {
        let steps = source.split(" > ").map(|step| Step::new(language, step.trim()));
        steps.collect::<Result<_, _>>().map(Self)
    }

    /// A quick first test, by the kind of a node alone.
    pub fn can_find(&self, kind: u16) -> bool {
        match &self.0[self.0.len() - 1].kinds {
            Kinds::OneOf(kinds) => kinds.contains(&kind),
            Kinds::Any | Kinds::Named => true,
        }
    }

    pub fn finds(&self, node: impl Candidate) -> bool {
        let mut next = Some(node);
        self.0.iter().rev().all(|step| {
            let is_found = next.is_some_and(|node| step.fits(node));
            next = next.and_then(Candidate::above);
            is_found
        })
    }
}

impl Step {
    fn new(language: &Language, source: &str) -> Result<Self, String> {
        let (own, mut rest) = source.split_at(find_outside(source, '[').unwrap_or(source.len()));
        let mut children = Vec::new();
        while let Some(inside) = rest.strip_prefix('[') {
            let (child, later) = inside.split_at(find_outside(inside, ']').ok_or(source)?);
            let step = Self::new(language, child.trim_start_matches('!'))?;
            children.push((step, !child.starts_with('!')));
            rest = &later[1..];
        }
        let field = |name: &str| match language.field_id_for_name(name) {
            Some(id) => Ok(id.get()),
            None => Err(name.to_owned()),
        };
        let (place, own) = match split_outside_quotes(own, ':')[..] {
            ["first", rest] => (Place::First, rest),
            ["last", rest] => (Place::Last, rest),
            [name, rest] if name.starts_with('!') => (Place::NotIn(field(&name[1..])?), rest),
            [name, rest] => (Place::In(field(name)?), rest),
            _ => (Place::Any, own),
        };
        let (kinds, texts) = match split_outside_quotes(own, '=')[..] {
            [kinds, texts] => (kinds, texts.split('|').map(str::to_owned).collect()),
            _ => (own, Vec::new()),
        };
        let id = |kind: &str| {
            let token = kind.strip_prefix('\'').and_then(|kind| kind.strip_suffix('\''));
            match language.id_for_node_kind(token.unwrap_or(kind), token.is_none()) {
                0 => Err(kind.to_owned()),
                id => Ok(id),
            }
        };
        let kinds = match kinds {
            "*" => Kinds::Any,
            "_" => Kinds::Named,
            _ => {
                let ids = split_outside_quotes(kinds, '|').into_iter().map(id);
                Kinds::OneOf(ids.collect::<Result<_, _>>()?)
            }
        };
        Ok(Self { place, kinds, texts, children })
    }

    fn fits(&self, node: impl Candidate) -> bool {
        let is_kind = match &self.kinds {
            Kinds::Any => true,
            Kinds::Named => node.is_named(),
            Kinds::OneOf(kinds) => kinds.contains(&node.kind_id()),
        };
        // Only the first child in a place is asked, so that a long list is not searched each time.
        let has = |step: &Self| match step.place {
            Place::Any => node.below().any(|child| step.fits(child)),
            place => node.below().find(|child| place.holds(*child)).is_some_and(|it| step.fits(it)),
        };
        is_kind
            && self.place.holds(node)
            && (self.texts.is_empty() || self.texts.iter().any(|text| node.has_text(text)))
            && self.children.iter().all(|(step, is_wanted)| has(step) == *is_wanted)
    }
}

impl Place {
    fn holds(self, node: impl Candidate) -> bool {
        match self {
            Self::Any => true,
            Self::First => node.is_first(),
            Self::Last => node.is_last(),
            Self::In(field) => node.field_id() == field,
            Self::NotIn(field) => node.field_id() != field,
        }
    }
}

/// The first `sign` that is outside quotes and brackets.
fn find_outside(source: &str, sign: char) -> Option<usize> {
    let (mut is_quoted, mut depth) = (false, 0);
    source.find(|c| {
        is_quoted ^= c == '\'';
        let is_found = c == sign && !is_quoted && depth == 0;
        depth += i32::from(c == '[' && !is_quoted) - i32::from(c == ']' && !is_quoted);
        is_found
    })
}

fn split_outside_quotes(mut source: &str, separator: char) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some(at) = find_outside(source, separator) {
        parts.push(&source[..at]);
        source = &source[at + 1..];
    }
    parts.push(source);
    parts
}
