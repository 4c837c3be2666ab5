//! A case file as it is written. The comments on the keys become the schema that editors show.

use std::collections::BTreeMap;
use std::num::NonZeroU16;

use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::building::{CommandLine, FileList, SupportEntry};
use super::compare::CompareTable;
use super::folder_table::FolderKeys;
use super::generator::GeneratorTable;
use super::group_table::GroupTable;
use super::growth::GrowthTable;
use super::limits::LimitsTable;
use super::rubric::CriterionTable;
use super::statistics::StatisticsTable;
use super::student_tests::StudentTestsTable;
use super::tests_table::TestsTable;
use crate::model::script::ScriptForm;
use crate::model::{
    Amount, Call, HiddenFeedback, Linter, MeantStatus, MemoryCheck, RelativePath, ReplText,
    Runnable, Sample, SourceRules, Text, VariableName,
};

/// One exercise of a Fairmark suite.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "Fairmark case file")]
pub struct ExerciseTable {
    /// What lists and reports call the exercise.
    pub title: Option<String>,
    /// The file that the student hands in, or a list of required files with the main one first.
    pub file: FileList,
    /// The solution that snapshots are recorded from.
    pub reference: Option<Runnable>,
    /// The total. Cases without points of their own share what is left equally.
    #[schemars(with = "Option<f64>")]
    pub points: Option<Spanned<Amount>>,
    /// The assignment that the exercise belongs to.
    pub assignment: Option<String>,
    /// Its place in the assignment.
    #[serde(default)]
    pub part: u32,
    /// A file with the text of the exercise.
    pub statement: Option<String>,
    /// The file that students start from.
    #[schemars(with = "Option<String>")]
    pub starter: Option<Spanned<String>>,
    /// More files to take from the submission. `*` stands for any text.
    #[serde(default)]
    pub extra_files: Vec<String>,
    /// Files of the suite to put beside the submission.
    #[schemars(with = "Option<Vec<SupportEntry>>")]
    pub support: Option<Spanned<Vec<SupportEntry>>>,
    /// The course's jars, which are on the class path of every build and run.
    #[schemars(with = "Option<Vec<String>>")]
    pub libraries: Option<Spanned<Vec<String>>>,
    /// Lines at a prompt that run before each `repl` case's own.
    #[schemars(with = "Option<String>")]
    pub repl_setup: Option<ReplText>,
    /// Give no points to a misnamed file.
    #[serde(default)]
    pub exact_name: bool,
    /// More arguments for the default compiler.
    #[serde(default)]
    pub flags: Vec<String>,
    /// The command that builds a submission. `{file}` stands for the main file.
    pub build: Option<CommandLine>,
    /// Several commands that build a submission in turn, in place of `build`.
    pub build_steps: Option<Vec<CommandLine>>,
    /// The command that runs a submission. `{file}` stands for the main file.
    pub run: Option<CommandLine>,
    /// Submissions speak the call protocol themselves, as with `--calls`.
    #[serde(default)]
    pub calls: bool,
    /// How closely C and C++ are checked for misuse of memory and undefined behaviour.
    #[schemars(with = "Option<MemoryCheck>")]
    pub memory_check: Option<Spanned<MemoryCheck>>,
    /// Fail a case in which C or C++ has a data race.
    #[serde(default)]
    pub race_check: bool,
    /// Give every case a loopback device of its own, and no mark where there can be none.
    #[serde(default)]
    pub network: bool,
    /// A program that talks to the submission and judges it. It gets each case's `stdin`.
    pub interactor: Option<Runnable>,
    /// The share of the points for output that is wrong only in whitespace or letter case.
    #[schemars(with = "Option<f64>", range(min = 0, max = 1))]
    pub near_miss: Option<Spanned<Amount>>,
    /// Run dialogues on a terminal.
    #[serde(default)]
    pub terminal: bool,
    /// In transcripts, what follows this text on a line is typed.
    pub prompt: Option<String>,
    /// What a student learns of a hidden case.
    pub hidden_feedback: Option<HiddenFeedback>,
    /// The points of cases that this copy of the suite does not hold.
    pub hidden_points: Option<Amount>,
    /// A program that judges stdout and written files, where many answers are right.
    pub checker: Option<Runnable>,
    /// Also accept a Python script that reads nothing, and holds its test value in a list.
    pub script: Option<ScriptForm>,
    /// Limits for every case.
    #[serde(default)]
    pub limits: LimitsTable,
    /// Leniency for every case.
    pub compare: Option<CompareTable>,
    /// Keys that the statistical cases share.
    pub statistics: Option<StatisticsTable>,
    /// Valid inputs, for `fairmark fuzz`.
    #[schemars(with = "Option<GeneratorTable>")]
    pub generator: Option<Spanned<GeneratorTable>>,
    /// Known solutions, for `fairmark verify`.
    #[serde(default)]
    pub sample: Vec<Sample>,
    /// What staff mark by hand, with `fairmark mark`.
    #[serde(default)]
    #[schemars(with = "Vec<CriterionTable>")]
    pub rubric: Vec<Spanned<CriterionTable>>,
    /// The cases, in order.
    #[serde(default)]
    #[schemars(with = "Vec<CaseTable>")]
    pub case: Vec<Spanned<CaseTable>>,
    /// Cases that come from files, one for each.
    #[serde(default)]
    #[schemars(schema_with = "super::folder_table::schema::<CaseTable>")]
    pub folder: Vec<Spanned<FolderKeys>>,
    /// Cases that earn their points together, or not at all.
    #[serde(default)]
    #[schemars(with = "Vec<GroupTable>")]
    pub group: Vec<Spanned<GroupTable>>,
    /// Test files that the course already has.
    #[serde(default)]
    #[schemars(with = "Vec<TestsTable>")]
    pub tests: Vec<Spanned<TestsTable>>,
    /// The student hands in tests, which are run on right and faulty solutions.
    #[schemars(with = "Option<StudentTestsTable>")]
    pub student_tests: Option<Spanned<StudentTestsTable>>,
}

