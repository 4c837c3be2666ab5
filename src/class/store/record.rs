//! What is stored of one student.

use serde::{Deserialize, Serialize};

use crate::base::digest::Digest;
use crate::build;
use crate::class::lms::Person;
use crate::class::policy::{Grounds, Mark};
use crate::model::{Exercise, Isolation, Judgement, Results};
use crate::submission::Work;

/// One student's results, with what decides whether they still hold.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub person: Person,
    /// The path of their feedback in a zip for the LMS, if it can take one.
    #[serde(default)]
    pub reply_to: String,
    /// Students who handed in one piece of work together have the same team. Others have none.
    #[serde(default)]
    pub team: String,
    pub mark: Mark,
    /// The first release stored none, and its marks then stand as they are.
    pub grounds: Option<Grounds>,
    pub results: Results,
    /// One for each exercise of `results`.
    pub keys: Vec<Keys>,
}

#[derive(Serialize, Deserialize)]
pub struct Keys {
    pub work: String,
    pub cases: Vec<String>,
}

impl Record {
    /// Each judgement, by the digests of the work and of the case.
    pub fn judgements(&self) -> impl Iterator<Item = ((&String, &String), &Judgement)> {
        self.keys.iter().zip(&self.results.exercises).flat_map(|(keys, exercise)| {
            let cases = keys.cases.iter().zip(&exercise.cases);
            cases.map(|(key, case)| ((&keys.work, key), &case.judgement))
        })
    }
}

impl Keys {
    /// A judgement made under other isolation is not trusted: the work may have read the answers.
    /// Nor is one made with another version of the exercise's compiler or interpreter.
    pub fn new(work: &Work, exercise: &Exercise, isolation: Isolation, cases: &[String]) -> Self {
        let digest =
            Digest::default().part(isolation.to_string()).parts(build::toolchain(exercise));
        let digest = match work {
            Work::Files(files) => digest.parts(files.iter().flat_map(|file| {
                [file.path.as_bytes(), &file.bytes, if file.executable { b"x" } else { b"" }]
            })),
            Work::Command(words) => digest.parts(words.iter().map(|word| word.as_encoded_bytes())),
            Work::Missing(why) | Work::Ambiguous(why) => digest.part(why),
        };
        Self { work: digest.finish(), cases: cases.to_vec() }
    }
}
