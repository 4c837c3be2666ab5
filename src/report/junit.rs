//! JUnit XML, as CI systems read it: a suite for each exercise, and points as properties.

use quick_junit::{
    NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestRerun, TestSuite,
};

use super::sheet::{CaseRow, CaseSheet};
use crate::base::text::points;
use crate::model::{Standing, StudentView, Verdict};

pub fn render(results: &StudentView) -> String {
    let sheet = CaseSheet::new(results);
    let mut report = Report::new("fairmark");
    for rows in sheet.exercises() {
        let mut suite = TestSuite::new(&rows[0].exercise);
        suite.add_test_cases(rows.iter().map(test_case));
        report.add_test_suite(suite);
    }
    // Without it, passing the public cases would read as full marks.
    if let Some(suite) = report.test_suites.first_mut() {
        suite.set_system_out(&sheet.summary);
    }
    report.to_string().expect("writing to memory cannot fail")
}

fn test_case(row: &CaseRow) -> TestCase {
    let mut status = match row.verdict {
        // JUnit has no expected failure. pytest, too, reports one as skipped.
        _ if row.standing == Standing::KnownFailure => TestCaseStatus::skipped(),
        _ if matches!(row.standing, Standing::Fixed(_)) => {
            TestCaseStatus::non_success(NonSuccessKind::Failure)
        }
        Verdict::Pass => TestCaseStatus::success(),
        Verdict::Skipped => TestCaseStatus::skipped(),
        Verdict::GraderError => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    if let Standing::Flaky { .. } = row.standing {
        let mut failure = TestRerun::new(NonSuccessKind::Failure);
        failure.set_type(row.word()).set_message(&row.message);
        status.add_rerun(failure);
    }
    status.set_type(row.word());
    status.set_message(&row.message).set_description(&row.explanation);
    let mut case = TestCase::new(&row.name, status);
    case.set_classname(&row.exercise);
    case.add_property(Property::new("score", points(row.score)));
    case.add_property(Property::new("max", points(row.max)));
    case
}
