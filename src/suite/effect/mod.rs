//! Finds a key that has no effect on its cases. An author who wrote it believes that something is
//! checked or tolerated, and it is not.
//!
//! Each table is taken apart whole here, so a new key does not compile until it says where it acts.
//! `record` and `verify` ask. `check` and `grade` do not, so that no class waits for a tidier suite.

mod compare;
mod key;

use compare::{Stream, check_compare};
use key::refuse_idle;

use super::mistake::{Mistake, within};
use super::tables::{CaseTable, ExerciseTable, StepTable};
use crate::language;
use crate::model::{Action, Case, Exercise, InputPart, Inspection, MemoryCheck, Stdin};

/// `exercise` was made from `table`.
pub fn check(table: &ExerciseTable, exercise: &Exercise) -> Result<(), Mistake> {
    for (own, case) in table.case.iter().zip(&exercise.cases) {
        within(own, |own| check_case(own, case))?;
    }
    // A new exercise has no cases yet, and a student's copy lacks the hidden ones.
    if exercise.cases.is_empty() || table.hidden_points.is_some() {
        return Ok(());
    }
    check_exercise(table, exercise)
}

fn check_exercise(table: &ExerciseTable, exercise: &Exercise) -> Result<(), Mistake> {
    let ExerciseTable {
        flags,
        calls,
        repl_setup,
        memory_check,
        race_check,
        network,
        interactor,
        near_miss,
        terminal,
        prompt,
        checker,
        script,
        limits,
        compare,
        statistics,
        case: case_tables,
        // Their cases are among the others by now.
        folder: _,
        group: _,
        // These say what the exercise is, and hold whatever its cases are.
        title: _,
        file: _,
        reference: _,
        points: _,
        assignment: _,
        part: _,
        statement: _,
        starter: _,
        extra_files: _,
        support: _,
        libraries: _,
        exact_name: _,
        build: _,
        build_steps: _,
        run: _,
        hidden_feedback: _,
        hidden_points: _,
        generator: _,
        sample: _,
        rubric: _,
        // Each framework refuses the keys of this table that it does not read.
        tests: _,
        student_tests: _,
    } = table;
    let generated = exercise.generator.as_ref().map(|generator| {
        let mut case = exercise.blank_case.clone();
        case.input.writes.clone_from(&generator.writes);
        case
    });
    let mut parts = exercise.generator.iter().flat_map(|generator| &generator.parts);
    let generates_calls = parts.any(|part| matches!(part, InputPart::Call));
    let cases: Vec<_> = exercise.cases.iter().flat_map(Case::parts).chain(&generated).collect();
    let any = |acts: fn(&Case) -> bool| cases.iter().any(|case| acts(case));
    let has_transcript = case_tables.iter().any(|case| case.get_ref().transcript.is_some());
    let own = language::of(&exercise.file);
    let place = "any case of this exercise";
    let keys = [
        (
            "memory_check",
            memory_check.as_ref().is_some_and(|level| *level.get_ref() != MemoryCheck::Off),
            own.is_none_or(|it| it.sanitizer_flags().is_some()) && any(runs_code),
            "a case that runs C or C++",
        ),
        (
            "memory_check",
            exercise.memory_check == Some(MemoryCheck::AllFreed),
            any(|case| runs_code(case) && case.call().is_none() && case.repl().is_none()),
            "a case that runs a whole program, or the level \"leaks\"",
        ),
        ("race_check", *race_check, any(runs_code), "a case that runs C or C++"),
        ("network", *network, any(runs_code), "a case that runs the submission"),
        (
            "interactor",
            interactor.is_some(),
            cases.iter().any(|case| case.interactor() == interactor.as_ref()),
            "a plain run with no `dialogue` or `transcript`",
        ),
        (
            "flags",
            !flags.is_empty(),
            own.is_none_or(|it| !it.is_interpreted())
                && (exercise.build.is_none() || any(|case| !matches!(case.action, Action::Run))),
            "a compiler that Fairmark starts itself, and not a `build`",
        ),
        ("calls", *calls, generates_calls || any(|case| case.call().is_some()), "a `call`"),
        (
            "near_miss",
            near_miss.as_ref().is_some_and(|share| share.get_ref().0 > 0.0),
            any(|case| case.repl().is_none() && Stream::ALL.iter().any(|it| it.has_text(case))),
            "a run or a `call` whose output is compared with an expected one",
        ),
        ("terminal", *terminal, any(is_on_terminal), "a case that runs the program on typed lines"),
        ("repl_setup", repl_setup.is_some(), any(|case| case.repl().is_some()), "a `repl`"),
        ("prompt", prompt.is_some(), has_transcript, "a `transcript`"),
        (
            "checker",
            checker.is_some(),
            any(|case| case.checker().is_some() && Stream::Stdout.is_read(case)),
            "a run or a `call` with no `statistics`",
        ),
        ("script", script.is_some(), any(|case| case.script_form.is_some()), "a plain run"),
        ("limits", limits.is_set(), any(runs_code), "a case that runs the submission"),
        (
            "statistics",
            statistics.is_some(),
            any(|case| case.statistics().is_some()),
            "a case with `statistics` of its own",
        ),
    ];
    refuse_idle(&keys, place)?;
    check_compare(compare.as_ref(), &cases, place)
}

