//! What node:test and Jest share: the files as they are run, and the installed packages.

mod imports;
pub mod jest;
pub mod node;
mod outline;

use std::env;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde_json::Value;

use super::Context;
use super::parts::Part;
use crate::base::fault::Result;
use crate::base::paths;
use crate::language::{self, ToolCommand};
use crate::model::{File, Program, TestSet};
use crate::run::Tool;

const MANIFEST: &str = "package.json";
const SHARED: [(&str, &str); 2] = [
    (".fairmark/failures.cjs", include_str!("failures.cjs")),
    (".fairmark/session.cjs", include_str!("session.cjs")),
];

fn is_script(file: &File) -> bool {
    language::named("JavaScript").owns(&file.path)
}

/// Node, with the tests, the submission and these modules of ours. It has no arguments yet.
fn program(context: &Context, parts: &[Part], modules: &[(&str, &str)]) -> Result<Program> {
    let (host, mut files) = (&context.host, Vec::new());
    let folder = imports::folder_of_work(context);
    let moved = |file: &File| File { path: format!("{folder}{}", file.path), ..file.clone() };
    let work: Vec<_> = host.program.files.iter().map(moved).collect();
    for file in context.files {
        files.push(imports::adapted(file, &work, &folder, parts));
    }
    // Data files stay in the working folder too, where the work opens them.
    let data = host.program.files.iter().filter(|it| !is_script(it) && it.path != MANIFEST);
    let ours = SHARED.iter().chain(modules).map(|(path, text)| File::new(*path, *text));
    for file in work.into_iter().chain(data.cloned()).chain(ours) {
        if !files.iter().any(|earlier| paths::collide(&earlier.path, &file.path)) {
            files.push(file);
        }
    }
    let node = ToolCommand::new(Some(language::named("JavaScript").tool()?), [""; 0]).program;
    let mut program =
        Program { command: node.command, files: files.into(), ..host.program.clone() };
    let packages = package_folders(Some(context.set));
    program.env.extend(env::join_paths(&packages).map(|list| ("NODE_PATH".to_owned(), list)));
    program.env.push(("FAIRMARK_WORK".to_owned(), folder.into()));
    program.readable.extend(node.readable.into_iter().chain(packages));
    Ok(program)
}

/// The `node_modules` of the tests' folders, of the suite and of the folders above it; then those
/// of NODE_PATH; then the global ones.
fn package_folders(set: Option<&TestSet>) -> Vec<PathBuf> {
    let root = set.and_then(|set| std::path::absolute(set.folder.as_ref()?).ok());
    let first = set.and_then(|set| set.files.first()).map_or("", |file| paths::folder(&file.path));
    let nearest = root.map(|root| root.join(first));
    let around = nearest.iter().flat_map(|it| it.ancestors()).map(|it| it.join("node_modules"));
    let named = env::var_os("NODE_PATH").unwrap_or_default();
    let real = |name| Tool::find(&[name]).and_then(|tool| tool.path.canonicalize().ok());
    let holder =
        |jest: PathBuf| Some(jest.ancestors().find(|it| it.ends_with("node_modules"))?.to_owned());
    let global = |node: PathBuf| Some(node.parent()?.parent()?.join("lib/node_modules"));
    let installed =
        [real("jest").and_then(holder), real("node").and_then(global)].into_iter().flatten();
    let system = ["/usr/local/lib/node_modules", "/usr/share/nodejs"].map(PathBuf::from);
    let mut folders = Vec::new();
    for folder in around.chain(env::split_paths(&named)).chain(installed).chain(system) {
        let real = Some(folder).filter(|it| it.is_absolute()).and_then(|it| it.canonicalize().ok());
        folders.extend(real.filter(|it| !folders.contains(it) && it != Path::new("/")));
    }
    folders
}

/// Each package that the tests' package.json asks for, as npm takes it: `jest@^30.2.0`.
fn wanted_packages(set: &TestSet) -> Vec<String> {
    let manifests = set.files.iter().filter(|file| paths::name(&file.path) == MANIFEST);
    let manifests =
        manifests.filter_map(|file| serde_json::from_str::<Value>(&file.bytes.to_str_lossy()).ok());
    let mut wanted = Vec::new();
    for manifest in manifests {
        let lists = ["dependencies", "devDependencies"].map(|key| manifest[key].as_object());
        for (name, range) in lists.into_iter().flatten().flatten() {
            wanted.push(format!("{name}@{}", range.as_str().unwrap_or("*")));
        }
    }
    wanted
}

fn npm_install(packages: &[String]) -> Option<String> {
    let words = shlex::try_join(packages.iter().map(String::as_str)).ok()?;
    (!packages.is_empty()).then(|| format!("npm install --global -- {words}"))
}

/// Whether a file of the submission would be found in the place of an installed package.
fn is_package(file: &File) -> bool {
    file.path.split('/').any(|folder| folder == "node_modules")
}
