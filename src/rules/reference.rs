//! A place where code names something, and the full names that it may stand for.

use unicode_normalization::UnicodeNormalization;

use super::program::Program;
use crate::syntax::{Binding, Import, Node, Role};

#[derive(Clone)]
pub struct Reference<'a> {
    /// Its last name.
    pub word: Node<'a>,
    /// The whole of it, which for a call has the arguments too.
    pub node: Node<'a>,
    /// The value that it starts from, if that is no plain name.
    pub base: Option<Node<'a>>,
    /// There is at least one.
    pub names: Vec<&'a str>,
    pub is_call: bool,
}

impl<'a> Reference<'a> {
    /// `None` unless the node is a name that is being used, and not defined.
    pub fn at(program: &Program<'a>, word: Node<'a>) -> Option<Self> {
        if word.is(Role::Call) {
            return Self::by_getter(program, word);
        }
        if !(word.is(Role::Identifier) || (word.is(Role::Name) && word.is(Role::Text))) {
            return None;
        }
        let defining = [
            Role::Function,
            Role::Prototype,
            Role::Class,
            Role::Namespace,
            Role::Variable,
            Role::Label,
        ];
        let mut node = word;
        while node.is(Role::Name) && !node.is(Role::Call) && !node.is_any(&defining) {
            node = node.parent()?;
        }
        let path = node.path();
        let is_call = node.is(Role::Call);
        (!node.is_any(&defining) && !path.names.is_empty()).then_some(Self {
            word,
            node,
            base: path.base,
            names: path.names,
            is_call,
        })
    }

    /// `getattr(os, "system")` names `os.system`.
    fn by_getter(program: &Program<'a>, call: Node<'a>) -> Option<Self> {
        let getter = call.name()?.text();
        let mut arguments =
            call.arguments().filter(|_| program.facts.getters.iter().any(|it| it == getter));
        let (mut path, word) = (arguments.next()?.path(), arguments.next()?);
        path.names.push(word.plain_text()?);
        let is_call = call.is(Role::Name) && call.parent()?.is(Role::Call);
        Some(Self { word, node: call, base: path.base, names: path.names, is_call })
    }

    pub fn name(&self) -> &'a str {
        self.names[self.names.len() - 1]
    }

    pub fn is_bare(&self) -> bool {
        self.base.is_none() && self.names.len() == 1
    }

    /// Its first name, if nothing stands before that.
    pub fn root(&self) -> Option<&'a str> {
        self.base.is_none().then_some(self.names[0])
    }

    /// The name right before its last one.
    pub fn receiver(&self) -> Option<&'a str> {
        self.names.iter().rev().nth(1).copied()
    }

    /// The variables that its first name means.
    pub fn variables<'p>(&self, program: &'p Program<'a>) -> &'p [Node<'a>] {
        let is_method = self.is_call && self.is_bare() && program.facts.only_methods;
        // In `def f(print=print)`, the second name is read outside the function.
        let is_default = self.node.parent().is_some_and(|parent| parent.is(Role::Parameter));
        match self.root() {
            Some(root) if !is_method && !is_default => program.variable_at(self.word, root),
            _ => &[],
        }
    }

    /// The import that gave its first name a meaning.
    pub fn import<'p>(&self, program: &'p Program<'a>) -> Option<&'p Import<'a>> {
        let root = self.root()?;
        program.imports_at(self.word).iter().rfind(|import| match import.binding {
            Binding::Name(name) => name == root,
            Binding::Unchanged => import.module.split('.').next() == Some(root),
            Binding::Wildcard => false,
        })
    }

    /// Its names, seen past the import that it comes from.
    pub fn full_name(&self, program: &Program<'a>) -> Vec<String> {
        let in_place = self
            .base
            .and_then(|base| program.imports_at(base).iter().find(|import| import.node == base));
        let (mut full, rest) = match (in_place, self.import(program)) {
            (Some(import), _) => (imported_name(program, import), &self.names[..]),
            (_, Some(import)) if import.binding != Binding::Unchanged => {
                (imported_name(program, import), &self.names[1..])
            }
            _ => (Vec::new(), &self.names[..]),
        };
        // Python takes `ｐrint` for `print`.
        full.extend(rest.iter().map(|name| name.nfkc().collect()));
        full
    }

    /// The modules that its first name may come from with no import of its own.
    pub fn open_modules(&self, program: &Program<'a>) -> Vec<Vec<String>> {
        if self.root().is_none() || self.import(program).is_some() {
            return Vec::new();
        }
        let imports = program.imports_at(self.word).iter();
        let wildcards = imports.filter(|it| it.binding == Binding::Wildcard).map(|it| &it.module);
        let modules = wildcards.chain(&program.facts.open_modules);
        modules.map(|module| program.language.module_path(module)).collect()
    }

    /// Each full name that it may stand for.
    pub fn meanings(&self, program: &Program<'a>) -> Vec<Vec<String>> {
        let full = self.full_name(program);
        let opened =
            self.open_modules(program).into_iter().map(|module| [module, full.clone()].concat());
        [full.clone()].into_iter().chain(opened).collect()
    }
}

pub fn imported_name(program: &Program, import: &Import) -> Vec<String> {
    let mut path = program.language.module_path(&import.module);
    path.extend(import.member.map(str::to_owned));
    path
}
