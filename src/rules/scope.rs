//! The code that a case's rules are about, and the offences that are found in it.

use std::collections::{HashMap, HashSet};

use super::program::{Function, Program};
use super::reference::Reference;
use super::{helpers, starter};
use crate::model::{Deed, Location, Offence, SourceRules};
use crate::syntax::{Node, Role};

/// Following names stops after this many comparisons. Only thousands of functions with one name,
/// or of imports, come near it.
const MOST_WORK: usize = 20_000_000;
/// A function that a name may mean takes longer to weigh than an import does, and may be stored.
const WORK_OF_A_NAMESAKE: usize = 10;

pub struct Scope<'p, 'a> {
    pub program: &'p Program<'a>,
    /// The whole of each file, or else the function that is named and all that it relies on.
    parts: Vec<Node<'a>>,
    /// The functions that have the name that the rules give.
    named: Option<Vec<Node<'a>>>,
    pub references: Vec<Reference<'a>>,
    /// For each function, the student's functions that it names, and where.
    pub calls: HashMap<Node<'a>, Vec<(Node<'a>, Node<'a>)>>,
    given_lines: HashSet<usize>,
    /// Where following names was given up.
    tangle: Option<Node<'a>>,
    offences: Vec<Offence>,
}

impl<'p, 'a> Scope<'p, 'a> {
    pub fn new(program: &'p Program<'a>, rules: &SourceRules) -> Self {
        let named = rules.function.as_deref().map(|name| functions_named(program, name));
        let starter = rules.starter.as_ref().zip(program.sources.first());
        let mut scope = Self {
            program,
            parts: Vec::new(),
            named,
            references: Vec::new(),
            calls: HashMap::new(),
            given_lines: starter
                .map(|(it, main)| starter::given_lines(it, main))
                .unwrap_or_default(),
            tangle: None,
            offences: Vec::new(),
        };
        scope.gather();
        scope
    }

