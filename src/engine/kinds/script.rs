//! Runs a script with values from the case in place of its own.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::base::fault::{Fault, Result};
use crate::build::Subject;
use crate::engine::Engine;
use crate::language::Language;
use crate::model::{Case, DriverResult, End, Job, Outcome, Stdin, script};

impl Engine {
    /// The case with the changed script among its files, or the outcome if there is no place for a
    /// value. For a reference, that is a fault of the suite.
    pub fn with_given<'a>(
        &self,
        subject: &Subject,
        case: &'a Case,
        is_reference: bool,
    ) -> Result<Result<Cow<'a, Case>, Outcome>> {
        if case.input.given.is_empty() {
            return Ok(Ok(Cow::Borrowed(case)));
        }
        let Some(variables) = subject.language.and_then(Language::variables) else {
            return Err(Fault::new(format!("`given` in `{}` needs a Python script", case.name)));
        };
        let (survey, main) = (self.builder().survey(subject, variables)?, &subject.sources[0]);
        let given = case.input.given.iter();
        match given.map(|(name, value)| Ok((survey.first(name)?, &**value))).collect() {
            Ok(values) => {
                let mut case = case.clone();
                case.input.files.push(variables.with_values(main, values));
                Ok(Ok(Cow::Owned(case)))
            }
            Err::<_, String>(why) if is_reference => {
                Err(Fault::new(format!("the reference cannot take `given` in `{}`", case.name))
                    .help(why))
            }
            Err(why) => Ok(Err(DriverResult::NotGiven(why).into())),
        }
    }

    /// One run for each line of input, with only each run's last line as stdout. `None` unless the
    /// exercise has a `[script]` table and the submission has that form.
    pub(super) fn run_as_script(&self, subject: &Subject, case: &Case) -> Result<Option<Outcome>> {
        let (Some(form), Some(main)) = (&case.script_form, subject.sources.first()) else {
            return Ok(None);
        };
        let Some(variables) = subject
            .language
            .and_then(Language::variables)
            .filter(|of| !of.plainly_reads_input(main))
        else {
            return Ok(None);
        };
        let survey = self.builder().survey(subject, variables)?;
        let (mut all, mut runs) = (Outcome::default(), Vec::new());
        for value in script::test_values(&case.input.stdin).unwrap_or_default() {
            let Some(list) = survey.test_list(&value) else { return Ok(None) };
            let value = survey.in_own_form(list, &value, &form.synonyms).to_string();
            runs.push(format!("{} = {value}", list.name));
            let files =
                [&case.input.files[..], &[variables.with_values(main, vec![(list, &value)])]]
                    .concat();
            let stdin = &Stdin::Piped(Vec::new());
            let run =
                self.runner.run(&Job { files: &files, stdin, ..case.job(&subject.program) })?;
            if run.end != End::Exit(0) {
                all = run;
                break;
            }
            all.stdout.extend(run.stdout.trim_end().lines().next_back().unwrap_or_default().trim());
            all.stdout.push(b'\n');
            all.stderr.extend(run.stderr);
            all.cpu = all.cpu.max(run.cpu);
        }
        Ok((!runs.is_empty()).then(|| all.with_result(DriverResult::ScriptRuns(runs))))
    }
}
