//! `forbidden_imports` and `allowed_imports`.
//!
//! A name that is written in full, or that comes through a wildcard, is an import too.

use std::collections::HashSet;

use super::program::Program;
use super::reference::{Reference, imported_name};
use super::scope::Scope;
use crate::base::paths;
use crate::model::{Deed, File, SourceRules};
use crate::syntax::{Binding, Import, Node, Role};

struct Modules<'p, 'a> {
    program: &'p Program<'a>,
    forbidden: Vec<Vec<String>>,
    allowed: Option<Vec<Vec<String>>>,
    built: &'p [File],
}

pub fn check(scope: &mut Scope, rules: &SourceRules, built: &[File]) {
    if rules.forbidden_imports.is_empty() && rules.allowed_imports.is_none() {
        return;
    }
    let program = scope.program;
    let paths =
        |names: &Vec<String>| names.iter().map(|it| program.language.module_path(it)).collect();
    let (forbidden, allowed) =
        (paths(&rules.forbidden_imports), rules.allowed_imports.as_ref().map(paths));
    let modules = Modules { program, forbidden, allowed, built };
    let mut offences = Vec::new();
    // An import outside the function that the rules name is an offence only where it is used.
    let in_scope: HashSet<_> = scope.code().filter(|it| it.is(Role::Import)).collect();
    let counts =
        |import: &Import| in_scope.contains(&import.node) || !program.facts.imports_give_names;
    for import in program.imports().filter(|it| counts(it) && modules.refuses_import(it)) {
        let deed = if program.facts.imports_give_names { Deed::Import } else { Deed::Include };
        offences.push((import.node, deed(import.shown(&program.facts.separator))));
    }
    for reference in scope.references.iter().filter(|_| program.facts.imports_give_names) {
        let import = reference.import(program);
        let is_settled =
            |it: &Import| modules.refuses_import(it) && (counts(it) || scope.is_given(it.node));
        if !import.is_some_and(is_settled) && !is_start_of_longer(reference) {
            offences.extend(modules.refused_name(reference).map(|deed| (reference.word, deed)));
        }
    }
    offences.retain(|(node, _)| !scope.is_given(*node));
    if offences.is_empty() && !program.facts.imports_give_names {
        offences = modules.brought_by_others(scope, rules);
    }
    for (node, deed) in offences {
        scope.report(node, deed);
    }
}

/// Whether its first name is none of the student's own.
fn is_librarys<'a>(program: &Program<'a>, reference: &Reference<'a>) -> bool {
    reference.root().is_some_and(|root| {
        !program.classes.contains(root)
            && program.functions(root).is_empty()
            && reference.variables(program).is_empty()
    })
}

fn is_start_of_longer(reference: &Reference) -> bool {
    let longer = reference.node.parent().and_then(Node::name);
    !reference.is_call && reference.node.is(Role::Qualifier) && longer.is_some()
}

