//! The tree of test cases under data/, with the settings that each inherits.

use super::problem::Problem;
use super::settings::Settings;
use crate::base::disk;
use crate::base::fault::{Fault, Result};

const KEYS: &[&str] = &[
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
    "scoring",
    "max_score",
    "score_aggregation",
    "require_pass",
    "args",
    "full_feedback",
    "hint",
    "description",
    "output_validator_args",
    "output_validator_flags",
    "input_validator_args",
    "input_validator_flags",
    "input_visualizer_args",
    "output_visualizer_args",
];

/// A folder of tests, or one test.
pub struct Node {
    /// Its path under data/, with no extension.
    pub name: String,
    /// What its own file says.
    pub own: Settings,
    /// The same, with what it inherits.
    pub settings: Settings,
    /// A test has none, and a folder has at least one.
    pub children: Vec<Node>,
}

impl Node {
    pub fn root(problem: &Problem) -> Result<Self> {
        let mut root = Self::new("data", group_settings(problem, "data")?, &Settings::default())?;
        for folder in ["data/sample", "data/secret"] {
            root.children.extend(Self::folder(problem, folder, &root.settings)?);
        }
        match root.child("secret") {
            Some(_) => Ok(root),
            None => Err(Fault::new("the package has no .in file under data/secret")),
        }
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn is_test(&self) -> bool {
        self.children.is_empty()
    }

    pub fn tests(&self) -> Vec<&Self> {
        if self.is_test() {
            vec![self]
        } else {
            self.children.iter().flat_map(Self::tests).collect()
        }
    }

    /// The path of one of a test's files.
    pub fn file(&self, extension: &str) -> String {
        format!("data/{}.{extension}", self.name)
    }

    fn new(path: &str, own: Settings, outer: &Settings) -> Result<Self> {
        let (name, own) = (path.strip_prefix("data/").unwrap_or_default().into(), own.only(KEYS)?);
        Ok(Self { name, settings: own.clone().over(outer), own, children: Vec::new() })
    }

    /// `None` if it holds no test.
    fn folder(problem: &Problem, path: &str, outer: &Settings) -> Result<Option<Self>> {
        let package = &problem.package;
        let mut folder = Self::new(path, group_settings(problem, path)?, outer)?;
        for child in package.children(path) {
            let node = match child.strip_suffix(".in").filter(|_| package.has(&child)) {
                Some(stem) => Some(Self::test(problem, stem, &folder.settings)?),
                None if package.has(&child) || child.ends_with(".files") => None,
                None => Self::folder(problem, &child, &folder.settings)?,
            };
            folder.children.extend(node);
        }
        folder.children.sort_by(|a, b| a.name.cmp(&b.name));
        Ok((!folder.children.is_empty()).then_some(folder))
    }

    fn test(problem: &Problem, stem: &str, outer: &Settings) -> Result<Self> {
        if !problem.package.has(&format!("{stem}.ans")) {
            return Err(Fault::new(format!("{stem}.in has no {stem}.ans beside it")));
        }
        let mut own = problem.settings_in(&format!("{stem}.yaml"))?;
        if let Ok(hint) = problem.package.read(&format!("{stem}.hint")) {
            own.keys.insert("hint".into(), disk::decode(&hint).trim().into());
        }
        Self::new(stem, own, outer)
    }
}

fn group_settings(problem: &Problem, folder: &str) -> Result<Settings> {
    let current = format!("{folder}/test_group.yaml");
    match problem.package.has(&current) {
        true => problem.settings_in(&current),
        false => problem.settings_in(&format!("{folder}/testdata.yaml")),
    }
}
