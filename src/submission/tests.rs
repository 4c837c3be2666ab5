//! Finding work in real folders and archives.

use std::io::{Cursor, Write};

use proptest::prelude::*;
use zip::write::SimpleFileOptions;

use super::{Submission, Tree, Work};
use crate::base::disk;
use crate::suite;

type Files<'a> = [(&'a str, &'a [u8])];

fn zipped(files: &Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tarred(name: &str, bytes: &[u8]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    let mut header = tar::Header::new_gnu();
    header.set_size(bytes.len() as u64);
    tar.append_data(&mut header, name, bytes).unwrap();
    tar.into_inner().unwrap().finish().unwrap()
}

fn folder(files: &Files) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files.iter() {
        disk::write(&folder.path().join(name), bytes).unwrap();
    }
    folder
}

fn handed_in(folder: &tempfile::TempDir) -> Submission {
    let exercise = suite::example("extra_files = ['Makefile', '*.h']\n[[case]]\nname = 'a'");
    Tree::open(folder.path()).unwrap().find_handed_in(&exercise.unwrap())
}

/// The files found, as `name=contents`, or the sentence that says why there are none.
fn outcome(submission: Submission) -> String {
    match submission.work {
        Work::Files(files) => {
            let show =
                |file: &crate::model::File| format!("{}={}", file.path, disk::decode(&file.bytes));
            files.iter().map(show).collect::<Vec<_>>().join(" ")
        }
        other => format!("{other:?}"),
    }
}

fn found(files: &Files) -> String {
    outcome(handed_in(&folder(files)))
}

#[test]
fn work_is_found_in_nested_folders_and_archives() {
    let inner = zipped(&[("hw/EXAMPLE.c.txt", b"x\r\n"), ("__MACOSX/hw/._example.c", b"junk")]);
    let submission = handed_in(&folder(&[("a/hw.tar.gz", &tarred("hw.zip", &inner))]));
    assert_eq!(submission.misnamed.as_deref(), Some("EXAMPLE.c.txt"));
    assert_eq!(submission.repairs.len(), 3, "{:?}", submission.repairs);
    assert_eq!(outcome(submission), "example.c=x\n");
}

#[test]
fn numbers_from_an_lms_come_off_every_file() {
    let files: &Files =
        &[("example-2.c", b"list.h"), ("list-1.h", b"l"), ("Makefile-1", b"m"), ("a.txt", b"")];
    let submission = handed_in(&folder(files));
    assert_eq!(submission.misnamed, None);
    assert_eq!(outcome(submission), "example.c=list.h Makefile=m list.h=l");
}

#[test]
fn two_different_candidates_go_to_a_person() {
    assert!(found(&[("example.c", b"1"), ("example-1.c", b"2")]).starts_with("Ambiguous"));
    assert!(found(&[("a/example.c", b"1"), ("b/example.c", b"2")]).contains("a/example.c and b/"));
    assert_eq!(found(&[("example.c", b"1\n"), ("old/example.c", b"1\r\n")]), "example.c=1\n");
}

#[test]
fn in_ones_own_folder_the_right_name_wins() {
    let folder = folder(&[("example.c", b"1"), ("old/example.c", b"2")]);
    let exercise = suite::example("[[case]]\nname = 'a'").unwrap();
    assert_eq!(outcome(Tree::open(folder.path()).unwrap().find(&exercise)), "example.c=1");
}

#[test]
fn an_absence_says_what_was_there() {
    assert!(found(&[("a.txt", b""), ("example.docx", b"")]).contains("example.docx and a.txt"));
    assert!(found(&[("example.c", b"%PDF-1.4")]).starts_with("Missing(\"example.c is a PDF"));
}

#[test]
fn each_limit_is_named() {
    let nested = (0..4)
        .fold(("example.c", Vec::new()), |(name, bytes), _| ("a.zip", zipped(&[(name, &bytes)])));
    let bomb = zipped(&[("example.c", &vec![b' '; 17 << 20])]);
    for (archive, reason) in [
        (nested.1, "limit of 3 archives"),
        (bomb, "limit of 16 MB"),
        (zipped(&[("../example.c", b"")]), "leads out"),
        (b"PK\x03\x04 and no more".to_vec(), "damaged"),
    ] {
        let found = found(&[("a.zip", &archive)]);
        assert!(found.starts_with("Missing") && found.contains(reason), "{found}");
    }
}

#[test]
fn an_archive_gives_what_the_same_tree_does_as_a_folder() {
    let names = |folder: &'static str| (0..10_050).map(move |n| format!("{folder}/{}/{n}", n / 99));
    let crowd: Vec<_> = names(".venv").chain(names("hw/deep/data")).collect();
    let mut files: Vec<(&str, &[u8])> = crowd.iter().map(|name| (&**name, &b""[..])).collect();
    files.push(("hw/example.c", b"x"));
    assert_eq!(found(&[("a.zip", &zipped(&files))]), "example.c=x");

    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    for (name, kind, target) in [
        ("./v2.txt", tar::EntryType::Regular, ""),
        ("./hw/example.c", tar::EntryType::Symlink, "../v2.txt"),
        ("./hw/list.h", tar::EntryType::Link, "./v2.txt"),
        ("./hw/out.h", tar::EntryType::Symlink, "/v2.txt"),
    ] {
        let mut header = tar::Header::new_gnu();
        header.set_entry_type(kind);
        header.set_size(u64::from(kind.is_file()));
        match kind.is_file() {
            true => tar.append_data(&mut header, name, &b"y"[..]).unwrap(),
            false => tar.append_link(&mut header, name, target).unwrap(),
        }
    }
    let tar = tar.into_inner().unwrap().finish().unwrap();
    for name in ["work.tar.gz", "work.tar-1.gz", "Work.TAR (2).gz", "work-1.tgz"] {
        assert_eq!(found(&[(name, &tar)]), "example.c=y list.h=y", "{name}");
    }
}

#[test]
fn bytecode_under_a_source_files_name_is_told_what_it_is() {
    for (bytes, kind) in [
        (&b"\xca\xfe\xba\xbe\0\0\0\x3d\0\x1d"[..], "a compiled Java class file"),
        (b"\xa7\x0d\r\n\0\0\0\0\x10", "compiled Python bytecode"),
    ] {
        let found = found(&[("example.c", bytes)]);
        assert!(found.starts_with(&format!("Missing(\"example.c is {kind}.")), "{found}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn links_out_and_fifos_are_never_opened() {
    let (linked, piped, other) = (folder(&[]), folder(&[]), folder(&[("answer.c", b"secret")]));
    let link = linked.path().join("example.c");
    std::os::unix::fs::symlink(other.path().join("answer.c"), link).unwrap();
    assert!(outcome(handed_in(&linked)).contains("is a link"));
    let fifo = piped.path().join("example.c");
    rustix::fs::mkfifoat(rustix::fs::CWD, fifo, rustix::fs::Mode::RWXU).unwrap();
    assert!(outcome(handed_in(&piped)).contains("not a regular file"));
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn damage_never_changes_the_work_unnoticed(at: usize, byte: u8, as_zip: bool) {
        let text = b"int main(void) {}";
        let mut archive =
            if as_zip { zipped(&[("example.c", text)]) } else { tarred("example.c", text) };
        let at = at % archive.len();
        archive[at] = byte;
        let found = found(&[("a.zip", &archive)]);
        prop_assert!(found == "example.c=int main(void) {}" || found.starts_with("Missing"), "{found}");
    }
}
