//! The references still do what the snapshots say. After changing one, run
//! `cargo insta test --review`.

use std::panic::catch_unwind;
use std::path::Path;

#[test]
fn the_references_match_their_snapshots() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let recordings = fairmark::recordings(root, env!("CARGO_BIN_EXE_fairmark-reference")).unwrap();
    assert!(!recordings.is_empty());
    let mut differing = Vec::new();
    for fairmark::Recording { exercise, case, description, body } in &recordings {
        // One difference must not keep the others from being written for review.
        let asserted = catch_unwind(|| {
            insta::with_settings!({
                snapshot_path => root.join("snapshots").join(exercise),
                prepend_module_to_snapshot => false,
                omit_expression => true,
                description => description,
            }, { insta::assert_snapshot!(case.as_str(), body) })
        });
        differing.extend(asserted.is_err().then(|| format!("{exercise}/{case}")));
    }
    assert!(differing.is_empty(), "run `cargo insta review` for {differing:?}");
}
