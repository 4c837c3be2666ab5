//! The starters of the built-in exercises earn nothing, and lack only what their gap asks for.

use crate::support::{Project, has, repository};

const GAP: &str = "# ---- Your code starts here. ----\n";

fn fill(exercise: &str, file: &str, code: &str) {
    if !has("python3") {
        return;
    }
    let starter = std::fs::read_to_string(repository(&format!("starters/{file}"))).unwrap();
    let project = Project::new();
    let (status, result) = project.write(file, &starter).json(&format!("check {exercise}"));
    assert_eq!((status, result["score"].as_f64()), (1, Some(0.0)));
    project.write(file, starter.replace(GAP, &format!("{code}\n")));
    project.fairmark(&format!("check {exercise}")).assert().success();
}

#[test]
fn ttt_winner() {
    let code = r#"lines = [*board, *zip(*board), *zip(*[(r[i], r[2 - i]) for i, r in enumerate(board)])]
    marks = [a for a, b, c in lines if a == b == c != " "]
    print(f"Someone has won and it's {marks[0]}" if marks else "No one has won.")"#;
    fill("ttt-winner", "a5p1v1.py", code);
}

#[test]
fn dedup() {
    fill("dedup", "a5p2v1.py", "print(list(dict.fromkeys(items)))");
}

#[test]
fn full_house() {
    let code = r#"faces = [card % 13 for card in hand]
    print("Full house." if set(map(faces.count, faces)) == {2, 3} else "Not a full house.")"#;
    fill("full-house", "a5p3v1.py", code);
}