impl ExerciseTable {
    /// A fault is named, weighed, hidden and grouped as any case is.
    pub fn add_faults_as_cases(&mut self) {
        for fault in self.student_tests.iter().flat_map(|table| &table.get_ref().fault) {
            let own = fault.get_ref();
            let case = CaseTable {
                name: own.name.clone(),
                title: own.title.clone(),
                hint: own.hint.clone(),
                points: own.points,
                hidden: own.hidden,
                needs: own.needs.clone(),
                ..CaseTable::default()
            };
            self.case.push(Spanned::new(fault.span(), case));
        }
    }
}

/// One run of the program, and how it is judged.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaseTable {
    /// Names the case and its snapshot.
    pub name: String,
    /// A plain sentence on what is checked.
    pub title: Option<String>,
    /// Advice shown when the case fails.
    pub hint: Option<String>,
    /// What the case is worth.
    pub points: Option<Amount>,
    /// Keep the case from students.
    #[serde(default)]
    pub hidden: bool,
    /// Earlier cases that must pass first.
    #[serde(default)]
    pub needs: Vec<String>,
    /// Text to send as it is, or lines to send with a newline each.
    pub stdin: Option<Text>,
    /// A file of the suite to send as stdin.
    pub stdin_file: Option<String>,
    /// Lines to type, each when the program waits for it.
    pub dialogue: Option<Vec<String>>,
    /// The input and the expected stdout together. Typed text is marked <<so>>, or follows `prompt`.
    pub transcript: Option<String>,
    /// Run the case as a dialogue on a terminal.
    pub terminal: Option<bool>,
    /// In the transcript, what follows this text on a line is typed.
    pub prompt: Option<String>,
    /// Command-line arguments.
    #[serde(default)]
    pub args: Vec<String>,
    /// Environment variables, by name.
    #[serde(default)]
    pub env: BTreeMap<VariableName, String>,
    /// A file of the suite with the expected stdout, in place of a snapshot.
    pub expected_file: Option<String>,
    /// The expected stdout, in place of a snapshot.
    pub expected_text: Option<String>,
    /// The exit status that is meant, or "failure" for any but 0. `record` takes a crash only if
    /// this declares it.
    pub status: Option<MeantStatus>,
    /// The exception that the call is meant to raise, such as "ValueError".
    pub raises: Option<String>,
    /// Several runs in one folder, in order.
    #[serde(default)]
    pub step: Vec<StepTable>,
    /// Files to put in the working folder, by name.
    #[serde(default)]
    pub files: BTreeMap<RelativePath, Contents>,
    /// Files that the program must write. `*` stands for any text.
    #[serde(default)]
    pub writes: Vec<RelativePath>,
    /// A program that judges stdout and written files, where many answers are right.
    pub checker: Option<Runnable>,
    /// A program that talks to the submission and judges it. It gets the case's `stdin`.
    pub interactor: Option<Runnable>,
    /// Give the case a loopback device of its own, and no mark where there can be none.
    #[serde(default)]
    pub network: bool,
    /// A function to call, as in "area(3, 4.5)", or the name of a constant to read.
    #[schemars(with = "Option<String>")]
    pub call: Option<Call>,
    /// Lines of code after `>>>`, each followed by what it shows. With none shown, they are recorded.
    #[schemars(with = "Option<String>")]
    pub repl: Option<ReplText>,
    /// The name of a function that must exist, with any parameters. It is not called.
    #[schemars(with = "Option<String>")]
    pub defines: Option<Call>,
    /// Python expressions that replace the script's own first assignments to these names.
    #[serde(default)]
    pub given: BTreeMap<String, String>,
    /// Run the whole program before the call, in the same process.
    #[serde(default)]
    pub after_main: bool,
    /// Accept any change that the call makes to its arguments.
    #[serde(default)]
    pub ignore_changes: bool,
    /// Give a failure of the call as feedback only, and skip the case.
    #[serde(default)]
    pub optional: bool,
    /// Rules that the source must keep.
    pub source: Option<SourceRules>,
    /// A linter to run on the source.
    pub style: Option<Linter>,
    /// What must be true of a random program's output. It stands in for a snapshot.
    pub statistics: Option<StatisticsTable>,
    /// How the time of the `repl`, or of a generated input, may grow with `n`.
    pub growth: Option<GrowthTable>,
    /// Compare the data and the labels of every matplotlib figure, shown or not.
    #[serde(default)]
    pub plots: bool,
    /// Limits that override the exercise's.
    #[serde(default)]
    pub limits: LimitsTable,
    /// Leniency that overrides the exercise's.
    pub compare: Option<CompareTable>,
    /// It is a later case of a folder, whose first case holds the `compare` of them all.
    #[serde(skip)]
    pub shares_compare: bool,
    /// It is one step of a case.
    #[serde(skip)]
    pub is_step: bool,
}

