//! Properties of the sheet and the merge, tried on real files in folders that stand for a course's
//! and its markers' copies.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::{FILE_NAME, Markbook, checked};
use crate::class::journal::{Author, Entry, Journal, comment_id, criterion_id, wording};
use crate::class::lms::Person;
use crate::class::policy::HandMark;
use crate::class::store::{Class, ResultStore};

const STUDENTS: [&str; 3] = ["007", "=amy", "o'neil, b"];
const LEVELS: [&str; 3] = ["good", "-", "'poor'"];

fn class() -> Class {
    let levels = LEVELS
        .iter()
        .zip([2, 1, 0])
        .map(|(name, n)| serde_json::json!({"name": name, "points": n}));
    let style =
        serde_json::json!({"name": "style", "points": 2, "levels": levels.collect::<Vec<_>>()});
    serde_json::from_value(serde_json::json!({
        "target": "ex", "layout": "folders", "shard": {"number": 1, "of": 1}, "digest": "", "max": 10,
        "exercises": ["ex"], "cases": [], "rubric": {"ex": [style]}, "strays": [], "strangers": [],
    }))
    .unwrap()
}

/// What a marker does to one student. A number picks among the comments that there are.
#[derive(Clone, Debug)]
enum Action {
    Level(usize),
    Clear,
    Comment(u8, i8),
    Edit(usize, i8),
    Delete(usize),
    Reword(usize, i8),
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        (0..3_usize).prop_map(Action::Level),
        Just(Action::Clear),
        (0..3_u8, -2..0_i8).prop_map(|(text, points)| Action::Comment(text, points)),
        (0..4_usize, -5..-2_i8).prop_map(|(nth, points)| Action::Edit(nth, points)),
        (0..4_usize).prop_map(Action::Delete),
    ]
}

/// Each with the place of its student.
fn actions() -> impl Strategy<Value = Vec<(usize, Action)>> {
    vec((0..STUDENTS.len(), action()), 0..7)
}

fn actions_and_rewordings() -> impl Strategy<Value = Vec<(usize, Action)>> {
    let reword = (0..4_usize, -9..-6_i8).prop_map(|(nth, points)| Action::Reword(nth, points));
    vec((0..STUDENTS.len(), prop_oneof![4 => action(), 1 => reword]), 0..7)
}

struct Folder(TempDir);

/// What each student's marks say, with every side of a conflict.
type Marks = BTreeMap<&'static str, Vec<String>>;

