//! A class with awkward names goes through every layout, and each student gets their own mark back.

use std::fmt::Write as _;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const FIRST: [&str; 7] = ["Zoë", "Jean-Luc", "Anna_2", "3rd", "Late", "李", "Mary Jo"];
const LAST: [&str; 7] =
    ["Dvořák", "de la Cruz", "O'Example", "Team_1", "42", "Smith-77", "Attempt"];

#[derive(Debug)]
struct Pupil {
    first: &'static str,
    last: &'static str,
    /// The service's own number for them.
    number: usize,
    login: String,
    /// No two have the same, and 0 means that nothing was handed in.
    mark: usize,
}

/// One service's way to name work, and to list a student. `{mark}` is the cell to be filled.
struct Service {
    flags: &'static str,
    header: &'static str,
    row: &'static str,
    work: &'static str,
    /// An earlier attempt, which earns nothing.
    earlier: Option<&'static str>,
    /// The name by which the service would give them a feedback file.
    feedback: Option<&'static str>,
}

const CANVAS: Service = Service {
    flags: "--column Sums",
    header: "Student,ID,SIS User ID,SIS Login ID,Section,Sums (9)",
    row: "\"{last}, {first}\",{number},{next},{login},A,{mark}",
    work: "{canvas}_{number}_900{number}_ex.sh",
    earlier: None,
    feedback: Some("_{number}_900{number}_feedback.txt"),
};
const MOODLE: Service = Service {
    flags: "--column Note",
    header: "Identifiant,Nom complet,Courriel,Statut,Note,Note maximale,Modification (note)",
    row: "Participant{number},{first} {last},{login}@example.org,Remis,{mark},\"15,00\",-",
    work: "{moodle}_{number}_assignsubmission_file/ex.sh",
    earlier: None,
    feedback: Some("_{number}_assignsubmission_file"),
};
const BLACKBOARD: Service = Service {
    flags: "--column Sums",
    header: "Last Name,First Name,Username,Student ID,Sums [Total Pts: 15 Score] |9",
    row: "{last},{first},{login},{next},{mark}",
    work: "Lab_5_{login}_attempt_2026-03-02-09-00-00_ex.sh",
    earlier: Some("Lab_5_{login}_attempt_2026-03-01-23-00-00_ex.sh"),
    feedback: None,
};
const BRIGHTSPACE: Service = Service {
    flags: "--column Sums",
    header: "OrgDefinedId,Username,Last Name,First Name,Sums Points Grade <Numeric MaxPoints:15>,\
             End-of-Line Indicator",
    row: "#A{next},#{login},{last},{first},{mark},#",
    work: "{number}-77 - {login} - {first} {last} - Mar 2, 2026 1202 AM/ex.sh",
    earlier: Some("{number}-77 - {login} - {first} {last} - Mar 1, 2026 1159 PM/ex.sh"),
    feedback: Some("{number}-77 - {login} - "),
};
const FOLDERS: Service = Service {
    flags: "--column Sums",
    header: "User name,Last name,First name,Id number,Sums",
    row: "{login},{last},{first},{next},{mark}",
    work: "{login}/ex.sh",
    earlier: None,
    feedback: None,
};
const SERVICES: [Service; 13] = [
    CANVAS,
    MOODLE,
    Service { work: "{moodle}_{number}_assignsubmission_file_ex.sh", ..MOODLE },
    BLACKBOARD,
    Service { work: "Lab_5_{login}_attempt_2026-03-02-09-00-00/ex.sh", ..BLACKBOARD },
    Service { work: "Lab_5_{login}_attempt_2026-03-02-09-00-00.zip", ..BLACKBOARD },
    Service {
        work: "{login}/Lab_5_{login}_attempt_2026-03-02-09-00-00_ex.sh",
        earlier: Some("{login}/Lab_5_{login}_attempt_2026-03-01-23-00-00_ex.sh"),
        ..BLACKBOARD
    },
    BRIGHTSPACE,
    Service {
        work: "{number}-77 - {login} - {first} {last} - Mar 2, 2026 926 AM - ex.sh",
        ..BRIGHTSPACE
    },
    Service {
        work: "{number}-77 - {login} - {first} {last} - 2 March 2026 1726.zip",
        ..BRIGHTSPACE
    },
    FOLDERS,
    Service {
        work: "submission_{number}/ex.sh",
        header: "SID,Last name,First name,Other,Sums",
        ..FOLDERS
    },
    Service {
        flags: r"--column Sums --pattern 'lab\d/(?<name>.+)\((?<id>.+)\)'",
        work: "lab1/{last}, {first}({login})/files/ex.sh",
        ..FOLDERS
    },
];

