//! An index of all that a student's files define.

use std::collections::{HashMap, HashSet};

use bstr::ByteSlice;

use crate::base::paths;
use crate::language::{self, Language, Reading};
use crate::model::{File, Location};
use crate::syntax::{Facts, Import, Node, Role};

/// No real program nests its functions deeper, and names are not sought further out.
const DEEPEST_SCOPE: usize = 64;
/// A longer file of the course's is a library, and defines no type for students to implement.
const LONGEST_GIVEN: usize = 128 << 10;

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub name: &'a str,
    /// Its class.
    pub owner: Option<&'a str>,
    pub node: Node<'a>,
}

pub struct Program<'a> {
    pub language: &'static dyn Language,
    pub facts: &'static Facts,
    pub readings: &'a [Reading],
    pub sources: &'a [File],
    /// The names of its types and its namespaces.
    pub classes: HashSet<&'a str>,
    pub namespaces: HashSet<&'a str>,
    /// The course's types that its classes extend or implement.
    given_parents: HashSet<&'a str>,
    functions: HashMap<&'a str, Vec<Function<'a>>>,
    methods: HashMap<&'a str, Vec<Function<'a>>>,
    /// Every variable, parameter and field, by its name.
    variables: HashMap<&'a str, Vec<Node<'a>>>,
    /// The same, by the function or class that holds each. `None` is the top level.
    scoped: HashMap<(Option<Node<'a>>, &'a str), Vec<Node<'a>>>,
    /// For each reading, its imports, and the function or class around each of its nodes.
    imports: Vec<Vec<Import<'a>>>,
    scopes: Vec<Vec<Option<Node<'a>>>>,
}

impl<'a> Program<'a> {
    pub fn new(
        language: &'static dyn Language,
        readings: &'a [Reading],
        sources: &'a [File],
        built: &[File],
    ) -> Self {
        let mut program = Self {
            language,
            facts: language.grammar().facts(),
            readings,
            sources,
            classes: HashSet::new(),
            namespaces: HashSet::new(),
            given_parents: given_parents(readings, sources, built),
            functions: HashMap::new(),
            methods: HashMap::new(),
            variables: HashMap::new(),
            scoped: HashMap::new(),
            imports: readings.iter().map(|reading| language.imports(&reading.tree)).collect(),
            scopes: readings.iter().map(scopes).collect(),
        };
        for node in readings.iter().flat_map(|reading| reading.tree.root().descendants()) {
            program.add(node);
        }
        program
    }

    fn add(&mut self, node: Node<'a>) {
        if node.is(Role::Namespace) {
            let named = node.name().or_else(|| node.parts().last());
            self.namespaces.extend(named.and_then(|it| it.tokens().next()).map(Node::text));
        }
        let defines = [Role::Function, Role::Class, Role::Variable, Role::Field];
        let Some(name) = node.is_any(&defines).then(|| node.name()).flatten() else { return };
        let name = name.text();
        if node.is(Role::Function) {
            let function = Function { name, owner: node.owner(), node };
            let namesakes = self.functions.entry(name).or_default();
            // Where there are no overloads, a second definition replaces the first.
            if !self.facts.overloads {
                namesakes.pop_if(|earlier| earlier.node.parent() == node.parent());
            }
            namesakes.push(function);
            if let Some(owner) = function.owner {
                self.methods.entry(owner).or_default().push(function);
            }
        } else if node.is(Role::Class) {
            self.classes.insert(name);
        } else if node.is_variable() || node.is(Role::Field) {
            self.variables.entry(name).or_default().push(node);
            if !node.is(Role::Field) {
                self.scoped.entry((self.scope_of(node), name)).or_default().push(node);
            }
        }
    }

    pub fn reading_of(&self, node: Node) -> usize {
        let is_own = |reading: &Reading| std::ptr::eq(&*reading.tree, node.tree());
        self.readings.iter().position(is_own).expect("the node is the program's")
    }

