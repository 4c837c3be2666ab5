//! Whatever Fairmark writes, it reads back the same. The snapshots, the journal and `rubric.csv` have
//! such properties beside their code, and the gradebooks in `round_trip`.

use std::collections::BTreeMap;
use std::fs;

use predicates::str::contains;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// Text with all that CSV, JSON, TOML or a spreadsheet treats specially, and that can name a folder.
fn awkward_name() -> impl Strategy<Value = String> {
    "['=+@0a][-'=\",;|#<&\\[0aé王 ]{0,6}[0-9]"
}

fn awkward_bytes() -> impl Strategy<Value = Vec<u8>> {
    let pieces: [&[u8]; 13] = [
        b"'''",
        b"\"\"\"",
        b"\"",
        b"\\",
        b"\r\n",
        b"\r",
        b"\n",
        b"\t",
        b" ",
        b"\x1b\x7f",
        b"\xef\xbb\xbf",
        b"<<a>>",
        b"\xc3\xa9",
    ];
    let piece = prop_oneof![9 => prop::sample::select(pieces.to_vec()).prop_map(Vec::from), 1 => vec(any::<u8>(), 1)];
    vec(piece, 0..8).prop_map(|pieces| pieces.concat())
}

fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

/// Every file that people are given from a results folder.
fn outputs(project: &Project, folder: &str) -> BTreeMap<String, String> {
    let feedback = fs::read_dir(project.path(folder).join("feedback")).unwrap().flatten();
    let feedback = feedback.map(|file| format!("feedback/{}", file.file_name().display()));
    let names = feedback.chain(["grades.csv", "report.html"].map(String::from));
    names.map(|name| (name.clone(), project.read(&format!("{folder}/{name}")))).collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 6,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    })]

    #[test]
    fn the_store_alone_gives_every_output_again(
        class in btree_map(awkward_name(), (awkward_bytes(), -9.0..9.0_f64), 1..4),
        column in awkward_name(),
    ) {
        let project = course();
        let mut adjustments = "student,points,reason\n".to_owned();
        for (name, (printed, points)) in &class {
            let script = [b"cat <<'END'\n", &printed[..], b"\nEND\n"].concat();
            project.write(&format!("class/{name}/ex.sh"), script);
            adjustments += &format!("{},{points},{}\n", quoted(&format!("'{name}")), quoted(&column));
        }
        project.write("mine.csv", adjustments).write("book.csv", format!("Student,{}\n", quoted(&format!("Lab {column}"))));
        let column = shlex::try_quote(&format!("Lab {column}")).unwrap().into_owned();
        let book = project.read("book.csv") + &class.keys().map(|name| quoted(&format!("'{name}")) + ",\n").collect::<String>();
        grade(project.write("book.csv", book), &format!("--adjustments mine.csv --gradebook book.csv --column {column}")).success();
        let (written, filled) = (outputs(&project, "out"), project.read("out/gradebook.csv"));

        project.fairmark("merge out --out again").assert().success();
        prop_assert_eq!(outputs(&project, "again"), written.clone());
        grade(&project, "--as-before").success().stderr(contains("Judged 0 cases"));
        prop_assert_eq!(project.read("out/grades.csv"), written["grades.csv"].clone());
        prop_assert_eq!(project.read("out/gradebook.csv"), filled);

        // Staff copy the ids out of grades.csv into sheets of their own.
        let ids = table(&project, "out/grades.csv").into_keys();
        let rows = ids.map(|id| format!("{},3,Set\n", quoted(&id))).collect::<String>();
        grade(project.write("mine.csv", format!("student,total,reason\n{rows}")), "--as-before").success();
        prop_assert!(table(&project, "out/grades.csv").values().all(|row| row["total"] == "3"));
    }

    #[test]
    fn a_case_that_is_written_gives_the_program_the_same_input(inputs in vec(awkward_bytes(), 1..10)) {
        let project = Project::recorded("cksum", "");
        for (nth, input) in inputs.iter().enumerate() {
            let sum = assert_cmd::Command::new("cksum").write_stdin(input.clone()).output().unwrap().stdout;
            project.write(&format!("pairs/{nth}.in"), input).write(&format!("pairs/{nth}.out"), sum);
        }
        project.fairmark("add ex --import pairs").assert().success();
        project.fairmark("check ex reference.sh").assert().success();
    }
}
