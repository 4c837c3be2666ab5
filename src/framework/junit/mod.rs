//! JUnit 4 and later. The driver is the Java package in `runner/`.

mod build;

use std::path::PathBuf;

use bstr::ByteSlice;

use self::build::{LANGUAGE, is_java};
use super::driver::Driver;
use super::{Context, Example, Framework, Profile, Reports, Requirement, Survey, names};
use crate::base::fault::Result;
use crate::base::paths;
use crate::language;
use crate::language::junit::{VERSIONS, Version};
use crate::model::{File, TestProgram, TestSet};
use crate::run::Runner;

pub const SETTINGS: &str = "junit-platform.properties";

pub struct JUnit;

impl Framework for JUnit {
    fn profile(&self) -> Profile {
        Profile {
            name: "junit",
            aliases: &["junit4", "junit5"],
            languages: &[LANGUAGE],
            collects: "JUnit collects methods marked @Test; in JUnit 4, they and their class must \
                       be public",
            ..Profile::USUAL
        }
    }

    fn recognises(&self, files: &[File]) -> bool {
        files.iter().any(is_java)
    }

    fn survey(&self, context: &Context) -> Result<Survey> {
        let program = &build::program(context, vec!["survey".to_owned()])?;
        Driver { context, program, how_to_install }.survey()
    }

    fn prepare(&self, context: &Context) -> Result<TestProgram> {
        let uses = context.set.list.uses.iter();
        build::program(context, uses.map(|name| format!("uses {name}")).collect())
    }

    fn run(&self, context: &Context, program: &TestProgram, waiting: &[usize]) -> Result<Reports> {
        Driver { context, program, how_to_install }.run(waiting)
    }

    fn requirements(&self, _runner: &Runner, _sets: &[&TestSet]) -> Vec<Requirement> {
        let requirement = |version: &Version| Requirement {
            name: version.name.to_owned(),
            found: version.installed().is_ok(),
            install: version.how_to_install(),
        };
        VERSIONS.iter().map(requirement).collect()
    }

    fn installer(&self, set: &TestSet) -> Option<String> {
        let version = Version::of(&set.files);
        (!version.is_among(&set.files)).then(|| super::apt_install(version.package))
    }

    fn libraries(&self, set: &TestSet) -> Vec<PathBuf> {
        let version = Version::of(&set.files);
        version.installed().ok().filter(|_| !version.is_among(&set.files)).unwrap_or_default()
    }

    fn example(&self, set: &TestSet) -> Option<Example> {
        let is_4 = Version::of(&set.files).name == VERSIONS[0].name;
        let package = if is_4 { "org.junit" } else { "org.junit.jupiter.api" };
        let test = format!(
            "import {package}.Test;\n\
             public class OneTest {{ @Test public void one() {{ new One().run(); }} }}\n"
        );
        let jars = set.files.iter().filter(|file| file.path.ends_with(".jar")).cloned();
        Some(Example {
            solution: File::new("One.java", "public class One { public void run() {} }\n"),
            tests: [File::new("OneTest.java", test)].into_iter().chain(jars).collect(),
        })
    }

    /// `cs1.StackTest::pops(int)[2]` gives `StackTest.pops[2]`.
    fn case_name(&self, id: &str) -> String {
        let name = names::with_class(id);
        match name.split_once('(').zip(name.split_once(')')) {
            Some(((method, _), (_, rest))) => format!("{method}{rest}"),
            None => name,
        }
    }

    /// A student's own tests are not run, and must not keep the course's from being built. A class
    /// that the work uses may have tests inside it, and stays.
    fn keeps_out(&self, file: &File, all: &[File], _set: &TestSet) -> bool {
        let has_tests = |file: &File| file.bytes.contains_str("org.junit");
        let class = paths::split(paths::name(&file.path)).0;
        let work = all.iter().skip(1).filter(|other| !has_tests(other)).chain(all.first());
        let mut trees = work.filter_map(language::parse);
        paths::name(&file.path) == SETTINGS
            || (is_java(file)
                && has_tests(file)
                && !trees.any(|tree| tree.root().tokens().any(|token| token.text() == class)))
    }
}

fn how_to_install(_library: &str) -> String {
    "put its jar in the tests' `files`, or on CLASSPATH".to_owned()
}