impl Folder {
    fn after(actions: &[(usize, Action)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.act(actions);
        folder
    }

    fn copy(&self) -> Self {
        let copy = Self::after(&[]);
        for name in [FILE_NAME, "store/journal.jsonl"] {
            fs::copy(self.0.path().join(name), copy.0.path().join(name)).ok();
        }
        copy
    }

    fn sheet(&self) -> PathBuf {
        self.0.path().join(FILE_NAME)
    }

    fn sync(&self, others: &[PathBuf]) -> Journal {
        let people =
            STUDENTS.map(|id| Person { id: id.into(), name: id.into(), ..Person::default() });
        let (store, class) = (&ResultStore::peek(self.0.path()).unwrap(), &class());
        let people = &people.iter().collect::<Vec<_>>();
        Markbook { store, class, people, last_run: None, marker: "" }.sync(others).unwrap().journal
    }

    fn merge(&self, other: &Self) {
        self.sync(&[other.0.path().into()]);
    }

    /// As if the other marker had mailed their `rubric.csv`, and not their folder.
    fn merge_sheet(&self, other: &Self) {
        let sent = self.0.path().join("sent.csv");
        fs::copy(other.sheet(), &sent).unwrap();
        self.sync(&[sent]);
    }

    /// Changes the journal as the page does.
    fn change(&self, make: impl FnOnce(&mut Journal)) {
        let mut journal = self.sync(&[]);
        make(&mut journal);
        journal.save(self.0.path()).unwrap();
        self.sync(&[]);
    }

    fn act(&self, actions: &[(usize, Action)]) {
        self.change(|journal| {
            for (student, action) in actions {
                act(journal, STUDENTS[*student], action);
            }
        });
    }

    fn marks(&self) -> Marks {
        let journal = self.sync(&[]);
        let of = |student| {
            let mut said = Vec::new();
            for mark in journal.marks(student).iter().filter(|mark| journal.is_live(mark)) {
                let mut sides: Vec<_> =
                    journal.contents(mark).iter().map(HandMark::summary).collect();
                sides.sort();
                said.push(sides.join(" AGAINST "));
            }
            said.sort();
            said.dedup();
            (student, said)
        };
        STUDENTS.map(of).into()
    }

    /// Chooses the first side of every conflict.
    fn settle(&self) {
        self.change(|journal| {
            for student in [""].into_iter().chain(STUDENTS) {
                for mark in journal.marks(student).to_vec() {
                    if let [first, _, ..] = &journal.contents(&mark)[..] {
                        give(journal, student, &mark, first.clone());
                    }
                }
            }
        });
    }
}

fn give(journal: &mut Journal, student: &str, mark: &str, content: HandMark) {
    if journal.contents(mark) != [content.clone()] {
        journal.record(Entry::new(
            student,
            mark,
            journal.head_ids(mark),
            content,
            &Author::default(),
        ));
    }
}

fn add(journal: &mut Journal, student: &str, content: HandMark) {
    let mark = match content.marks_a_criterion() {
        true => criterion_id(student, "ex", "style"),
        false
            if journal.marks(student).iter().any(|it| journal.contents(it).contains(&content)) =>
        {
            return;
        }
        false => comment_id(student, &content, |mark| !journal.is_live(mark)),
    };
    give(journal, student, &mark, content);
}

fn act(journal: &mut Journal, student: &str, action: &Action) {
    let style = criterion_id(student, "ex", "style");
    let comments = journal.marks(student).iter().filter(|it| **it != style && journal.is_live(it));
    let comments: Vec<_> = comments.cloned().collect();
    let comment = |nth: &usize| {
        let mark = comments.get(nth % comments.len().max(1))?;
        let reading = journal.readings(mark).pop()?;
        Some((mark, reading.entry.shared.clone()?, reading.content))
    };
    let (student, mark, content) = match action {
        Action::Level(nth) => {
            return add(
                journal,
                student,
                HandMark { level: LEVELS[*nth].into(), ..HandMark::vacant("ex", "style") },
            );
        }
        Action::Comment(text, points) => {
            let (comment, points) = (format!("Comment {text}"), Some(f64::from(*points)));
            return add(
                journal,
                student,
                HandMark { comment, points, ..HandMark::vacant("ex", "") },
            );
        }
        Action::Clear if journal.is_live(&style) => {
            (student, style.clone(), HandMark::vacant("ex", "style"))
        }
        Action::Clear => return,
        Action::Delete(nth) | Action::Edit(nth, _) | Action::Reword(nth, _) => {
            let Some((mark, shared, content)) = comment(nth) else { return };
            let worth = |points: &i8| HandMark { points: Some(f64::from(*points)), ..content };
            match action {
                Action::Edit(_, points) => (student, mark.clone(), worth(points)),
                Action::Reword(_, points) => ("", shared, wording(&worth(points))),
                _ => (student, mark.clone(), HandMark::vacant("ex", "")),
            }
        }
    };
    give(journal, student, &mark, content);
}

fn has_conflict(marks: &Marks) -> bool {
    marks.values().flatten().any(|said| said.contains("AGAINST"))
}

/// Text with all that CSV, a spreadsheet or a terminal treats specially.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = [
        "'",
        "=",
        "-",
        "+",
        "@",
        "\"",
        "=\"",
        ";;;;;;;;",
        ";student;exercise;criterion;",
        "|",
        "\t",
        ",",
        "\n",
        "\r",
        " ",
        "1",
        "é",
        "\u{feff}",
        "\0",
        "\x1b[2J",
        "\u{202e}",
        "王",
    ];
    vec(prop_oneof![4 => prop::sample::select(pieces.to_vec()).prop_map(String::from), 1 => ".{0,4}"], 0..8).prop_map(|it| it.concat())
}

