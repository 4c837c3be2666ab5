//! The `[student_tests]` table. The comments on the keys become the schema.

use std::borrow::Cow;
use std::sync::Arc;

use bstr::ByteSlice;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use toml::Spanned;

use super::Suite;
use super::limits::LimitsTable;
use super::mistake::{Mistake, within};
use super::tests_table::FrameworkName;
use crate::base::fault::{Fault, Result};
use crate::base::paths;
use crate::framework;
use crate::model::{
    Action, Amount, Case, Exercise, Expect, FaultySolution, File, MemoryCheck, RelativePath,
    Runnable, StudentTests, TestList, TestSet, Words,
};
use crate::submission::repair_source;

const PROGRAM: &str = "program";
const TWO_EXERCISES: &str =
    "to grade both a solution and its tests, make two exercises of one assignment";

/// The student hands in tests, which must pass the right solutions and fail the faulty ones.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StudentTestsTable {
    /// What runs the tests. With "program", they are a program that ends with a failure.
    framework: FrameworkOrProgram,
    /// The name under which each solution is put beside the tests.
    subject: RelativePath,
    /// Files of the suite that are right solutions.
    right: Vec<String>,
    /// Put the solutions, right and faulty, in a student's export.
    #[serde(default)]
    share: bool,
    /// The command that runs the tests, as in a `[[tests]]` table.
    command: Option<Words>,
    /// The command that runs one test, as in a `[[tests]]` table.
    one_test: Option<Words>,
    /// The file that the command writes. `*` stands for any text.
    report: Option<String>,
    /// A shell command that installs what the tests need, for exports.
    install: Option<String>,
    /// The faulty solutions. Each is a case.
    #[serde(default)]
    #[schemars(with = "Vec<FaultTable>")]
    pub fault: Vec<Spanned<FaultTable>>,
}

/// A faulty solution. Its case passes when one of the student's tests fails on it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FaultTable {
    /// Names the case. Students see it.
    pub name: String,
    /// A file of the suite.
    path: String,
    /// A plain sentence on what is checked.
    pub title: Option<String>,
    /// Advice shown when no test catches the fault.
    pub hint: Option<String>,
    /// What catching it is worth.
    pub points: Option<Amount>,
    /// Keep the case from students.
    #[serde(default)]
    pub hidden: bool,
    /// Earlier cases that must pass first.
    #[serde(default)]
    pub needs: Vec<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct FrameworkOrProgram(Option<FrameworkName>);

impl TryFrom<String> for FrameworkOrProgram {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        let named = (word != PROGRAM).then(|| FrameworkName::try_from(word));
        named.transpose().map(Self).map_err(|error| format!("{error}, {PROGRAM}"))
    }
}

impl JsonSchema for FrameworkOrProgram {
    fn schema_name() -> Cow<'static, str> {
        "FrameworkOrProgram".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let names = framework::ALL.iter().map(|framework| framework.profile().name);
        json_schema!({ "type": "string", "enum": names.chain([PROGRAM]).collect::<Vec<_>>() })
    }
}

/// Gives each fault's case its action. So far it is a case with no input, named after the fault.
pub fn attach(
    suite: &Suite,
    own: &Spanned<StudentTestsTable>,
    limits: LimitsTable,
    mut exercise: Exercise,
) -> Result<Exercise, Mistake> {
    let table = own.get_ref();
    within(own, |table| table.check(&exercise))?;
    let read = |path: &String| {
        let mut file = File { path: path.clone(), ..suite.file(path)? };
        repair_source(&mut file);
        Ok::<_, Fault>(file)
    };
    let right: Vec<_> = within(own, |table| table.right.iter().map(read).collect::<Result<_>>())?;
    let faulty = table.fault.iter().map(|fault| within(fault, |fault| read(&fault.path)));
    let faulty = faulty.collect::<Result<Vec<_>, _>>()?;
    let largest =
        |size: fn(&File) -> usize| right.iter().chain(&faulty).map(size).max().unwrap_or_default();
    let largest = [largest(|file| file.bytes.lines().count()), largest(|file| file.bytes.len())];

    // A checking build of the tests alone would not link.
    exercise.memory_check = Some(MemoryCheck::Off);
    let set = table.set(suite, &exercise, limits);
    let limits = set.as_ref().map_or(exercise.blank_case.limits, |set| set.limits);
    let tests = Arc::new(StudentTests {
        subject: table.subject.0.clone(),
        set,
        right,
        share: table.share,
        largest,
    });
    for (fault, file) in table.fault.iter().zip(faulty) {
        let action = Action::Catch(FaultySolution { tests: Arc::clone(&tests), file });
        let is_own = |case: &&mut Case| case.name == fault.get_ref().name;
        let case = exercise.cases.iter_mut().find(is_own).expect("each fault is a case");
        (case.action, case.limits, case.expect) = (action, limits, Expect::NoFindings);
    }
    Ok(Exercise { student_tests: Some(tests), ..exercise })
}