    fn gather(&mut self) {
        let program = self.program;
        let files = || program.readings.iter().map(|reading| reading.tree.root()).collect();
        let mut unread: Vec<_> = self.named.clone().unwrap_or_else(files);
        let (mut seen, mut work) = (HashSet::new(), 0);
        while let Some(part) = unread.pop().map(Node::with_decorators) {
            if seen.contains(&part) {
                continue;
            }
            self.parts.push(part);
            let nodes: Vec<_> = part.walk(|node| seen.contains(&node)).collect();
            let (mut import, mut hint) = (None, None);
            for node in nodes.into_iter().filter(|node| seen.insert(*node)) {
                let around = |last: Option<Node<'a>>, role| {
                    last.filter(|it| it.contains(node)).or(node.is(role).then_some(node))
                };
                (import, hint) = (around(import, Role::Import), around(hint, Role::Hint));
                let is_code = |it: &Reference| import.is_none() && (hint.is_none() || it.is_call);
                let Some(reference) = Reference::at(program, node).filter(is_code) else {
                    continue;
                };
                work += program.imports_at(node).len()
                    + program.functions(reference.name()).len() * WORK_OF_A_NAMESAKE;
                if work > MOST_WORK {
                    self.tangle.get_or_insert(node);
                    continue;
                }
                let called = helpers::functions(program, &reference);
                // In `digits = count`, the statement stands for the function that the rules name.
                let alias = self.named.as_ref().and(Some(part));
                if let Some(caller) = program.function_around(node).or(alias) {
                    // `f.calls += 1` and `return f` name a function, and are no recursion.
                    let is_run = reference.is_call
                        || reference.node.ancestors().take(2).any(|it| it.is(Role::Call));
                    let reached =
                        called.iter().filter(|function| is_run || function.node != caller);
                    let edges = reached.map(|function| (function.node, node));
                    self.calls.entry(caller).or_default().extend(edges);
                }
                if self.named.is_some() {
                    let implied = helpers::implied(program, &reference);
                    unread.extend(called.iter().chain(&implied).map(|function| function.node));
                    unread.extend(helpers::shared_variables(program, &reference));
                }
                self.references.push(reference);
            }
        }
        // One part may lie inside another.
        self.parts.sort_by_key(|part| (program.reading_of(*part), part.id()));
        self.parts.dedup_by(|later, earlier| earlier.contains(*later));
    }

    pub fn is_whole_program(&self) -> bool {
        self.named.is_none()
    }

    pub fn lacks_function(&self) -> bool {
        self.named.as_ref().is_some_and(Vec::is_empty)
    }

    /// Where a search through the calls starts.
    pub fn first_functions(&self) -> Vec<Node<'a>> {
        let all = || self.code().filter(|node| node.is(Role::Function)).collect();
        self.named.clone().unwrap_or_else(all)
    }

    /// Every node but for those in comments and type hints.
    pub fn code(&self) -> impl Iterator<Item = Node<'a>> {
        let is_no_code = |node: Node| node.is_any(&[Role::Comment, Role::Hint]);
        let nodes = self.parts.iter().flat_map(move |part| part.walk(is_no_code));
        nodes.filter(move |node| !is_no_code(*node))
    }

    pub fn is_given(&self, node: Node) -> bool {
        !self.given_lines.is_empty() && {
            let Location { file, line } = self.program.place(node);
            file == self.program.sources[0].path && self.given_lines.contains(&line)
        }
    }

    /// Whether a node can meet a demand. Code elsewhere in the starter is not the student's doing.
    pub fn earns_credit(&self, node: Node) -> bool {
        !self.is_whole_program() || !self.is_given(node)
    }

    pub fn report(&mut self, node: Node<'a>, deed: Deed) {
        if self.is_given(node) {
            return;
        }
        let is_inside =
            |parts: &[Node]| parts.iter().any(|part| part.with_decorators().contains(node));
        let functions = self.program.scopes_around(node).filter(|it| it.is(Role::Function));
        let function = match &self.named {
            Some(named) if is_inside(named) => named[0].name(),
            Some(_) => functions.last().and_then(Node::name),
            None => None,
        };
        let function = function.map(|name| name.text().to_owned());
        self.offences.push(Offence { place: Some(self.program.place(node)), function, deed });
    }

    pub fn report_unplaced(&mut self, deed: Deed) {
        let place = self.named.as_ref().map(|named| self.program.place(named[0]));
        self.offences.push(Offence { place, ..Offence::unplaced(deed) });
    }

    /// The first place that the parser could not explain, and that might hide an offence.
    pub fn first_unread(&self) -> Option<Location> {
        let is_grave = |error: &Node| {
            let is_keyword = |token: Node| token.is_keyword() && token.text().len() > 1;
            error.text().contains(['\n', '\\']) || error.tokens().any(is_keyword)
        };
        let files: Vec<_> = self.program.readings.iter().map(|it| it.tree.root()).collect();
        let unread = files.iter().copied().find(|file| !file.tree().is_read()).or(self.tangle);
        let parts = if self.lacks_function() { &files } else { &self.parts };
        let nodes =
            parts.iter().flat_map(|part| part.walk(|it| it.is_error() || it.is(Role::Comment)));
        let place = unread.or_else(|| nodes.filter(|node| node.is_error()).find(is_grave))?;
        Some(self.program.place(place))
    }

    /// Those with a line of their own come first, in the order of the files.
    pub fn into_offences(mut self) -> Vec<Offence> {
        let sources = self.program.sources;
        self.offences.sort_by_cached_key(|offence| {
            let at = |it: &Location| (sources.iter().position(|f| f.path == it.file), it.line);
            (offence.deed.is_about_the_whole(), offence.place.as_ref().map(at))
        });
        let mut seen = HashSet::new();
        self.offences.retain(|offence| seen.insert(offence.clone()));
        self.offences
    }
}

/// `name` may have its class before it, as in `Stack.push` or `Stack::push`. A variable of that name
/// counts if it is set to one of the student's functions, since that is then what a caller gets.
fn functions_named<'a>(program: &Program<'a>, name: &str) -> Vec<Node<'a>> {
    let mut parts = name.rsplit(['.', ':']).filter(|part| !part.is_empty());
    let (name, class) = (parts.next().unwrap_or_default(), parts.next());
    let is_meant = |function: &&Function| class.is_none() || function.owner == class;
    let functions = program.functions(name).iter().filter(is_meant).map(|function| function.node);
    let is_meant = |variable: &&Node| {
        program.is_shared(**variable) && !variable.is(Role::Function) && variable.owner() == class
    };
    let names_a_function = |statement: &Node| {
        let mut words =
            statement.all(Role::Identifier).map(Node::text).filter(|word| *word != name);
        statement.all(Role::Lambda).next().is_some()
            || words.any(|word| !program.functions(word).is_empty())
    };
    let aliases = program.variables(name).iter().filter(is_meant).map(|it| it.declaration());
    functions.chain(aliases.filter(names_a_function)).collect()
}
