//! The references still do what the snapshots say. After changing one, run
//! `cargo insta test --review`.

use std::fs;
use std::panic::catch_unwind;
use std::path::Path;

use assert_cmd::Command;
use tempfile::TempDir;
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The built-in suite, with snapshots of what its references do now.
fn recorded_afresh() -> TempDir {
    let suite = TempDir::new().unwrap();
    for folder in ["cases", "starters", "statements"] {
        for entry in WalkDir::new(Path::new(ROOT).join(folder)).into_iter().map(Result::unwrap) {
            let copy = suite.path().join(entry.path().strip_prefix(ROOT).unwrap());
            match entry.file_type().is_dir() {
                true => fs::create_dir(copy).unwrap(),
                false => fs::write(copy, fs::read(entry.path()).unwrap()).unwrap(),
            }
        }
    }
    let mut record = Command::new(env!("CARGO_BIN_EXE_fairmark"));
    record.args(["record", "--accept"]).current_dir(&suite).assert().success();
    suite
}

#[test]
fn the_references_match_their_snapshots() {
    let suite = recorded_afresh();
    let (mut asserted, mut differing) = (0, Vec::new());
    for entry in WalkDir::new(suite.path().join("snapshots")).min_depth(2) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&suite).unwrap();
        let text = fs::read_to_string(&path).unwrap();
        let (header, body) = text.split_once("\n---\n").unwrap();
        let description: String =
            serde_json::from_str(header.split_once("description: ").unwrap().1).unwrap();
        // Only Linux shows when a program is waiting for a line, which a dialogue's snapshot holds.
        if description.starts_with("typed") && !cfg!(target_os = "linux") {
            continue;
        }
        // One difference must not keep the others from being written for review.
        let outcome = catch_unwind(|| {
            insta::with_settings!({
                snapshot_path => Path::new(ROOT).join(name.parent().unwrap()),
                prepend_module_to_snapshot => false,
                omit_expression => true,
                description => &description,
            }, { insta::assert_snapshot!(name.file_stem().unwrap().to_str().unwrap(), body) })
        });
        asserted += 1;
        differing.extend(outcome.is_err().then(|| name.to_owned()));
    }
    assert!(asserted > 0);
    assert!(differing.is_empty(), "run `cargo insta review` for {differing:?}");
}