fn check_case(table: &CaseTable, case: &Case) -> Result<(), Mistake> {
    let CaseTable {
        prompt,
        transcript,
        files,
        ignore_changes,
        network,
        limits,
        compare,
        step: steps,
        // These hold for a case of any kind.
        name,
        title: _,
        hint: _,
        points: _,
        hidden: _,
        needs: _,
        // These choose the kind.
        call: _,
        repl: _,
        defines: _,
        source: _,
        style: _,
        growth: _,
        statistics: _,
        // A case that could not use one of these does not load. See `clashes` and `case`.
        stdin: _,
        stdin_file: _,
        dialogue: _,
        terminal: _,
        args: _,
        env: _,
        expected_file: _,
        expected_text: _,
        status: _,
        raises: _,
        writes: _,
        interactor: _,
        checker: _,
        given: _,
        plots: _,
        after_main: _,
        optional: _,
        // Nobody writes these.
        shares_compare: _,
        is_step: _,
    } = table;
    let starts_a_program = !matches!(case.action, Action::Inspect(Inspection::Source(_)));
    let arguments = case.call().and_then(|call| call.arguments.as_ref());
    let place = format!("the case `{name}`");
    let keys = [
        ("prompt", prompt.is_some(), transcript.is_some(), "a `transcript`"),
        ("network", *network, runs_code(case), "a case that runs the submission"),
        ("files", !files.is_empty(), starts_a_program, "a case that runs something"),
        ("limits", limits.is_set(), starts_a_program, "a case that runs something"),
        (
            "ignore_changes",
            *ignore_changes,
            arguments.is_some_and(|all| !all.is_empty()),
            "a `call` with arguments",
        ),
    ];
    refuse_idle(&keys, &place)?;
    check_compare(compare.as_ref(), &case.parts(), &place)?;
    for (number, (table, step)) in (1..).zip(steps.iter().zip(case.steps())) {
        // Any step can use each of the others.
        let StepTable {
            compare,
            run: _,
            args: _,
            stdin: _,
            dialogue: _,
            env: _,
            status: _,
            writes: _,
            background: _,
            wait_for_port: _,
        } = table;
        check_compare(compare.as_ref(), &[&step.case], &format!("step {number} of `{name}`"))?;
    }
    Ok(())
}

fn runs_code(case: &Case) -> bool {
    !matches!(case.action, Action::Inspect(_))
}

fn is_on_terminal(case: &Case) -> bool {
    Stream::Stdout.is_read(case)
        && matches!(case.input.stdin, Stdin::Dialogue { terminal: true, .. })
}
