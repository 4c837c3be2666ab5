//! Jest 27 and later. It takes too long to start for each test, so a driver reports from inside it.

use std::time::Duration;

use bstr::ByteSlice;

use super::{
    MANIFEST, is_package, is_script, npm_install, outline, package_folders, program,
    wanted_packages,
};
use crate::base::fault::Result;
use crate::base::paths;
use crate::framework::driver::Driver;
use crate::framework::parts::{self, Part};
use crate::framework::{
    Context, Example, Framework, Profile, Reports, Requirement, Survey, not_installed,
};
use crate::model::{File, Limits, TestProgram, TestSet};
use crate::run::Runner;

const MODULES: [(&str, &str); 4] = [
    (".fairmark/jest-main.cjs", include_str!("jest-main.cjs")),
    (".fairmark/jest-environment.cjs", include_str!("jest-environment.cjs")),
    (".fairmark/jest-reporter.cjs", "module.exports = require('./jest-main.cjs').Reporter;\n"),
    (".fairmark/watchdog.cjs", include_str!("watchdog.cjs")),
];
const SETTINGS: [&str; 11] = [
    MANIFEST,
    "jest.config.js",
    "jest.config.cjs",
    "jest.config.mjs",
    "jest.config.json",
    "babel.config.js",
    "babel.config.cjs",
    "babel.config.mjs",
    "babel.config.json",
    ".babelrc",
    ".babelrc.json",
];

pub struct Jest;

impl Framework for Jest {
    fn profile(&self) -> Profile {
        // Jest and Babel take much of the usual memory, and their threads some of the time.
        let limits = Limits {
            memory: 512 << 20,
            time: Duration::from_secs(3),
            wall: Duration::from_secs(9),
            ..Limits::CASE
        };
        Profile {
            name: "jest",
            languages: &["JavaScript"],
            collects: "Jest collects the calls of `test` and `it`",
            finds: &SETTINGS,
            limits,
            ..Profile::USUAL
        }
    }

    fn recognises(&self, files: &[File]) -> bool {
        files.iter().any(|file| self.may_hold_tests(file))
    }

    fn survey(&self, context: &Context) -> Result<Survey> {
        let program = &self.prepare(context)?;
        let mut survey = Driver { context, program, how_to_install }.survey()?;
        parts::describe(&mut survey, &all_parts(context));
        Ok(survey)
    }

    fn prepare(&self, context: &Context) -> Result<TestProgram> {
        if !is_installed(Some(context.set)) {
            return Err(not_installed(context.set, "jest", &how_to_install("jest")));
        }
        let mut program = program(context, &all_parts(context), &MODULES)?;
        // Babel makes CommonJS of ES modules. Without it, Jest needs this to load them.
        let has_babel = context.files.iter().any(|file| {
            paths::name(&file.path).contains("babel")
                || (is_settings(file) && file.bytes.contains_str("\"babel\""))
        });
        program.command.extend((!has_babel).then(|| "--experimental-vm-modules".into()));
        program.command.push("./.fairmark/jest-main.cjs".into());
        let tests = context.files.iter().filter(|file| self.may_hold_tests(file));
        let mut request: Vec<_> = tests.map(|file| format!("file {}", file.path)).collect();
        let settings = context.files.iter().filter(|file| is_settings(file));
        let root = settings.map(|file| paths::folder(&file.path)).max_by_key(|folder| folder.len());
        request.push(format!("root ./{}", root.unwrap_or_default()));
        Ok(TestProgram { program, request, events: Vec::new() })
    }

    fn run(&self, context: &Context, program: &TestProgram, waiting: &[usize]) -> Result<Reports> {
        Driver { context, program, how_to_install }.run(waiting)
    }

    fn requirements(&self, _runner: &Runner, sets: &[&TestSet]) -> Vec<Requirement> {
        let found = is_installed(sets.first().copied());
        vec![Requirement { name: "Jest".to_owned(), found, install: how_to_install("jest") }]
    }

    fn installer(&self, set: &TestSet) -> Option<String> {
        let mut packages = wanted_packages(set);
        packages
            .extend((!packages.iter().any(|it| it.starts_with("jest@"))).then(|| "jest".into()));
        npm_install(&packages)
    }

    fn example(&self, _set: &TestSet) -> Option<Example> {
        let test = "test('one', () => expect(require('./one.js').one()).toBe(1));\n";
        Some(Example {
            solution: File::new("one.js", "exports.one = () => 1;\n"),
            tests: vec![File::new("one.test.js", test)],
        })
    }

    fn may_hold_tests(&self, file: &File) -> bool {
        is_script(file) && outline::parts(file).iter().any(Part::is_test)
    }

    fn keeps_out(&self, file: &File, _all: &[File], _set: &TestSet) -> bool {
        let is_for_jest = |name: &str| {
            ["__mocks__", "__snapshots__"].contains(&name) || name.starts_with(".babelrc")
        };
        is_package(file) || is_settings(file) || file.path.split('/').any(is_for_jest)
    }
}

fn all_parts(context: &Context) -> Vec<Part> {
    context.files.iter().flat_map(outline::parts).collect()
}

fn is_settings(file: &File) -> bool {
    SETTINGS.contains(&paths::name(&file.path))
}

fn is_installed(set: Option<&TestSet>) -> bool {
    package_folders(set).iter().any(|folder| folder.join("jest").join(MANIFEST).is_file())
}

fn how_to_install(package: &str) -> String {
    format!("run `npm install {package}` in the suite's folder")
}
