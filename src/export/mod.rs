//! Packages a suite for the places where it is used: students' laptops and grading services.

mod binary;
mod bundle;
mod copy;
mod setup;
mod unit_tests;

use std::path::Path;

pub use bundle::Bundle;
use copy::Cases;

use crate::base::fault::{Context, Result};
use crate::model::{Exercise, File};
use crate::suite::Suite;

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
                "Add its files to the assignment's tests, with run_fairmark.sh as the custom tester's script."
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
}

impl Export<'_> {
    pub fn bundle(&self, platform: Platform) -> Result<Bundle> {
        match platform {
            Platform::Student => Ok(Bundle::new(self.suite(platform, "")?)),
            Platform::Gradescope => {
                let install = setup::commands(self.exercises).join("\n");
                let setup = include_str!("templates/setup.sh").replace("@INSTALL@", &install);
                let run =
                    include_str!("templates/run_autograder").replace("@TARGET@", &self.word()?);
                let scripts = vec![script("setup.sh", setup), script("run_autograder", run)];
                self.with_grader(platform, "", scripts)
            }
            Platform::Markus => {
                let run = include_str!("templates/markus.sh").replace("@TARGET@", &self.word()?);
                let scripts = vec![script("run_fairmark.sh", run)];
                self.with_grader(platform, "fairmark-bundle/", scripts)
            }
            Platform::Classroom50 => {
                let run = include_str!("templates/autograder.py")
                    .replace("\"@TARGET@\"", &json(self.target))
                    .replace("\"@SETUP@\"", &json(&setup::linters(self.exercises).join(" && ")));
                self.with_grader(platform, "", vec![script("autograder.py", run)])
            }
            Platform::Github => {
                let mut setup = setup::linters(self.exercises);
                setup.push("chmod +x .fairmark/fairmark".into());
                let workflow = include_str!("templates/workflow.yml")
                    .replace("\"@TARGET@\"", &json(self.target))
                    .replace("\"@SETUP@\"", &json(&setup.join(" && ")));
                let files = vec![File::new(".github/workflows/fairmark.yml", workflow)];
                self.with_grader(platform, ".fairmark/", files)
            }
        }
    }

    /// Adds Fairmark itself and the suite, both in `folder`, to a platform's own files.
    fn with_grader(
        &self,
        platform: Platform,
        folder: &str,
        mut files: Vec<File>,
    ) -> Result<Bundle> {
        let (binary, caveat) = binary::read(self.binary, platform)?;
        files.extend(self.suite(platform, &format!("{folder}suite/"))?);
        files.push(script(&format!("{folder}fairmark"), binary));
        Ok(Bundle { files, caveat })
    }

    fn suite(&self, platform: Platform, folder: &str) -> Result<Vec<File>> {
        let cases = if platform.keeps_secrets() { Cases::All } else { Cases::Public };
        let files = copy::suite(self.suite, self.exercises, cases)?;
        let moved = |file: File| File { path: format!("{folder}{}", file.path), ..file };
        Ok(files.into_iter().map(moved).collect())
    }

    /// The target, as one word of a shell command.
    fn word(&self) -> Result<String> {
        shlex::try_quote(self.target).map(String::from).context(|| "cannot quote the target")
    }
}

fn script(path: &str, contents: impl Into<Vec<u8>>) -> File {
    File { executable: true, ..File::new(path, contents) }
}

/// A JSON string is also one in YAML and in Python.
fn json(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
