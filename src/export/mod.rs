//! Packages a suite for the places where it is used: students' laptops and grading services.

mod binary;
mod bundle;
mod copy;
mod groups;
mod manifest;
mod one_case;
mod readme;
mod seal;
mod setup;
mod staging;
mod student_tests;
mod trial;
mod unit_tests;

use std::collections::BTreeSet;
use std::path::Path;

pub use bundle::Bundle;
use bundle::{ATTRIBUTES_HEADING, GIT_ATTRIBUTES, script};
use copy::Cases;
pub use one_case::one_case;
pub use staging::{StagedCase, free_name};

use crate::base::fault::{Context, Result};
use crate::model::{Exercise, File};
use crate::suite::Suite;

/// How long each service lets a grader run, unless the instructor has changed that.
const GRADESCOPE_SECONDS: u32 = 600;
const MARKUS_SECONDS: u32 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Platform {
    /// A suite with only the public cases, to hand out
    Student,
    /// A zip to upload as an autograder
    Gradescope,
    /// Files for the custom tester
    Markus,
    /// An autograder folder, with only the public cases
    Classroom50,
    /// A workflow for a student's repository, with only the public cases
    Github,
}

impl Platform {
    /// Whether students are kept from its files. Classroom 50 publishes an autograder's.
    pub fn keeps_secrets(self) -> bool {
        matches!(self, Self::Gradescope | Self::Markus)
    }

    pub fn next_step(self) -> &'static str {
        match self {
            Self::Student => {
                "Students run `fairmark check` in that folder, or name it with --suite."
            }
            Self::Gradescope => "Upload it as the assignment's autograder.",
            Self::Markus => {
                "Add its files to the assignment's tests, with run_fairmark.sh as the custom tester's script. If the test group's timeout is not 30 s, export with --seconds."
            }
            Self::Classroom50 => "Put its files in CLASSROOM/autograders/ASSIGNMENT/.",
            Self::Github => {
                "Commit .github/ and .fairmark/ to the repository that students start from."
            }
        }
    }
}

/// What is to be packaged.
pub struct Export<'a> {
    pub suite: &'a Suite,
    /// An exercise or an assignment.
    pub target: &'a str,
    pub exercises: &'a [Exercise],
    /// The build of Fairmark to ship, if it is not the running one.
    pub binary: Option<&'a Path>,
    /// How long the service lets a grader run, if that is not its usual time.
    pub seconds: Option<u32>,
}

impl Export<'_> {
    pub fn bundle(&self, platform: Platform) -> Result<Bundle> {
        match platform {
            Platform::Student => {
                let mut files = self.suite(platform)?;
                if files.iter().all(|file| file.path != readme::README) {
                    files.push(readme::readme(self.exercises));
                }
                Ok(Bundle::renewable(files))
            }
            Platform::Gradescope => {
                let mut versions = Vec::new();
                for exercise in self.exercises {
                    versions.extend(self.suite.recorded_with(&exercise.id)?);
                }
                let install = setup::commands(self.exercises, &versions).join("\n");
                let setup = include_str!("templates/setup.sh").replace("@INSTALL@", &install);
                let run = include_str!("templates/run_autograder")
                    .replace(
                        "@SECONDS@",
                        &(self.seconds.unwrap_or(GRADESCOPE_SECONDS) * 9 / 10).to_string(),
                    )
                    .replace("@TARGET@", &self.word()?);
                let mut files = vec![script("setup.sh", setup), script("run_autograder", run)];
                files.extend(setup::libraries(self.exercises)?);
                files.extend(inside("trial", trial::suite(self.exercises)));
                self.with_grader(platform, files)
            }
            Platform::Markus => {
                let grader = self.with_grader(platform, setup::libraries(self.exercises)?)?;
                let (mut files, digest) = seal::archive_in_parts(&grader.files)?;
                let names: Vec<_> = files.iter().map(|part| part.path.as_str()).collect();
                let run = include_str!("templates/markus.sh")
                    .replace("@PARTS@", &names.join(" "))
                    .replace("@DIGEST@", &digest)
                    .replace("@SECONDS@", &self.seconds.unwrap_or(MARKUS_SECONDS).to_string())
                    .replace("@TARGET@", &self.word()?);
                files.push(script("run_fairmark.sh", run));
                Ok(Bundle { files, ..grader })
            }
            Platform::Classroom50 => {
                let run = include_str!("templates/autograder.py")
                    .replace("\"@TARGET@\"", &json(self.target))
                    .replace("\"@SETUP@\"", &json(&setup::installers(self.exercises).join(" && ")));
                self.with_grader(platform, vec![script("autograder.py", run)])
            }
            Platform::Github => {
                let mut grader = self.with_grader(platform, Vec::new())?;
                let manifest = seal::manifest(&grader.files);
                let workflow = include_str!("templates/workflow.yml")
                    .replace("@DIGEST@", &seal::sha256(&manifest.bytes))
                    .replace("\"@TARGET@\"", &json(self.target))
                    .replace("\"@SETUP@\"", &json(&setup::installers(self.exercises).join(" && ")));
                grader.files.push(manifest);
                let mut files = inside(".fairmark", grader.files);
                files.push(File::new(".github/workflows/fairmark.yml", workflow));
                Ok(Bundle { files, ..grader })
            }
        }
    }

    /// Adds Fairmark itself and the suite to a platform's own files.
    fn with_grader(&self, platform: Platform, mut files: Vec<File>) -> Result<Bundle> {
        let (binary, caveat) = binary::read(self.binary, platform)?;
        files.extend(inside("suite", self.suite(platform)?));
        files.push(script("fairmark", binary));
        Ok(Bundle { caveat, ..Bundle::new(files) })
    }

    fn suite(&self, platform: Platform) -> Result<Vec<File>> {
        let cases = if platform.keeps_secrets() { Cases::All } else { Cases::Public };
        let mut files = copy::suite(self.suite, self.exercises, cases)?;
        files.push(git_attributes(&files));
        Ok(files)
    }

    /// The target, as one word of a shell command.
    fn word(&self) -> Result<String> {
        shlex::try_quote(self.target).map(String::from).context(|| "cannot quote the target")
    }
}

fn inside(folder: &str, files: Vec<File>) -> Vec<File> {
    files.into_iter().map(|file| File { path: format!("{folder}/{}", file.path), ..file }).collect()
}

/// Git on Windows changes the line ends of text files, and a snapshot would no longer fit its input.
fn git_attributes(files: &[File]) -> File {
    let pattern = |file: &File| match file.path.split_once('/') {
        Some((folder, _)) => format!("/{folder}/**"),
        None => format!("/{}", file.path),
    };
    let patterns: BTreeSet<_> = files.iter().map(pattern).collect();
    let lines = patterns.iter().map(|pattern| format!("{} -text\n", json(pattern)));
    File::new(GIT_ATTRIBUTES, format!("{ATTRIBUTES_HEADING}\n{}", lines.collect::<String>()))
}

/// A JSON string is also one in YAML and in Python.
fn json(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
