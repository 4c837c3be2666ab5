//! A language's parser, and what its `syntax.toml` and its `rules.toml` say.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;
use tree_sitter::Language;

use super::facts::Facts;
use super::query::{Candidate, Query};
use super::role::Role;

/// One of those files as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(default)]
    facts: toml::Table,
    queries: BTreeMap<Role, Vec<String>>,
}

pub struct Grammar {
    pub(super) language: Language,
    pub(super) facts: Facts,
    /// In the order of [`Role`].
    roles: Vec<RoleQueries>,
}

/// Most runs ask for few roles, so the queries of each are read when it is first asked for.
#[derive(Default)]
struct RoleQueries {
    sources: Vec<String>,
    read: OnceLock<Vec<Query>>,
}

impl Grammar {
    /// Each table adds to those before it, so that C++ can build on C.
    pub fn new(language: impl Into<Language>, tables: &[&str]) -> Self {
        let (mut facts, mut roles) = (toml::Table::new(), Vec::<RoleQueries>::new());
        for table in tables {
            let table: Table = toml::from_str(table).expect("each table of queries is valid");
            facts.extend(table.facts);
            for (role, sources) in table.queries {
                roles.resize_with(roles.len().max(role as usize + 1), RoleQueries::default);
                roles[role as usize].sources.extend(sources);
            }
        }
        Self {
            language: language.into(),
            facts: facts.try_into().expect("each fact is known"),
            roles,
        }
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// Whether any node can have this role.
    pub fn has(&self, role: Role) -> bool {
        !self.queries(role as usize).is_empty()
    }

    /// Whether it is one of the language's keywords or signs.
    pub fn has_token(&self, token: &str) -> bool {
        self.language.id_for_node_kind(token, false) != 0
    }

    pub fn function_around(&self) -> &[String; 2] {
        &self.facts.function_around
    }

    pub(super) fn gives(&self, role: Role, node: impl Candidate) -> bool {
        let kind = node.kind_id();
        self.queries(role as usize).iter().any(|query| query.can_find(kind) && query.finds(node))
    }

    fn queries(&self, role: usize) -> &[Query] {
        let Some(RoleQueries { sources, read }) = self.roles.get(role) else { return &[] };
        let query = |source: &String| Query::new(&self.language, source);
        read.get_or_init(|| {
            let queries: Result<_, _> = sources.iter().map(query).collect();
            queries.expect("the grammar has each name in a query")
        })
    }

    /// It panics at a name that the grammar lacks.
    #[cfg(test)]
    pub fn count_queries(&self) -> usize {
        (0..self.roles.len()).map(|role| self.queries(role).len()).sum()
    }
}