impl<'a> Modules<'_, 'a> {
    fn is_forbidden(&self, name: &[String]) -> bool {
        // A class is often named without its package.
        let is_class = |rule: &[String]| match rule {
            [class] => {
                class.starts_with(char::is_uppercase)
                    && name.contains(class)
                    && !self.program.facts.packages.is_empty()
            }
            _ => false,
        };
        self.forbidden.iter().any(|rule| name.starts_with(rule) || is_class(rule))
    }

    fn is_unlisted(&self, name: &[String]) -> bool {
        let is_open = |module: &String| {
            let module = self.program.language.module_path(module);
            let next = name.strip_prefix(&module[..]).and_then(<[_]>::first);
            next.is_some_and(|class| class.starts_with(char::is_uppercase))
        };
        self.allowed.as_ref().is_some_and(|all| !all.iter().any(|rule| name.starts_with(rule)))
            && !self.program.facts.open_modules.iter().any(is_open)
    }

    fn refuses_import(&self, import: &Import) -> bool {
        let name = imported_name(self.program, import);
        // Where the compiler shows which names came through a wildcard, each is judged by itself.
        let is_judged_by_use = import.binding == Binding::Wildcard
            && self.program.language.took_name(self.built, &name, "").is_some();
        self.is_forbidden(&name)
            || (self.is_unlisted(&name) && !self.is_own(import, &name) && !is_judged_by_use)
    }

    fn is_own(&self, import: &Import, name: &[String]) -> bool {
        let Program { sources, namespaces, classes, facts, .. } = self.program;
        let wanted = paths::split(paths::name(&import.module)).0;
        let is_file = sources.iter().any(|file| paths::split(paths::name(&file.path)).0 == wanted);
        let first = name.first().map_or("", String::as_str);
        let is_inside = namespaces.contains(first)
            || classes.contains(first)
            || ["crate", "self", "super"].contains(&first);
        (import.is_local && is_file)
            || (is_inside
                && !facts.packages.is_empty()
                && !facts.open_modules.iter().any(|it| it.starts_with(first)))
    }

    /// One standard header brings in others, so `std::vector` can be had with no `<vector>`.
    fn brought_by_others(
        &self,
        scope: &Scope<'_, 'a>,
        rules: &SourceRules,
    ) -> Vec<(Node<'a>, Deed)> {
        let program = self.program;
        let mut found = Vec::new();
        for reference in scope.references.iter().filter(|it| is_librarys(program, it)) {
            let mut meanings = reference.meanings(program).into_iter();
            found.extend(meanings.find_map(|name| {
                let name =
                    name.get(..2).filter(|name| program.facts.open_modules.contains(&name[0]))?;
                let is_named = self.forbidden.iter().any(|rule| rule == name || *rule == name[1..]);
                is_named
                    .then(|| (reference.word, Deed::Call { name: name.join("::"), is_call: false }))
            }));
        }
        let is_umbrella = |it: &&Import| program.language.is_umbrella(&imported_name(program, it));
        let header = rules.forbidden_imports.iter().find(|rule| !rule.contains("::"));
        for (import, header) in program.imports().filter(is_umbrella).zip(header) {
            found.push((import.node, Deed::Include(format!("{header} through {}", import.module))));
        }
        found
    }

    /// What a reference takes from a module that it may not use.
    fn refused_name(&self, reference: &Reference<'a>) -> Option<Deed> {
        let program = self.program;
        let Program { facts, language, .. } = program;
        let full = reference.full_name(program);
        if reference.is_call
            && facts.importers.iter().any(|it| full.ends_with(&language.module_path(it)))
        {
            let module = reference.node.arguments().next()?.plain_text();
            let name = language.module_path(module.unwrap_or_default());
            let is_refused = self.is_forbidden(&name) || self.is_unlisted(&name);
            return is_refused.then(|| Deed::Import(module.unwrap_or("a module").to_owned()));
        }
        let root = reference.root()?;
        let shown =
            |name: &[String]| Deed::Call { name: name.join(&facts.separator), is_call: false };
        if let Some(import) = reference.import(program) {
            return (self.is_forbidden(&full) || self.refuses_import(import)).then(|| shown(&full));
        }
        if !is_librarys(program, reference) {
            return None;
        }
        if facts.packages.iter().any(|package| package == root) && full.len() > 1 {
            let is_unlisted = self.is_unlisted(&full) && !program.namespaces.contains(root);
            return (self.is_forbidden(&full) || is_unlisted).then(|| shown(&full));
        }
        reference.open_modules(program).into_iter().find_map(|module| {
            let name = [&module[..], &full].concat();
            let is_refused = match language.took_name(self.built, &module, root) {
                Some(is_taken) => is_taken && (self.is_forbidden(&name) || self.is_unlisted(&name)),
                None => self.is_forbidden(&name) && !self.is_forbidden(&module),
            };
            is_refused.then(|| shown(&name[..=module.len()]))
        })
    }
}
