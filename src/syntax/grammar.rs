//! A language's parser, and what its `syntax.toml` says.

use std::collections::BTreeMap;

use serde::Deserialize;
use tree_sitter::Language;

use super::query::{Candidate, Query};
use super::role::{Role, Roles};

/// A `syntax.toml` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(default)]
    facts: Facts,
    queries: BTreeMap<Role, Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Facts {
    /// The text before and after some statements that makes a function of them.
    pub function_around: [String; 2],
    /// What stands in the place of a statement that is removed.
    pub empty_statement: String,
    /// Statements, without their spaces, that change nothing at the end of a program.
    pub needless_endings: Vec<String>,
    /// The likely slips for a token, where they differ from those of other languages.
    pub slips: BTreeMap<String, Vec<String>>,
}

pub struct Grammar {
    pub(super) language: Language,
    pub(super) facts: Facts,
    queries: Vec<(Role, Query)>,
    /// For each kind of node, the indexes of the queries that can find it.
    by_kind: Vec<Vec<usize>>,
}

impl Grammar {
    /// Each table adds to those before it, so that C++ can build on C.
    pub fn new(language: impl Into<Language>, tables: &[&str]) -> Self {
        let language = language.into();
        let (mut facts, mut queries) = (None, Vec::new());
        for table in tables {
            let table: Table = toml::from_str(table).expect("each syntax.toml is valid");
            facts.get_or_insert(table.facts);
            for (role, sources) in table.queries {
                for source in sources {
                    let query = Query::new(&language, &source);
                    queries.push((role, query.expect("the grammar has each name in a query")));
                }
            }
        }
        let mut by_kind = vec![Vec::new(); language.node_kind_count()];
        for (index, (_, query)) in queries.iter().enumerate() {
            match query.kinds() {
                Some(kinds) => {
                    for kind in kinds {
                        by_kind[usize::from(*kind)].push(index);
                    }
                }
                None => {
                    for indexes in &mut by_kind {
                        indexes.push(index);
                    }
                }
            }
        }
        Self { language, facts: facts.unwrap_or_default(), queries, by_kind }
    }

    pub fn function_around(&self) -> &[String; 2] {
        &self.facts.function_around
    }

    pub(super) fn roles_of(&self, node: impl Candidate) -> Roles {
        let mut roles = Roles::default();
        for index in self.by_kind.get(usize::from(node.kind_id())).into_iter().flatten() {
            let (role, query) = &self.queries[*index];
            if !roles.has(*role) && query.finds(node) {
                roles.add(*role);
            }
        }
        roles
    }
}
