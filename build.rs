//! Rebuilds the harness when the suite that it embeds changes.

fn main() {
    for folder in ["cases", "snapshots", "statements", "starters"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
