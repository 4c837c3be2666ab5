//! Copies of a solution that each have one small edit, and what the cases make of them.

use crate::base::fault::Result;
use crate::build::Subject;
use crate::engine::{Engine, Plan};
use crate::language::{self, document};
use crate::model::{Exercise, File, Verdict};
use crate::submission::Work;
use crate::syntax::{Edit, Node, Role};

/// Source files that can be edited. Only the first is.
pub struct Solution {
    files: Vec<File>,
    text: String,
    edits: Vec<Edit>,
}

#[derive(Clone, Copy)]
pub struct Mutant<'a> {
    solution: &'a Solution,
    edit: &'a Edit,
}

pub enum Fate {
    NotBuilt,
    Caught,
    /// It loses no points in any case that runs it.
    Survived(Box<Subject>),
}

impl Solution {
    /// `None` unless the work is source in a language that Fairmark can parse.
    pub fn new(work: Work, exercise: &Exercise) -> Option<Self> {
        let Work::Files(mut files) = work else { return None };
        let main = files.first_mut()?;
        if let Some(extracted) = document::extract(main, exercise) {
            *main = File::new(document::source_name(&main.path), extracted.ok()?.source);
        }
        let is_source = document::named(&main.path).is_none();
        let tree = language::parse(main).filter(|tree| is_source && tree.is_read())?;
        Some(Self { files, text: tree.text().to_owned(), edits: tree.edits() })
    }

    /// In the order of the text.
    pub fn mutants(&self) -> Vec<Mutant<'_>> {
        self.edits.iter().map(|edit| Mutant { solution: self, edit }).collect()
    }

    /// What becomes of the solution as it stands.
    pub fn fate(&self, engine: &Engine, plan: &Plan) -> Result<Fate> {
        fate(engine, plan, self.files.clone())
    }
}

impl Mutant<'_> {
    pub fn fate(&self, engine: &Engine, plan: &Plan) -> Result<Fate> {
        let mut files = self.solution.files.clone();
        files[0] = self.file();
        fate(engine, plan, files)
    }

    pub fn file(&self) -> File {
        File {
            bytes: self.edit.apply(&self.solution.text).into_bytes(),
            ..self.solution.files[0].clone()
        }
    }

    /// The name of the innermost function that the edit is in.
    pub fn function(&self) -> Option<String> {
        let tree = language::parse(&self.solution.files[0])?;
        let holds = |function: &Node| {
            (function.line()..function.line() + function.text().lines().count())
                .contains(&self.edit.line)
        };
        Some(tree.all(Role::Function).filter(holds).last()?.name()?.text().to_owned())
    }

    /// The line of the solution's own file. A line of a notebook's cell has none.
    pub fn line(&self) -> Option<usize> {
        document::headings(&self.solution.files[0]).is_empty().then_some(self.edit.line)
    }

    /// Such as "line 7", or "cell 3, line 2".
    pub fn place(&self) -> String {
        let cells = document::headings(&self.solution.files[0]);
        match document::place(&cells, self.edit.line) {
            Some(place) => format!("cell {place}"),
            None => format!("line {}", self.edit.line),
        }
    }

    /// The edited line as it was, and as it is now.
    pub fn change(&self) -> [String; 2] {
        let text = &self.solution.text;
        [text, &self.edit.apply(text)]
            .map(|text| text.lines().nth(self.edit.line - 1).unwrap_or_default().trim().to_owned())
    }
}

fn fate(engine: &Engine, plan: &Plan, files: Vec<File>) -> Result<Fate> {
    let Ok(subject) = engine.build(&plan.exercise, &Work::Files(files))? else {
        return Ok(Fate::NotBuilt);
    };
    let failure = engine.first_failure(&engine.candidate(plan, &subject))?;
    Ok(match failure {
        Some(failure) if failure.verdict == Verdict::NotBuilt => Fate::NotBuilt,
        Some(_) => Fate::Caught,
        None => Fate::Survived(Box::new(subject)),
    })
}