impl Pupil {
    fn fill(&self, template: &str, mark: &str) -> String {
        let Self { first, last, number, login, .. } = self;
        let word = |c: char| c.is_alphanumeric() || c == '_';
        let canvas = format!("{last}{first}").to_lowercase().replace(|c| !word(c), "");
        [
            ("{first}", first.to_string()),
            ("{last}", last.to_string()),
            ("{number}", number.to_string()),
            // A number from another system, which is the next student's in this one.
            ("{next}", (number + 1).to_string()),
            ("{login}", login.clone()),
            ("{canvas}", canvas),
            ("{moodle}", format!("{first} {last}").replace('_', " ").replace('\'', "")),
            ("{mark}", mark.into()),
        ]
        .iter()
        .fold(template.to_owned(), |text, (key, value)| text.replace(key, value))
    }
}

/// The last two have the same name, and the first hands in nothing.
fn pupils() -> impl Strategy<Value = Vec<Pupil>> {
    let name = (select(&FIRST[..]), select(&LAST[..]), select(&["s_", "0", "x-y.", ""][..]));
    let marks = Just((1..16).collect::<Vec<_>>()).prop_shuffle();
    (prop::collection::vec(name, 6), marks, 1..200_usize).prop_map(|(mut names, marks, start)| {
        names.push(names[5]);
        let pupil = |(at, (first, last, prefix))| Pupil {
            first,
            last,
            number: start + at,
            login: format!("{prefix}{}", 7000 + at),
            mark: if at == 0 { 0 } else { marks[at] },
        };
        names.into_iter().enumerate().map(pupil).collect()
    })
}

/// Each of the four cases is worth a power of two, and this passes those that add up to `mark`.
fn script(mark: usize) -> String {
    format!("read n\necho $(({mark} / n % 2))\n")
}

fn download(service: &Service, pupils: &[Pupil]) -> Vec<u8> {
    let (mut files, mut metadata) = (Vec::new(), String::new());
    for pupil in pupils.iter().filter(|pupil| pupil.mark > 0) {
        let (name, work) = (pupil.fill(service.work, ""), script(pupil.mark).into_bytes());
        let work = if name.ends_with(".zip") { zipped(&[("ex.sh", &work)]) } else { work };
        files.push((name, work));
        files.extend(service.earlier.map(|name| (pupil.fill(name, ""), script(0).into_bytes())));
        let submitter =
            "submission_{number}:\n  :submitters:\n  - :name: {first} {last}\n    :sid: {login}";
        writeln!(metadata, "{}", pupil.fill(submitter, "")).unwrap();
    }
    if service.work.starts_with("submission_") {
        files.push(("submission_metadata.yml".into(), metadata.into_bytes()));
    }
    zipped(&files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(Config {
        cases: 4,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    fn each_student_gets_their_own_mark_and_feedback(pupils in pupils()) {
        let case = |n| format!("[[case]]\nname = 'c{n}'\nstdin = ['{n}']\npoints = {n}\n");
        let project = Project::recorded(&script(15), &[1, 2, 4, 8].map(case).concat());
        for service in SERVICES {
            let book = |is_filled: bool| {
                let rows = pupils.iter().map(|pupil| {
                    let mark = (is_filled && pupil.mark > 0).then(|| pupil.mark.to_string());
                    pupil.fill(service.row, &mark.unwrap_or_default()) + "\r\n"
                });
                format!("{}\r\n{}", service.header, rows.collect::<String>())
            };
            project.write("class", download(&service, &pupils)).write("book.csv", book(false));
            grade(&project, &format!("--gradebook book.csv {}", service.flags)).success();
            prop_assert_eq!(project.read("out/gradebook.csv"), book(true), "{}", service.work);

            let feedback = feedback_zip(&project);
            prop_assert_eq!(feedback.len(), pupils.len() - 1);
            for pupil in &pupils[1..] {
                let key = pupil.fill(service.feedback.unwrap_or("{login}.txt"), "");
                let (_, text) = feedback.iter().find(|(name, _)| name.contains(&key)).unwrap();
                let headline = format!("Mark: {} of 15", pupil.mark);
                prop_assert!(text.contains(&headline), "{}", text);
            }
            std::fs::remove_dir_all(project.path("out")).unwrap();
        }
    }
}
