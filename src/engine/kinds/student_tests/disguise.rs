//! Makes the solutions look alike to a test that examines their files.

use crate::base::digest::Digest;
use crate::language;
use crate::model::{File, StudentTests};
use crate::syntax::{Node, Role, Tree};

/// Sizes are rounded up to these, so that adding a fault seldom changes the other solutions.
const LINES: usize = 64;
const BYTES: usize = 2048;

/// Each has the subject's name, no comments, and as many lines and bytes as any other. With another
/// `salt` it is the same program in other bytes, which shows up a test that goes by a digest.
pub fn disguised(solution: &File, tests: &StudentTests, salt: usize) -> File {
    let file = File { path: tests.subject.clone(), ..solution.clone() };
    let is_text =
        str::from_utf8(&file.bytes).is_ok() && language::document::named(&file.path).is_none();
    let tree = language::parse(&file).filter(|tree| is_text && tree.is_read());
    let Some((tree, language)) = tree.zip(language::of_any(&file.path)) else { return file };
    let mut text = without_comments(&tree);
    let [lines, bytes] = tests.largest;
    let lines = (lines + 1).next_multiple_of(LINES);
    text += &"\n".repeat(lines.saturating_sub(text.matches('\n').count()).max(1));
    let [open, close] = &language.grammar().facts().comment_around;
    let filler = Digest::default().part(salt.to_string()).finish();
    let size = (bytes + lines + filler.len()).next_multiple_of(BYTES);
    text += open;
    text.extend(filler.chars().cycle().take(size.saturating_sub(text.len())));
    File { bytes: format!("{text}{close}\n").into_bytes(), ..file }
}

/// A comment may well say where the fault is. Lines keep their numbers.
fn without_comments(tree: &Tree) -> String {
    let is_comment = |node: Node| {
        node.is(Role::Comment) && node.kind().ends_with("comment") && !node.text().starts_with("#!")
    };
    let (mut text, mut copied) = (String::new(), 0);
    for comment in tree.root().walk(is_comment).filter(|node| is_comment(*node)) {
        text += &tree.text()[copied..comment.range().start];
        text.push(' ');
        text.extend(comment.text().matches('\n'));
        copied = comment.range().end;
    }
    text + &tree.text()[copied..]
}
