//! Takes back a verdict that may be the machine's doing, and not the student's.

use super::{Engine, Plan};
use crate::base::fault::Fault;
use crate::judge::{self, Run, library};
use crate::model::{Judgement, Verdict};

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
        self.unless_library_is_needed(plan, Some(run), judgement)
    }

    /// There is no `run` if the submission did not build.
    pub(super) fn unless_library_is_needed(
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
