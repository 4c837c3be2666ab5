//! Says what went wrong with a student's test, without giving a solution away.
//!
//! A test can read the solution beside it, and put that in its message, its name or its exception,
//! in any code it likes. So unless the solutions are shared, nothing that a test made up while it
//! ran is shown: only what also stands in the student's own files.

use std::collections::HashSet;

use bstr::ByteSlice;

use crate::base::paths;
use crate::base::text::{clip, grouped, visible};
use crate::framework;
use crate::judge::explain::{self, source};
use crate::model::{
    Blame, BuildError, BuildFailure, End, FailureKind, File, Judgement, Location, SetAside,
    StudentTests, TestFailure, Unusable, Verdict,
};

/// A compiler's line is left out if it has this many characters in a row of a solution's.
const LONGEST_ECHO: usize = 20;
const LONGEST_NAME: usize = 80;

pub struct Discretion<'a> {
    pub tests: &'a StudentTests,
    /// The student's own files, the main one first.
    pub files: &'a [File],
}

impl Discretion<'_> {
    fn may_show(&self, text: &str) -> bool {
        let is_in = |file: &File| file.path == text || file.bytes.contains_str(text);
        !text.is_empty() && (self.tests.share || self.files.iter().any(is_in))
    }

    /// What the student calls a test, to start a sentence. Its parameters were computed, so a number stands for them.
    pub fn name(&self, id: &str, position: Option<usize>) -> String {
        let last = id.split_once("::").map_or(id, |(_, test)| test);
        let (function, parameters) = last.split_at(last.find('[').unwrap_or(last.len()));
        let own = function.rsplit("::").next().unwrap_or_default();
        let name = [own, own.split('(').next().unwrap_or_default()]
            .into_iter()
            .find(|it| self.may_show(it));
        match (name.map(|name| clip(name, LONGEST_NAME)), position) {
            (None, _) => "One of your tests".to_owned(),
            (Some(name), _) if self.tests.share || parameters.is_empty() => {
                name + &clip(parameters, LONGEST_NAME)
            }
            (Some(name), Some(position)) => format!("Case {} of {name}", position + 1),
            (Some(name), None) => format!("One of the cases of {name}"),
        }
    }

    /// A sentence, with no full stop, on why a test was set aside.
    pub fn on(&self, SetAside { id, position, report, is_unsteady }: &SetAside) -> String {
        let mut sentence = self.name(id, *position);
        let Some(failure) = &report.failure else { return sentence };
        if *is_unsteady {
            return sentence + " passes on a right solution only some of the time";
        }
        let lacked =
            failure.lack.as_ref().map(|lack| &lack.name).filter(|name| self.may_show(name));
        let module = failure.missing_module.as_ref().filter(|name| self.may_show(name));
        sentence += &match (failure.kind, lacked, module) {
            (_, Some(name), _) => {
                format!(" uses {}, which a right solution does not have", clip(name, LONGEST_NAME))
            }
            (_, _, Some(name)) => {
                format!(" imports {}, which is not there", clip(name, LONGEST_NAME))
            }
            _ if report.has_stalled() => {
                " does not finish within its limits on a right solution".to_owned()
            }
            (FailureKind::Skipped, ..) => " is skipped".to_owned(),
            (FailureKind::Unreported, ..) => " gives no result on a right solution".to_owned(),
            (FailureKind::NotBuilt, ..) => " does not compile with a right solution".to_owned(),
            (FailureKind::Raised, ..) if self.is_plain_error(&failure.name) => {
                format!(" stops with {} on a right solution", clip(&failure.name, LONGEST_NAME))
            }
            (FailureKind::Ended(End::Signal(_)), ..) if failure.frames.is_empty() => {
                " crashes on a right solution".to_owned()
            }
            _ => " fails on a right solution".to_owned(),
        };
        if let Some(place) = self.place(failure) {
            let code = source::line(self.files, &place).unwrap_or_default().trim();
            let file = if place.file == self.files[0].path {
                String::new()
            } else {
                format!(" of {}", visible(&place.file))
            };
            sentence += &format!(", at line {}{file}: `{}`", place.line, clip(code, 100));
        }
        let said = failure.text.lines().next().filter(|line| match failure.kind {
            FailureKind::NotBuilt => !self.echoes()(line),
            _ => self.tests.share,
        });
        sentence + &said.map(|line| format!(" ({})", clip(line, 200))).unwrap_or_default()
    }

    fn is_plain_error(&self, name: &str) -> bool {
        let is_usual =
            name.len() <= 32 && ["Error", "Exception"].iter().any(|end| name.ends_with(end));
        is_usual || self.may_show(name)
    }

    /// The innermost line of the student's own that was running.
    pub(super) fn place(&self, failure: &TestFailure) -> Option<Location> {
        failure.frames.iter().rev().find_map(|frame| {
            let is_meant = |file: &&File| paths::name(&file.path) == paths::name(&frame.file);
            let place =
                Location { file: self.files.iter().find(is_meant)?.path.clone(), line: frame.line };
            source::line(self.files, &place).and(Some(place))
        })
    }

    /// A test for whether a line quotes a right solution.
    fn echoes(&self) -> impl Fn(&str) -> bool {
        let pieces = |text: &[u8]| {
            let packed: Vec<u8> =
                text.iter().copied().filter(|c| !c.is_ascii_whitespace()).collect();
            packed.windows(LONGEST_ECHO).map(<[u8]>::to_vec).collect::<HashSet<_>>()
        };
        let secrets = self.tests.right.iter().filter(|_| !self.tests.share);
        let mut secret: HashSet<_> = secrets.flat_map(|file| pieces(&file.bytes)).collect();
        for file in self.files {
            secret = &secret - &pieces(&file.bytes);
        }
        // gcc and rustc put a bar between a line's number and its code.
        let short_lines: HashSet<_> = (self.tests.right.iter().filter(|_| !self.tests.share))
            .flat_map(|file| file.bytes.lines().map(|line| line.trim().to_str_lossy().into_owned()))
            .filter(|line| !line.is_empty() && !self.may_show(line))
            .collect();
        move |line| {
            let code = line.split_once('|').map_or(line, |(_, code)| code).trim();
            short_lines.contains(code) || !pieces(line.as_bytes()).is_disjoint(&secret)
        }
    }

    /// A failed build of the tests together with a right solution.
    fn on_compiler(&self, said: &str) -> Judgement {
        let (error, sources) = (BuildError::Refused(said.into()), self.files.to_vec());
        let mut judgement =
            explain::failed_build(BuildFailure { error, sources, own_name: None }, &[]);
        let echoes = self.echoes();
        if echoes(&judgement.message) {
            judgement.message =
                format!("{} does not compile with a right solution.", visible(&self.files[0].path));
        }
        let evidence = &mut judgement.evidence;
        evidence.cause.clear();
        evidence.details.retain(|line| !echoes(line));
        evidence.advice.take_if(|advice| echoes(advice));
        judgement
    }

    pub fn on_unusable(&self, why: &Unusable) -> Judgement {
        let (file, subject) = (visible(&self.files[0].path), visible(&self.tests.subject));
        let profile = self.tests.set.as_ref().map(|set| framework::of(set).profile());
        let judgement = match why {
            Unusable::NotCompiled(said) => self.on_compiler(said),
            Unusable::NotBuilt(sentence) => Judgement::new(Verdict::NotBuilt, sentence),
            Unusable::NoTests => {
                let collects = profile.map_or("", |profile| profile.collects);
                Judgement::advised(
                    Verdict::WrongOutput,
                    format!("No test was found in {file}."),
                    &format!("Note that {collects}."),
                )
            }
            Unusable::TooMany(most) => Judgement::new(
                Verdict::WrongOutput,
                format!("You have more than the limit of {} tests.", grouped(*most)),
            ),
            Unusable::NotListed(cause) => {
                let message = format!("The run of {file} ended with no result for any test.");
                let advice = format!("Run it yourself beside a {subject} of your own, to see why.");
                let mut judgement = Judgement::advised(Verdict::Crash, message, &advice);
                let lines = cause.lines().filter(|_| self.tests.share);
                judgement.evidence.details = lines.take(12).map(|line| clip(line, 200)).collect();
                judgement
            }
        };
        judgement.blaming(Blame::Known)
    }
}