impl CaseTable {
    /// Those of its keys that are set and could clash with another.
    pub fn keys(&self) -> Vec<&'static str> {
        let keys = [
            ("stdin", self.stdin.is_some()),
            ("stdin_file", self.stdin_file.is_some()),
            ("dialogue", self.dialogue.is_some()),
            ("transcript", self.transcript.is_some()),
            ("terminal", self.terminal == Some(true)),
            ("args", !self.args.is_empty()),
            ("writes", !self.writes.is_empty()),
            ("checker", self.checker.is_some()),
            ("env", !self.env.is_empty()),
            ("expected_file", self.expected_file.is_some()),
            ("expected_text", self.expected_text.is_some()),
            ("status", self.status.is_some()),
            ("step", !self.step.is_empty()),
            ("call", self.call.is_some()),
            ("repl", self.repl.is_some()),
            ("defines", self.defines.is_some()),
            ("given", !self.given.is_empty()),
            ("source", self.source.is_some()),
            ("style", self.style.is_some()),
            ("statistics", self.statistics.is_some()),
            ("growth", self.growth.is_some()),
            ("plots", self.plots),
            ("compare", self.compare.is_some()),
        ];
        keys.into_iter().filter_map(|(key, is_set)| is_set.then_some(key)).collect()
    }
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a string, or { path = \"…\" }")]
pub enum Contents {
    Text(String),
    Stored {
        /// A file of the suite.
        path: String,
    },
}

/// One run among several, in the folder that the earlier ones left.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StepTable {
    /// Another command, such as "ls" or "make clean", to run in place of the program.
    pub run: Option<Text>,
    /// Command-line arguments.
    #[serde(default)]
    pub args: Vec<String>,
    /// Text to send as it is, or lines to send with a newline each.
    pub stdin: Option<Text>,
    /// Lines to type, each when the program waits for it.
    pub dialogue: Option<Vec<String>>,
    /// Environment variables, added to the case's.
    #[serde(default)]
    pub env: BTreeMap<VariableName, String>,
    /// The exit status that is meant, or "failure" for any but 0.
    pub status: Option<MeantStatus>,
    /// Leave it running until the case ends, and go on to the next step.
    #[serde(default)]
    pub background: bool,
    /// Go on only once something listens on this TCP or UDP port.
    pub wait_for_port: Option<NonZeroU16>,
    /// Files to compare after this step.
    #[serde(default)]
    pub writes: Vec<RelativePath>,
    /// Leniency that overrides the case's.
    pub compare: Option<CompareTable>,
}
