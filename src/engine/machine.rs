//! Takes back a verdict that may be the machine's doing, and not the student's.

use super::versions::{OtherToolchain, is_in_own_language};
use super::{Engine, Plan};
use crate::base::fault::{Fault, Result};
use crate::base::text::capitalised;
use crate::judge::{self, Run, library};
use crate::language;
use crate::model::{CaseResult, End, Evidence, File, HiddenFeedback, Judgement, Verdict};
use crate::submission::Work;

impl Engine {
    /// A run that follows a kill can show that the work is wrong. It cannot show that it is right,
    /// because the program may have killed itself the first time.
    pub(super) fn unless_machines_fault(
        &self,
        plan: &Plan,
        run: &Run,
        judgement: Judgement,
    ) -> Judgement {
        if run.actual.follows_a_kill && judgement.verdict == Verdict::Pass {
            let cause = "the program was killed while it ran, probably from outside";
            return Fault::new(cause).help("run this again").into();
        }
        // A program that ends well shows that its toolchain works.
        if judgement.verdict.is_failure()
            && run.actual.end != End::Exit(0)
            && let Err(fault) = self.try_toolchain(run.sources)
        {
            return fault.into();
        }
        self.unless_library_is_needed(plan, Some(run), judgement)
    }

    /// `refusal` is the judgement of work that gave no program.
    pub(super) fn unless_toolchains_fault(
        &self,
        plan: &Plan,
        work: &Work,
        refusal: Judgement,
    ) -> Judgement {
        let (Work::Files(files), Verdict::NotBuilt) = (work, refusal.verdict) else {
            return refusal;
        };
        if let Err(fault) = self.try_toolchain(files) {
            return fault.into();
        }
        let refusal = self.unless_library_is_needed(plan, None, refusal);
        let is_comparable =
            refusal.verdict.is_failure() && is_in_own_language(&plan.exercise, work);
        let other = is_comparable.then(|| self.other_toolchain(plan)).flatten();
        let Some(older) = other.filter(|other| other.is_older()) else { return refusal };
        // The compiler's words stay, since the mistake may well be the student's after all.
        let advice = format!(
            "{}. The code may be right for the newer one, so install that and check again.",
            capitalised(&older.to_string())
        );
        let Evidence { details, location, .. } = refusal.evidence;
        let evidence = Evidence { details, location, advice: Some(advice), ..Evidence::default() };
        let message = format!(
            "This has no mark, since it does not build with this machine's older toolchain. {}",
            refusal.message
        );
        Judgement { evidence, ..Judgement::new(Verdict::GraderError, message) }
    }

    /// A note for work that fails under another version than its exercise was recorded with.
    pub(super) fn note_on_version(
        &self,
        plan: &Plan,
        work: &Work,
        cases: &[CaseResult],
    ) -> Option<String> {
        let tells_hidden = plan.exercise.hidden_feedback != HiddenFeedback::Nothing;
        let is_seen_to_fail = |case: &CaseResult| {
            case.judgement.verdict.is_failure() && (!case.hidden || tells_hidden)
        };
        if !cases.iter().any(is_seen_to_fail) || !is_in_own_language(&plan.exercise, work) {
            return None;
        }
        // The reference vouches for the expected output, but not for all that an older version lacks.
        let may_matter = |other: &OtherToolchain| !plan.has_tried_reference || other.is_older();
        let other = capitalised(&self.other_toolchain(plan).filter(may_matter)?.to_string());
        Some(format!("{other}. If you can find no mistake, that may be why a case fails."))
    }

    /// A toolchain that is not installed is left alone, since the suite may name another.
    pub(super) fn try_toolchain(&self, sources: &[File]) -> Result<()> {
        let language = sources.iter().find_map(|file| language::of(&file.path));
        let installed = language.filter(|language| language.tool().is_ok());
        installed.map_or(Ok(()), |language| self.builder().try_toolchain(language))
    }

    /// There is no `run` if the submission did not build.
    fn unless_library_is_needed(
        &self,
        plan: &Plan,
        run: Option<&Run>,
        judgement: Judgement,
    ) -> Judgement {
        let Some(name) = library::missing(&judgement).map(str::to_owned) else { return judgement };
        let reference_lacks_it = match (self.reference(&plan.exercise), run) {
            (Err(fault), _) => library::named_in(&fault.cause) == Some(&name),
            (Ok(reference), Some(run)) => {
                self.run(&reference, run.case, Some(run.expected)).is_ok_and(|actual| {
                    let run = Run { actual: &actual, sources: &reference.sources, ..*run };
                    library::missing(&judge::judge(&run)) == Some(&name)
                })
            }
            (Ok(_), None) => false,
        };
        if !reference_lacks_it {
            return library::with_advice(judgement, &name);
        }
        let cause = format!("the exercise needs {name}, which is not installed on this machine");
        Fault::new(cause).help("install it, and run this again").into()
    }
}

/// For a failure by the clock on a busy machine. It is no mark that could be kept. Someone who is
/// watching still sees it, and is told to try again.
pub(super) fn while_busy(mut failure: Judgement, is_stored: bool) -> Judgement {
    if is_stored {
        let cause = "it ran out of time while other programs were keeping this machine busy";
        return Fault::new(cause).help("run this again when the machine is quieter").into();
    }
    let advice = "Other programs were keeping this machine busy, which may be why. Check again \
                  when it is quieter.";
    failure.evidence.advice = Some(advice.to_owned());
    failure
}
