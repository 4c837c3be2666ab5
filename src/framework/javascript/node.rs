//! Node's own test runner, node:test. A test's subtests count with it.

use bstr::ByteSlice;

use super::{MANIFEST, is_package, is_script, npm_install, outline, program, wanted_packages};
use crate::base::fault::{Fault, Result};
use crate::framework::apart::{self, Apart, Built, Listing};
use crate::framework::parts::Part;
use crate::framework::{Context, Example, Framework, Profile, Reports, Requirement, Survey};
use crate::language;
use crate::model::{File, FoundTest, Program, TestProgram, TestSet};
use crate::run::Runner;

const MODULES: [(&str, &str); 2] = [
    (".fairmark/node-test.cjs", include_str!("node-test.cjs")),
    (".fairmark/node-reporter.cjs", "module.exports = require('./node-test.cjs').reporter;\n"),
];
/// The first version whose test runner takes a reporter.
const OLDEST: u32 = 18;
const HOW_TO_INSTALL: &str = "install Node 18.15 or later";

pub struct NodeTest;

impl Framework for NodeTest {
    fn profile(&self) -> Profile {
        Profile {
            name: "node",
            aliases: &["node:test"],
            languages: &["JavaScript"],
            collects: "node:test collects the calls of `test` and `it` that a file imports from it",
            finds: &[MANIFEST],
            runs_tests_apart: true,
            ..Profile::USUAL
        }
    }

    fn recognises(&self, files: &[File]) -> bool {
        files.iter().any(|file| is_script(file) && file.bytes.contains_str("node:test"))
    }

    fn survey(&self, context: &Context) -> Result<Survey> {
        apart::survey(self, context)
    }

    fn prepare(&self, context: &Context) -> Result<TestProgram> {
        apart::prepare(self, context)
    }

    fn run(&self, context: &Context, program: &TestProgram, waiting: &[usize]) -> Result<Reports> {
        apart::run(self, context, program, waiting)
    }

    fn requirements(&self, runner: &Runner, _sets: &[&TestSet]) -> Vec<Requirement> {
        let (name, install) = ("node:test".to_owned(), HOW_TO_INSTALL.to_owned());
        vec![Requirement { name, found: is_installed(runner), install }]
    }

    fn installer(&self, set: &TestSet) -> Option<String> {
        npm_install(&wanted_packages(set))
    }

    fn example(&self, _set: &TestSet) -> Option<Example> {
        let test = "require('node:test')('one', () => require('./one.js').one());\n";
        Some(Example {
            solution: File::new("one.js", "exports.one = () => 1;\n"),
            tests: vec![File::new("one.test.js", test)],
        })
    }

    fn may_hold_tests(&self, file: &File) -> bool {
        self.recognises(std::slice::from_ref(file)) && self.parts(file).iter().any(Part::is_test)
    }

    fn keeps_out(&self, file: &File, _all: &[File], _set: &TestSet) -> bool {
        is_package(file)
    }
}

impl Apart for NodeTest {
    fn parts(&self, file: &File) -> Vec<Part> {
        outline::parts(file)
    }

    fn build(&self, context: &Context, parts: &[Part]) -> Result<Built> {
        if !is_installed(context.host.runner) {
            return Err(
                Fault::new("the tests need node:test, which this Node lacks").help(HOW_TO_INSTALL)
            );
        }
        let program = program(context, parts, &MODULES)?;
        let listing = |file: &File| Listing {
            file: file.path.clone(),
            command: command(&program, &file.path),
        };
        let listings =
            context.files.iter().filter(|file| self.may_hold_tests(file)).map(listing).collect();
        Ok(Built { program, listings, lost: Vec::new() })
    }

    fn command(&self, program: &Program, tests: &[&FoundTest]) -> Vec<String> {
        command(program, &tests[0].file)
    }
}

/// The request on stdin says which tests to run.
fn command(program: &Program, file: &str) -> Vec<String> {
    let reporter = "--test-reporter=./.fairmark/node-reporter.cjs";
    let words = [&program.name().to_string_lossy(), reporter, "./.fairmark/node-test.cjs", file];
    words.map(String::from).into()
}

fn is_installed(runner: &Runner) -> bool {
    let Ok(node) = language::named("JavaScript").tool() else { return false };
    let major = runner.version(&node.path).and_then(|version| version.first_number_of("Node"));
    major.is_none_or(|major| major >= OLDEST)
}
