//! Finds what is worth telling a student, at no cost in marks and little in time.

use std::collections::HashSet;
use std::time::Instant;

use super::tools::{CaseTrial, Filling};
use super::{GLANCE, MemoryChecker, first_fault, is_fault};
use crate::base::{parallel, text};
use crate::build::Subject;
use crate::judge::memory::{Defect, DefectKind};
use crate::model::{Judgement, MemoryCheck, MemoryNote, Verdict};

/// A report takes twenty times as long as a clean run, so notes are sought in batches of cases,
/// and the search ends once this many cases have had one.
const BATCH: usize = 8;
/// The most runs under Valgrind for the sake of a note.
const SLOW_RUNS: usize = 2;

impl MemoryChecker<'_> {
    /// Adds notes to the judgements of the cases with these indices. It comes after all the cases,
    /// so that it takes none of their time.
    pub fn annotate(
        &self,
        judged: &mut [(usize, &mut Judgement)],
        jobs: usize,
        end: Option<Instant>,
    ) {
        let (tools, plan) = (&self.tools, self.tools.plan);
        let has_time = || end.is_none_or(|end| Instant::now() < end);
        if !self.is_on() || tools.flags.is_none() || !has_time() {
            return;
        }
        // Nothing from a hidden case may reach a note, not even which line it ran. Statistical
        // cases with the same input are one run.
        let mut inputs = HashSet::new();
        let mut wanted = Vec::new();
        for (nth, (index, judgement)) in judged.iter().enumerate() {
            let (case, expected) = (&plan.exercise.cases[*index], &plan.expected[*index]);
            if self.level == MemoryCheck::Note
                && judgement.verdict == Verdict::Pass
                && !case.hidden
                && self.covers(case)
                && (case.statistics().is_none() || inputs.insert(case.input_stamp()))
            {
                wanted.push((nth, CaseTrial { case, expected, time: GLANCE }));
            }
        }
        let builds: [&(dyn Fn() + Sync); 2] =
            [&|| _ = tools.warnings(), &|| _ = tools.sanitized(Filling::Pattern)];
        parallel::map(&builds[..if wanted.is_empty() { 1 } else { 2 }], jobs, |build| build());

        let warnings = tools.warnings().iter().filter(|warning| warning.kind != DefectKind::Hunch);
        let warnings = Vec::from_iter(warnings.map(|warning| self.note(warning)));
        judged.iter_mut().for_each(|(_, one)| one.evidence.memory_notes.clone_from(&warnings));
        for (nth, defect) in self.search(&wanted, jobs, has_time) {
            judged[nth].1.evidence.memory_notes.push(self.note(&defect));
        }
    }

    /// The defects of passing cases, each with the number that its case was given.
    fn search(
        &self,
        cases: &[(usize, CaseTrial)],
        jobs: usize,
        has_time: impl Fn() -> bool + Sync,
    ) -> Vec<(usize, Defect)> {
        let tools = &self.tools;
        let (mut found, mut unlucky, mut unchecked, mut faulty) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for batch in cases.chunks(BATCH.max(jobs)) {
            let runs = parallel::map(batch, jobs, |(_, trial)| {
                let run = tools.sanitize(*trial, "").filter(|_| has_time())?;
                let is_unlucky =
                    first_fault(&run.defects).is_none() && tools.has_lost_its_luck(*trial, &run);
                Some((run.defects, is_unlucky))
            });
            for (&(nth, trial), run) in batch.iter().zip(runs) {
                let Some((defects, is_unlucky)) = run else {
                    unchecked.push((nth, trial));
                    continue;
                };
                faulty += usize::from(first_fault(&defects).is_some());
                found.extend(defects.into_iter().filter(is_fault).map(|defect| (nth, defect)));
                unlucky.extend(is_unlucky.then_some((nth, trial)));
            }
            if faulty >= BATCH || !has_time() {
                break;
            }
        }
        // Valgrind is asked only where there is a sign of an unset value, or no other tool.
        let suspected = match tools.suspect() {
            Some(suspect) if suspect.kind == DefectKind::Hunch => cases,
            Some(_) => return found,
            None => &unchecked,
        };
        let slow = if unlucky.is_empty() { suspected } else { &unlucky };
        let slow = &slow[..if has_time() { slow.len().min(SLOW_RUNS) } else { 0 }];
        found.extend(
            parallel::map(slow, jobs, |&(nth, trial)| {
                let mut defects = tools.ask_valgrind(trial).unwrap_or_default();
                if defects.is_empty() && !unlucky.is_empty() {
                    defects.extend(tools.unset_value(trial));
                }
                Vec::from_iter(defects.into_iter().map(|defect| (nth, defect)))
            })
            .into_iter()
            .flatten(),
        );
        found
    }

    fn note(&self, defect: &Defect) -> MemoryNote {
        let Subject { sources, own_name, .. } = self.tools.subject;
        let mut sentence = defect.sentence(sources);
        if let (Some(main), Some(own_name)) = (sources.first(), own_name) {
            sentence = sentence.replacen(
                &format!("In {},", main.path),
                &format!("In {},", text::visible(own_name)),
                1,
            );
        }
        MemoryNote { place: defect.place.clone(), sentence }
    }
}
