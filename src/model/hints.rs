//! Decides where an author's hint applies.
//!
//! A hint is written for the mistake that its case is meant to catch. Shown under any other
//! mistake, such as a crash that every case meets, it sends the student the wrong way.

use std::collections::{HashMap, HashSet};

use super::judgement::{Blame, Verdict};

/// What is known of one case.
pub struct HintedCase<'a> {
    pub hint: Option<&'a str>,
    pub verdict: Verdict,
    pub blame: &'a Blame,
    pub cause: &'a str,
}

/// For each case of an exercise, whether its hint fits the way in which it failed.
pub fn applying(cases: &[HintedCase]) -> Vec<bool> {
    let mut hints_of_cause = HashMap::<_, HashSet<_>>::new();
    for case in cases {
        hints_of_cause.entry(case.cause).or_default().extend(case.hint);
    }
    let has_a_pass = cases.iter().any(|case| case.verdict == Verdict::Pass);
    let applies = |case: &HintedCase| {
        // A fault that also fails cases about other things is not what this case is about.
        let is_peculiar = hints_of_cause[case.cause].len() == 1;
        match (case.blame, case.verdict) {
            (Blame::Unknown, Verdict::WrongOutput | Verdict::WrongStatus) => true,
            (Blame::Unknown, Verdict::NotBuilt | Verdict::Missing) => false,
            (Blame::Unknown, verdict) => verdict.is_failure() && is_peculiar && has_a_pass,
            (Blame::Form, _) => is_peculiar,
            (Blame::Suspected | Blame::Known | Blame::Needs(_) | Blame::OutOfTime, _) => false,
        }
    };
    cases.iter().map(applies).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn case<'a>(verdict: Verdict, blame: &'a Blame, hint: &'a str) -> HintedCase<'a> {
        let cause = if verdict == Verdict::Pass { "" } else { "one cause" };
        HintedCase { hint: Some(hint), verdict, blame, cause }
    }

    #[test]
    fn a_wrong_answer_keeps_its_hint_unless_its_cause_is_known() {
        let wrong = |blame| case(Verdict::WrongOutput, blame, "a");
        assert_eq!(applying(&[wrong(&Blame::Unknown), wrong(&Blame::Known)]), [true, false]);
    }

    #[test]
    fn a_slip_of_form_in_unrelated_cases_gets_no_hint() {
        let slip = |hint| case(Verdict::WrongOutput, &Blame::Form, hint);
        assert_eq!(applying(&[slip("a"), slip("a")]), [true, true]);
        assert_eq!(applying(&[slip("a"), slip("b")]), [false, false]);
    }

    #[test]
    fn a_crash_gets_the_hint_only_if_the_case_brought_it_about() {
        let crash = |hint| case(Verdict::Crash, &Blame::Unknown, hint);
        let pass = || case(Verdict::Pass, &Blame::Unknown, "c");
        assert_eq!(applying(&[crash("a")]), [false]);
        assert_eq!(applying(&[crash("a"), pass()]), [true, false]);
        assert_eq!(applying(&[crash("a"), crash("b"), pass()]), [false; 3]);
    }
}