    pub fn place(&self, node: Node) -> Location {
        let (file, line) = self.readings[self.reading_of(node)].origin(node.line());
        Location { file: self.sources[file].path.clone(), line }
    }

    /// The imports of the file that the node is in.
    pub fn imports_at(&self, node: Node) -> &[Import<'a>] {
        &self.imports[self.reading_of(node)]
    }

    pub fn imports(&self) -> impl Iterator<Item = &Import<'a>> {
        self.imports.iter().flatten()
    }

    /// The nearest function, lambda or class around a node.
    pub fn scope_of(&self, node: Node) -> Option<Node<'a>> {
        self.scopes[self.reading_of(node)][node.id()]
    }

    pub fn scopes_around(&self, node: Node) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.scope_of(node), |scope| self.scope_of(*scope))
            .take(DEEPEST_SCOPE)
    }

    /// The nearest function with a name around a node.
    pub fn function_around(&self, node: Node) -> Option<Node<'a>> {
        self.scopes_around(node).find(|scope| scope.is(Role::Function))
    }

    /// Whether a value of this type may be an object of one of the student's classes.
    pub fn is_own_type(&self, name: &str) -> bool {
        self.classes.contains(name) || self.given_parents.contains(name)
    }

    pub fn functions(&self, name: &str) -> &[Function<'a>] {
        self.functions.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn methods(&self, class: &str) -> &[Function<'a>] {
        self.methods.get(class).map_or(&[], Vec::as_slice)
    }

    pub fn variables(&self, name: &str) -> &[Node<'a>] {
        self.variables.get(name).map_or(&[], Vec::as_slice)
    }

    /// Where the variable that a bare name means at this node is introduced or set.
    pub fn variable_at(&self, node: Node, name: &'a str) -> &[Node<'a>] {
        let is_visible = |scope: &Node| self.facts.bare_members || !scope.is(Role::Class);
        let mut scopes = self.scopes_around(node).filter(is_visible).map(Some).chain([None]);
        scopes.find_map(|scope| self.scoped.get(&(scope, name))).map_or(&[], Vec::as_slice)
    }

    /// Whether a variable belongs to no function.
    pub fn is_shared(&self, variable: Node) -> bool {
        !variable.is(Role::Field) && self.scope_of(variable).is_none_or(|it| it.is(Role::Class))
    }

    /// Whether it is the name of one of the student's files, without its extension.
    pub fn has_module(&self, name: &str) -> bool {
        self.sources.iter().any(|file| paths::split(paths::name(&file.path)).0 == name)
    }
}

fn given_parents<'a>(
    readings: &'a [Reading],
    sources: &[File],
    built: &[File],
) -> HashSet<&'a str> {
    let nodes = readings.iter().flat_map(|reading| reading.tree.root().descendants());
    let classes = nodes.filter(|node| node.is_any(&[Role::Class, Role::Extension]));
    let headings = classes.flat_map(|class| class.walk(|node| node.is(Role::Body)));
    let named: HashSet<_> = headings.filter(|it| it.is(Role::Identifier)).map(Node::text).collect();
    let is_given = |file: &&File| {
        file.bytes.len() < LONGEST_GIVEN
            && !sources.contains(file)
            && named.iter().any(|name| file.bytes.contains_str(name))
    };
    let mut parents = HashSet::new();
    for tree in built.iter().filter(is_given).filter_map(language::parse) {
        parents.extend(
            tree.all(Role::Class).filter_map(|class| named.get(class.name()?.text()).copied()),
        );
    }
    parents
}

fn scopes(reading: &Reading) -> Vec<Option<Node<'_>>> {
    let mut scopes = Vec::new();
    for node in reading.tree.root().descendants() {
        let scope = node.parent().and_then(|parent| {
            let opens = parent.is_any(&[Role::Function, Role::Lambda, Role::Class]);
            if opens { Some(parent) } else { scopes[parent.id()] }
        });
        scopes.push(scope);
    }
    scopes
}