fn any_mark() -> impl Strategy<Value = HandMark> {
    let score = prop_oneof![
        Just(("", "", None)),
        Just(("style", "", None)),
        (-1000.0..1000.0).prop_map(|points| ("", "", Some(points))),
        (0.0..2.0).prop_map(|points| ("style", "", Some(points))),
        prop::sample::select(LEVELS.to_vec()).prop_map(|level| ("style", level, None)),
    ];
    let place = ("['=-]?[a-z ,\"]{0,5}", prop::option::of(1..5000_usize));
    (score, place, awkward_text()).prop_map(
        |((criterion, level, points), (file, line), comment)| HandMark {
            level: level.into(),
            points,
            file,
            line,
            comment,
            ..HandMark::vacant("ex", criterion)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        // Each case writes to disk, so there are fewer than usual. PROPTEST_CASES raises the number.
        cases: ProptestConfig::default().cases / 5,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_sheet_and_the_journal_read_back_as_they_were_written(marks in vec((0..3_usize, any_mark()), 1..12)) {
        let (folder, mut written) = (Folder::after(&[]), Vec::new());
        folder.change(|journal| {
            for (student, mark) in marks {
                if let Some(mark) = checked(mark, &class()).ok().filter(|mark| !mark.is_vacant()) {
                    add(journal, STUDENTS[student], mark);
                }
            }
            written = journal.entries().to_vec();
        });
        // Reading the sheet finds no change in it, and it alone is enough to have every mark back.
        prop_assert_eq!(folder.sync(&[]).entries().to_vec(), written);
        let marks = folder.marks();
        fs::remove_file(folder.0.path().join("store/journal.jsonl")).unwrap();
        prop_assert_eq!(folder.marks(), marks);
    }

    #[test]
    fn a_save_that_is_cut_short_loses_only_itself(first in actions(), last in actions(), cut in 1..50_usize) {
        let folder = Folder::after(&first);
        let (path, before) = (folder.0.path().join("store/journal.jsonl"), folder.copy());
        folder.act(&last);
        let (whole, sheet) = (fs::read(&path).unwrap_or_default(), fs::read(before.sheet()).unwrap());
        prop_assume!(folder.marks() != before.marks());
        fs::write(&path, &whole[..whole.len() - cut]).unwrap();
        fs::write(folder.sheet(), sheet).unwrap();
        prop_assert_eq!(folder.marks(), before.marks());
        folder.act(&last);
        prop_assert_eq!(fs::read(&path).unwrap(), whole);
    }

    #[test]
    fn what_one_side_alone_changed_is_taken(start in actions(), changes in actions_and_rewordings()) {
        let course = Folder::after(&start);
        let (copy, by_mail) = (course.copy(), course.copy());
        copy.act(&changes);
        course.merge(&copy);
        prop_assert_eq!(course.marks(), copy.marks());
        by_mail.merge_sheet(&copy);
        prop_assert_eq!(by_mail.marks(), copy.marks());
    }

    #[test]
    fn an_unchanged_copy_or_a_stale_sheet_changes_nothing(start in actions(), changes in actions_and_rewordings()) {
        let course = Folder::after(&start);
        let copy = course.copy();
        course.act(&changes);
        let marks = course.marks();
        course.merge_sheet(&copy);
        course.merge(&copy);
        fs::copy(copy.sheet(), course.sheet()).unwrap();
        prop_assert_eq!(course.marks(), marks);
    }

    #[test]
    fn changes_to_different_students_never_conflict(start in actions(), here in actions(), there in actions()) {
        let course = Folder::after(&start);
        let (copy, both) = (course.copy(), course.copy());
        let here: Vec<_> = here.into_iter().filter(|(student, _)| *student == 0).collect();
        let there: Vec<_> = there.into_iter().filter(|(student, _)| *student != 0).collect();
        course.act(&here);
        copy.act(&there);
        both.act(&[here, there].concat());
        let by_mail = course.copy();
        course.merge(&copy);
        by_mail.merge_sheet(&copy);
        prop_assert_eq!(course.marks(), both.marks());
        prop_assert_eq!(by_mail.marks(), both.marks());
    }

    #[test]
    fn the_order_of_merges_makes_no_difference(start in actions(), changes in vec(actions_and_rewordings(), 3)) {
        let course = Folder::after(&start);
        let copies = [course.copy(), course.copy(), course.copy()];
        for (copy, changes) in copies.iter().zip(&changes) {
            copy.act(changes);
        }
        for copy in &copies {
            course.merge(copy);
        }
        copies[2].merge(&copies[1]);
        copies[2].merge(&copies[0]);
        prop_assert_eq!(course.marks(), copies[2].marks());
    }

    #[test]
    fn merging_again_changes_nothing_and_a_settled_conflict_stays_settled(
        start in actions(),
        here in actions_and_rewordings(),
        there in actions_and_rewordings(),
        is_by_mail: bool,
    ) {
        let course = Folder::after(&start);
        let copy = course.copy();
        course.act(&here);
        copy.act(&there);
        let merge = || if is_by_mail { course.merge_sheet(&copy) } else { course.merge(&copy) };
        merge();
        let merged = course.marks();
        merge();
        prop_assert_eq!(course.marks(), merged);
        course.settle();
        let settled = course.marks();
        prop_assert!(!has_conflict(&settled));
        merge();
        prop_assert_eq!(course.marks(), settled);
    }

    #[test]
    fn a_copy_can_be_mailed_again_and_again(start in actions(), rounds in vec(actions(), 1..4)) {
        let course = Folder::after(&start);
        let copy = course.copy();
        for changes in &rounds {
            copy.act(changes);
            course.merge_sheet(&copy);
            prop_assert_eq!(course.marks(), copy.marks());
        }
    }
}
