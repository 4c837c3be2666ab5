//! Turns text into a [`Tree`], within bounds, and remembers the latest trees.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use tree_sitter::{ParseOptions, ParseState, Parser};

use super::embedded;
use super::grammar::Grammar;
use super::node::{Entry, Node, Tree};
use super::role::Role;

/// A longer text is not read. Its tree would take about a hundred times its size in memory.
const LONGEST_TEXT: usize = 2 << 20;
/// Recovering from errors can take time that grows as the square of a text that is no program.
const PATIENCE: Duration = Duration::from_secs(10);
/// Code inside a macro inside a macro is parsed down to this depth.
const DEEPEST_EMBEDDING: usize = 4;
/// The trees that are remembered have at most this many nodes in all.
const REMEMBERED_NODES: usize = 500_000;

#[derive(Default)]
struct Remembered {
    /// The key is the address of the grammar, and the text.
    trees: HashMap<(usize, String), Arc<Tree>>,
    nodes: usize,
}

static REMEMBERED: LazyLock<Mutex<Remembered>> = LazyLock::new(Mutex::default);

impl Tree {
    /// Any text gives a tree. See [`Tree::is_read`] and [`Tree::first_error`].
    pub fn parse(grammar: &'static Grammar, text: &str) -> Arc<Self> {
        let key = (std::ptr::from_ref(grammar).addr(), text.to_owned());
        let remembered = || REMEMBERED.lock().expect("no thread panics with the lock");
        if let Some(tree) = remembered().trees.get(&key) {
            return Arc::clone(tree);
        }
        let tree = Arc::new(Self::new(grammar, text));
        let mut remembered = remembered();
        if remembered.nodes > REMEMBERED_NODES {
            *remembered = Remembered::default();
        }
        remembered.nodes += tree.entries.len().max(text.len() / 32);
        remembered.trees.insert(key, Arc::clone(&tree));
        tree
    }

    fn new(grammar: &'static Grammar, text: &str) -> Self {
        let parsed = run_parser(grammar, text);
        if parsed.is_none() {
            tracing::info!("gave up parsing a source of {} bytes", text.len());
        }
        let empty = || vec![Entry { line: 1, after: 1, ..Entry::default() }];
        let entries = parsed.as_ref().map_or_else(empty, flatten);
        let mut tree = Self { grammar, text: text.to_owned(), entries, is_read: parsed.is_some() };
        tree.mark_comments();
        for _ in 0..DEEPEST_EMBEDDING {
            let pieces: Vec<_> =
                embedded::unparsed(&tree).filter_map(|node| piece(grammar, node)).collect();
            if pieces.is_empty() {
                break;
            }
            tree.entries = embedded::graft(&tree.entries, pieces);
            tree.mark_comments();
        }
        tree
    }

    fn mark_comments(&mut self) {
        let holders = self.root().walk(|node| node.is_leaf() || node.is(Role::Comment));
        let comments: Vec<_> = holders
            .filter(|node| !node.is_leaf() && node.is(Role::Comment))
            .map(Node::id)
            .collect();
        for comment in comments {
            let after = self.entries[comment].after as usize;
            for entry in &mut self.entries[comment + 1..after] {
                entry.is_inside_comment = true;
            }
        }
    }
}

/// `None` if the node's text is no code after all.
fn piece(grammar: &Grammar, node: Node) -> Option<embedded::Piece> {
    let code = embedded::code(node);
    let parse =
        |end| run_parser(grammar, &format!("{code}{end}")).filter(|it| !it.root_node().has_error());
    Some(embedded::placed(node, flatten(&parse(";").or_else(|| parse(""))?)))
}

fn run_parser(grammar: &Grammar, text: &str) -> Option<tree_sitter::Tree> {
    if text.len() > LONGEST_TEXT {
        return None;
    }
    let mut parser = Parser::new();
    parser.set_language(&grammar.language).expect("the grammar suits this tree-sitter");
    let start = Instant::now();
    let mut go_on = |_: &ParseState| match start.elapsed() < PATIENCE {
        true => ControlFlow::Continue(()),
        false => ControlFlow::Break(()),
    };
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    let options = ParseOptions::new().progress_callback(&mut go_on);
    parser.parse_with_options(&mut read, None, Some(options))
}

fn flatten(tree: &tree_sitter::Tree) -> Vec<Entry> {
    let (mut entries, mut cursor, mut parent) = (Vec::<Entry>::new(), tree.walk(), 0);
    loop {
        let (node, index) = (cursor.node(), entries.len() as u32);
        entries.push(Entry {
            kind: node.kind_id(),
            field: cursor.field_id().map_or(0, |id| id.get()),
            is_named: node.is_named(),
            is_error: node.is_error() || node.is_missing(),
            bytes: node.start_byte() as u32..node.end_byte() as u32,
            line: node.start_position().row as u32 + 1,
            parent,
            after: index + 1,
            ..Entry::default()
        });
        if cursor.goto_first_child() {
            parent = index;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return entries;
            }
            entries[parent as usize].after = entries.len() as u32;
            parent = entries[parent as usize].parent;
        }
    }
}
