//! Adapts the imports of a test file, so that a name which the submission lacks costs only the tests
//! that use it. Every line keeps its number.

use std::ops::Range;

use serde_json::json;

use super::is_script;
use crate::base::paths;
use crate::framework::Context;
use crate::framework::parts::{Part, tree_of};
use crate::language;
use crate::model::File;
use crate::syntax::{Binding, Node, Role};

/// A module's name may leave these out.
const ENDINGS: [&str; 5] = ["", ".js", ".cjs", ".mjs", "/index.js"];
/// Tests that a course has switched off this way are for students to switch on, one by one.
const SWITCHED_OFF: [&str; 3] = ["xtest", "xit", "xdescribe"];

/// The folder in which the tests look for the submission, as `src/` is for `../src/stack.js`.
pub fn folder_of_work(context: &Context) -> String {
    let main = &context.host.sources[0].path;
    let mut folders = Vec::new();
    for file in context.files.iter().filter(|file| is_script(file)) {
        let Some(tree) = tree_of(file) else { continue };
        for path in tree.all(Role::Import).filter_map(|import| target(file, import)) {
            let folder = ENDINGS
                .iter()
                .find_map(|end| Some(format!("{path}{end}").strip_suffix(main)?.to_owned()));
            folders.extend(
                folder.filter(|it| (it.is_empty() || it.ends_with('/')) && !it.starts_with("..")),
            );
        }
    }
    folders.into_iter().next().unwrap_or_default()
}

/// `work` are the submission's files, in `folder`.
pub fn adapted(file: &File, work: &[File], folder: &str, parts: &[Part]) -> File {
    let Some(tree) = tree_of(file).filter(|_| is_script(file)) else { return file.clone() };
    let mut edits: Vec<(Range<usize>, String)> = Vec::new();
    for import in tree.all(Role::Import) {
        let Some(source) = source(import) else { continue };
        if source.plain_text() == Some("node:test") {
            let up = "../".repeat(file.path.matches('/').count());
            edits.push((source.range(), format!("'./{up}.fairmark/node-test.cjs'")));
        }
        let is_meant =
            |path: &str, own: &File| ENDINGS.iter().any(|end| own.path == format!("{path}{end}"));
        let module =
            target(file, import).and_then(|path| work.iter().find(|own| is_meant(&path, own)));
        let is_top_level = |node: &Node| node.parent() == Some(tree.root());
        let statement = [import].into_iter().chain(import.ancestors()).take(4).find(is_top_level);
        let Some((module, statement)) = module.zip(statement) else { continue };
        let names = names_taken(import);
        let exported = exported_by(module);
        if names.iter().all(|(member, _)| exported.iter().any(|name| name == member)) {
            continue;
        }
        let mut text = statement.text().to_owned();
        // An ES module that asks for a name which is not there is refused as a whole.
        if import.kind() == "import_statement" {
            let whole = format!("$fairmark{}", import.id());
            let pairs: Vec<_> =
                names.iter().map(|(member, name)| format!("{member}: {name}")).collect();
            let lines = "\n".repeat(text.matches('\n').count());
            text = format!(
                "import * as {whole} from {}; const {{ {} }} = {whole}{lines}",
                source.text(),
                pairs.join(", ")
            );
        }
        for (member, name) in names {
            let users = parts
                .iter()
                .filter(|it| it.is_test() && it.file == file.path && it.words.contains(name));
            let lines: Vec<_> = users.map(|part| part.lines).collect();
            let owner = &module.path[folder.len()..];
            let use_of_it =
                json!({ "owner": owner, "name": member, "file": file.path, "lines": lines });
            text += &format!("; globalThis.$fairmark.needs({name}, {use_of_it});");
        }
        edits.push((statement.range(), text));
    }
    for call in tree.all(Role::Call) {
        let first = call.tokens().next().filter(|first| SWITCHED_OFF.contains(&first.text()));
        edits.extend(
            first.map(|first| (first.range(), format!("globalThis.{}", &first.text()[1..]))),
        );
    }
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let (mut bytes, mut done) = (Vec::new(), 0);
    for (place, text) in edits {
        if place.start >= done {
            bytes.extend([&file.bytes[done..place.start], text.as_bytes()].concat());
            done = place.end;
        }
    }
    bytes.extend(&file.bytes[done..]);
    File { bytes, ..file.clone() }
}

fn source(import: Node<'_>) -> Option<Node<'_>> {
    import.field("source").or_else(|| import.field("arguments")?.parts().next())
}

/// The path that a relative import leads to, perhaps without its ending.
fn target(file: &File, import: Node) -> Option<String> {
    let name = source(import)?.plain_text().filter(|name| name.starts_with('.'))?;
    Some(paths::join(paths::folder(&file.path), name))
}

/// Each member that an import takes, and the name that it gives it. There are none if it also takes
/// the module as a whole, or takes members apart.
fn names_taken(import: Node<'_>) -> Vec<(&str, &str)> {
    let all = language::named("JavaScript").imports(import.tree());
    let is_statement = import.kind() == "import_statement";
    let names = all.into_iter().filter(|one| one.node == import).map(|one| {
        let Binding::Name(name) = one.binding else { return None };
        let member = one.member.or(is_statement.then_some("default"))?;
        name.chars().all(|c| c.is_alphanumeric() || "_$".contains(c)).then_some((member, name))
    });
    let takes_whole = import.descendants().any(|node| node.kind() == "namespace_import");
    names.collect::<Option<_>>().filter(|_| !takes_whole).unwrap_or_default()
}

/// The names that a module plainly exports. It may export more.
fn exported_by(module: &File) -> Vec<String> {
    let Some(tree) = tree_of(module) else { return Vec::new() };
    let mut names = Vec::new();
    for export in tree.root().parts().filter(|node| node.kind() == "export_statement") {
        if let Some(default) = export.children().find(|word| word.text() == "default") {
            names.push(default);
            continue;
        }
        for part in export.parts() {
            let named =
                [part].into_iter().chain(part.parts().filter(|it| it.kind() != "class_heritage"));
            names.extend(named.filter_map(|node| node.field("alias").or(node.field("name"))));
        }
    }
    names.into_iter().map(|name| name.text().to_owned()).collect()
}
