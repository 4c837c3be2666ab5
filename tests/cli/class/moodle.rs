//! Moodle's worksheet: its languages, groups, dates and comments.

use predicates::prelude::*;
use predicates::str::contains;

use super::*;

const LATE: &str = "--due '2026-03-03 12:00 Europe/Prague' --penalty 1/day";

fn hand_in(project: &Project, owner: &str, work: &str) {
    project.write(&format!("class/{owner}_assignsubmission_file/ex.sh"), work);
}

#[test]
fn a_translated_worksheet_gives_times_extensions_overrides_drafts_and_locks() {
    let project = course();
    let (monday, thursday) = ("pondělí, 2. března 2026, 23.59", "čtvrtek, 5. března 2026, 09.00");
    let friday = "pátek, 6. března 2026, 23.59";
    let mut sheet =
        "ID,Celý název,E-mail,Stav,Od,Termín,Konec,Známka,Maximum,Lze změnit,Odevzdáno,\
                     Hodnoceno,Komentář\n"
            .to_owned();
    for (number, status, due, can_change, submitted) in [
        (1, "Odesláno".to_owned(), monday, "Ano", "úterý, 3. března 2026, 09.00"),
        (2, "Odesláno - 2 dny po termínu".to_owned(), monday, "Ano", thursday),
        (3, format!("Odesláno – Prodlouženo do: {friday}"), monday, "Ano", thursday),
        (4, "Odesláno".to_owned(), friday, "Ano", thursday),
        (5, "Návrh (neodesláno)".to_owned(), monday, "Ano", monday),
        (6, "Odesláno".to_owned(), monday, "Ne", monday),
    ] {
        hand_in(&project, &format!("Ukázka Dvořák_{number}"), RIGHT);
        sheet += &format!(
            "Účastník {number},Ukázka Dvořák,{number}@example.org,\"{status}\",-,\"{due}\",-,,\
             \"10,00\",{can_change},\"{submitted}\",-,\n"
        );
    }
    project.write("book.csv", encoding_rs::WINDOWS_1250.encode(&sheet).0);
    grade(&project, &format!("--gradebook book.csv --column Známka {LATE}"))
        .success()
        .stdout(contains("Locked in the gradebook, and left so: 1\n  Ukázka Dvořák (6)"));
    let expected = "1=10/ 2=8/ 3=10/ 4=10/ 5=10/draft 6=10/";
    assert_eq!(marks(&project, "total flags"), expected);
    let filled = std::fs::read(project.path("out/gradebook.csv")).unwrap();
    project.write("out/gradebook.csv", &*encoding_rs::WINDOWS_1250.decode(&filled).0);
    assert_eq!(column(&project, "Známka"), "10 8 10 10 10 ");
    let late = &table(&project, "out/gradebook.csv")["Účastník 2"];
    assert_eq!(late["Celý název"], "Ukázka Dvořák");
    assert!(late["Komentář"].starts_with("Mark: 8 of 10 (cases 10, late penalty -2)"));

    grade(&project, &format!("--times book.csv {LATE}")).success();
    assert_eq!(marks(&project, "total flags"), expected);
    project.write("times.csv", "student,submitted\n2,2026-03-01 09:00\n");
    grade(&project, &format!("--gradebook book.csv --column Známka --times times.csv {LATE}"))
        .success();
    assert_eq!(marks(&project, "total"), "1=10 2=10 3=10 4=10 5=10 6=10");
}

