//! Finds a submission's tests, and sets aside those that do not pass every right solution.

use std::collections::HashMap;

use super::bench::{TestBench, Until};
use crate::base::fault::{Fault, Result};
use crate::build::Subject;
use crate::framework::{self, Context, Survey};
use crate::judge::explain;
use crate::model::{
    BuildError, BuildFailure, FailureKind, File, ListedTest, Screening, SetAside, TestList,
    TestReport, TestSet, Unusable,
};
use crate::submission::Work;

const MOST_TESTS: usize = 5000;
/// A right solution is tried again while its tests go on changing their results, up to this often.
const MOST_DOUBTS: usize = 12;

impl TestBench<'_> {
    pub fn screen(&self) -> Result<Screening> {
        let mut screening = self.find_tests()?;
        let (first, others) = self.tests.right.split_first().expect("faults need a right solution");
        if self.tests.set.is_none() {
            self.sift(&mut screening, first, 0, false)?;
        }
        // A test that goes by chance, by the clock or by the file's bytes shows itself here.
        for salt in 1..=MOST_DOUBTS {
            if !self.sift(&mut screening, first, salt, true)? {
                break;
            }
            screening.doubts = salt;
        }
        for solution in others {
            self.sift(&mut screening, solution, 0, false)?;
        }
        let (counted, set_aside) = (screening.list.tests.len(), screening.set_aside.len());
        tracing::info!(
            counted,
            set_aside,
            doubts = screening.doubts,
            "tried the tests on the right solutions"
        );
        Ok(screening)
    }

    /// Whether it set any test aside.
    fn sift(
        &self,
        screening: &mut Screening,
        right: &File,
        salt: usize,
        is_repeat: bool,
    ) -> Result<bool> {
        if screening.list.tests.is_empty() {
            return Ok(false);
        }
        let mut reports: HashMap<_, _> = match self.run(screening, right, salt, Until::End)? {
            Ok(reports) => reports.into_iter().collect(),
            Err(failure) if self.tests.set.is_some() => return Err(self.unbuilt(right, failure)),
            Err(failure) => {
                *screening = unusable(not_built(failure));
                return Ok(false);
            }
        };
        let before = screening.set_aside.len();
        for test in std::mem::take(&mut screening.list.tests) {
            match reports.remove(&test.id) {
                Some(report) if report.failure.is_none() => screening.list.tests.push(test),
                Some(report) => screening.set_aside.push(set_aside(test, report, is_repeat)),
                None => {
                    let unreached = TestReport::failed(FailureKind::Unreported.with(""));
                    screening.set_aside.push(set_aside(test, unreached, false));
                }
            }
        }
        Ok(screening.set_aside.len() > before)
    }

    fn find_tests(&self) -> Result<Screening> {
        let Some(set) = &self.tests.set else {
            let tests =
                vec![ListedTest { id: self.files[0].path.clone(), ..ListedTest::default() }];
            return Ok(Screening {
                list: TestList { tests, ..TestList::default() },
                ..Screening::default()
            });
        };
        let right = &self.tests.right[0];
        let subject = self.build(right, 0)?.map_err(|failure| self.unbuilt(right, failure))?;
        let set = TestSet { files: self.files.to_vec(), ..set.clone() };
        let mut survey = self.survey(&subject, &set);
        if survey.is_err() {
            self.check_machine(&subject, &set)?;
            // It works now, but it may have been short of something a moment ago.
            survey = self.survey(&subject, &set);
        }
        Ok(match survey {
            Ok(survey) if survey.tests.is_empty() => unusable(Unusable::NoTests),
            Ok(survey) if survey.tests.len() > MOST_TESTS => {
                unusable(Unusable::TooMany(MOST_TESTS))
            }
            Ok(survey) => screened(survey),
            Err(fault) => {
                let prepare = |context: &Context| framework::of(&set).prepare(context).map(drop);
                let built = self.engine.with_context(&subject, self.case(), &set, true, prepare);
                unusable(match built {
                    Err(fault) => Unusable::NotCompiled(fault.cause),
                    Ok(()) => Unusable::NotListed(fault.cause),
                })
            }
        })
    }

    fn survey(&self, subject: &Subject, set: &TestSet) -> Result<Survey> {
        let survey = |context: &Context| framework::of(set).survey(context);
        self.engine.with_context(subject, self.case(), set, true, survey)
    }

    /// Tests that cannot be run are the student's fault only where other tests can be.
    fn check_machine(&self, right: &Subject, set: &TestSet) -> Result<()> {
        let (engine, framework) = (self.engine, framework::of(set));
        let example = framework.example(set);
        if let Some(example) = &example {
            let solution = self.build_alone(example.solution.clone())?;
            let solution = solution.map_err(|failure| self.unbuilt(&example.solution, failure))?;
            let (files, required) = (example.tests.clone(), vec![example.solution.path.clone()]);
            self.survey(&solution, &TestSet { files, required, ..set.clone() })?;
        }
        match engine.reference_work(self.exercise) {
            Some(Work::Files(files)) => {
                let files = engine.builder().unbuilt(self.exercise, files).sources;
                // The instructor's own tests have nothing to be compared with.
                if files != self.files {
                    self.survey(right, &TestSet { files, ..set.clone() })?;
                }
            }
            _ if example.is_none() => {
                let requirements = framework.requirements(&engine.runner, &[set]);
                if let Some(absent) = requirements.into_iter().find(|it| !it.found) {
                    return Err(Fault::new(format!("{} is not installed", absent.name))
                        .help(absent.install));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// What a test says of its own weight and visibility is for a course's tests, and is dropped.
fn screened(Survey { tests, list, .. }: Survey) -> Screening {
    let mut screening =
        Screening { list: TestList { cuts: Vec::new(), ..list }, ..Screening::default() };
    for (test, report) in tests {
        let test = ListedTest { weight: None, visibility: None, message: None, ..test.listed };
        match report.failure {
            Some(_) => screening.set_aside.push(set_aside(test, report, false)),
            None => screening.list.tests.push(test),
        }
    }
    screening
}

fn set_aside(
    ListedTest { id, position, .. }: ListedTest,
    report: TestReport,
    is_unsteady: bool,
) -> SetAside {
    SetAside { id, position, report: TestReport { stderr: Vec::new(), ..report }, is_unsteady }
}

fn not_built(failure: BuildFailure) -> Unusable {
    match &failure.error {
        BuildError::Refused(said) => {
            Unusable::NotCompiled(String::from_utf8_lossy(said).into_owned())
        }
        _ => Unusable::NotBuilt(explain::failed_build(failure, &[]).message),
    }
}

fn unusable(why: Unusable) -> Screening {
    Screening { unusable: Some(why), ..Screening::default() }
}