impl StudentTestsTable {
    fn check(&self, exercise: &Exercise) -> Result<()> {
        let subject = &self.subject.0;
        let is_fault =
            |case: &Case| self.fault.iter().any(|fault| fault.get_ref().name == case.name);
        let runs = |case: &&Case| !matches!(case.action, Action::Inspect(_)) && !is_fault(case);
        let takes_command =
            self.framework.0.as_ref().is_some_and(|it| it.0.profile().takes_command);
        let given = exercise.support.iter().map(|file| &file.path);
        let mut names = [&exercise.file].into_iter().chain(&exercise.required_files).chain(given);
        let (cause, help) = if let Some(case) = exercise.cases.iter().find(runs) {
            (
                format!("`{}` runs the submission, which here is only tests", case.name),
                TWO_EXERCISES,
            )
        } else if exercise.generator.is_some()
            || exercise.race_check
            || exercise.memory_check > Some(MemoryCheck::Off)
        {
            (
                "`generator`, `memory_check` and `race_check` have no effect on a student's tests"
                    .into(),
                TWO_EXERCISES,
            )
        } else if names.any(|name| paths::collide(name, subject)) {
            (
                format!("{subject} is the `subject`, so it cannot also be in `file` or `support`"),
                "`file` names the student's tests, and `subject` what they test",
            )
        } else if self.right.is_empty() && !self.fault.is_empty() {
            (
                "`right` is empty, so a test that always fails would catch every fault".into(),
                "name a right solution",
            )
        } else if takes_command && self.command.is_none() {
            ("`framework = \"command\"` needs a `command`".into(), "it must write JUnit XML or TAP")
        } else if !takes_command
            && (self.command.is_some() || self.one_test.is_some() || self.report.is_some())
        {
            (
                "`command`, `one_test` and `report` need `framework = \"command\"`".into(),
                "a \"program\" is built and run by the exercise's own `build` and `run`",
            )
        } else {
            return Ok(());
        };
        Err(Fault::new(cause).help(help))
    }

    /// The instructor's own tests are its files, from which an export learns what to install.
    fn set(&self, suite: &Suite, exercise: &Exercise, limits: LimitsTable) -> Option<TestSet> {
        let profile = self.framework.0.as_ref()?.0.profile();
        let reference = exercise.reference.iter().flat_map(Runnable::words);
        let words = |words: &Option<Words>| words.clone().map(|words| words.0).unwrap_or_default();
        Some(TestSet {
            name: "student.tests".to_owned(),
            framework: profile.name,
            files: reference.filter_map(|path| suite.files(path).ok()).flatten().collect(),
            command: words(&self.command),
            one_test: words(&self.one_test),
            report: self.report.clone(),
            exclude: Vec::new(),
            install: self.install.clone(),
            limits: limits.over(limits, profile.limits),
            required: vec![self.subject.0.clone()],
            support: exercise.support.iter().map(|file| file.path.clone()).collect(),
            exercise: exercise.id.clone(),
            folder: suite.root().map(Into::into),
            list: TestList::default(),
        })
    }
}