#[test]
fn a_groups_number_is_never_taken_for_a_participants() {
    let project = course();
    hand_in(&project, "Team 1-1_13", RIGHT);
    hand_in(&project, "Standardgruppe", PARTLY);
    let mut sheet = "ID,Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Geändert\n".to_owned();
    for (number, group) in (11..).zip(["Team 1-1", "Team 1-1", "Team 11", "Standardgruppe"]) {
        sheet += &format!("Teilnehmer/in{number},Beispiel,a@example.org,Abgegeben,{group},,10,-\n");
    }
    project.write("book.csv", &sheet);
    let flags = "--gradebook book.csv --column Bewertung";
    grade(&project, flags).success().stdout(contains("to them: 1\n  Standardgruppe"));
    assert_eq!(column(&project, "Bewertung"), "10 10  4");
    let names: Vec<_> = feedback_zip(&project).into_keys().collect();
    assert_eq!(names, ["Team 1-1_13_assignsubmission_file/feedback.txt"]);

    project.write("book.csv", sheet.replace("Team 1-1", "Renamed"));
    grade(&project, flags).code(2).stderr(contains("Team 1-1 (13) has the number of Beispiel"));
    assert_eq!(column(&project, "Bewertung"), "   4");
}

#[test]
fn blind_marking_and_the_older_form_of_groups_go_by_number() {
    let project = course();
    hand_in(&project, "Team A-Participant_11", RIGHT);
    hand_in(&project, "Team A-Participant_12", RIGHT);
    project.write(
        "book.csv",
        "Identifier,Status,Group,Grade\nParticipant 11,,Team A,\nParticipant 12,,Team A,\n",
    );
    grade(&project, "--gradebook book.csv --column Grade").success();
    assert_eq!(column(&project, "Grade"), "10 10");
}

#[test]
fn only_an_empty_comment_or_our_own_is_written_over() {
    let project = course();
    hand_in(&project, "One_1", PARTLY);
    hand_in(&project, "Two_2", PARTLY);
    project.write(
        "book.csv",
        "Identifier,Full name,Grade,Feedback comments\nParticipant 1,One,,\nParticipant 2,Two,,- see me\n",
    );
    let flags = "--gradebook book.csv --column Grade";
    grade(&project, flags).success();
    project.write("book.csv", project.read("out/gradebook.csv"));
    hand_in(&project, "One_1", RIGHT);
    grade(&project, flags).success();
    let comments = "Mark: 10 of 10. The feedback file has the details. - see me";
    assert_eq!(column(&project, "Feedback comments"), comments);
}

#[test]
fn online_text_is_flagged_unless_the_file_is_there_too() {
    let project = course();
    hand_in(&project, "One_1", RIGHT);
    for owner in ["One_1", "Two_2"] {
        project.write(&format!("class/{owner}_assignsubmission_onlinetext/onlinetext.html"), RIGHT);
    }
    grade(&project, "").code(2).stdout(contains("Two_2_assign").and(contains("One_1").not()));
    assert_eq!(marks(&project, "total flags"), "1=10/ 2=/not-a-file");
}

#[test]
fn a_worksheet_that_cannot_take_the_marks_is_refused() {
    let project = course();
    hand_in(&project, "Example One_11", RIGHT);
    hand_in(&project, "Example Two_12", PARTLY);
    let refusal = |header: &str, maximum: &str| {
        let row =
            |id, name| format!("Participant {id},Example {name},Done,,\"{maximum}\",Yes,-,-\n");
        project.write("book.csv", format!("{header}\n{}{}", row(11, "One"), row(12, "Two")));
        let run = grade(&project, "--gradebook book.csv --column Grade").code(2);
        String::from_utf8(run.get_output().stderr.clone()).unwrap()
    };
    let english = "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed,\
                   Last modified (submission),Last modified (grade)";
    let translated = "ID,Nom,Statut,Grade,Barème,Modifiable,Remis,Noté";
    let on_a_scale = refusal(&english.replace("Maximum grade", "Scale"), "Not yet\nDone");
    assert_eq!(refusal(translated, "Not yet\nDone"), on_a_scale);
    let out_of_five = refusal(english, "5.00");
    project.write("out/adjustments.csv", "student,points,reason\n11,1,Neat\n");
    insta::assert_snapshot!(on_a_scale + &out_of_five + &refusal(english, "10.00"));
    assert_eq!(project.read("out/gradebook.csv"), project.read("book.csv"));
}
