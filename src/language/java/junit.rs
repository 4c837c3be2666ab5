//! Compiles a course's JUnit tests against a Java submission, and makes the program that runs them.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use include_dir::{Dir, include_dir};

use super::Java;
use crate::base::fault::{Context, Fault, Result};
use crate::base::paths;
use crate::language::{Host, Language, ToolCommand, find_tool};
use crate::model::{BuildError, File, Program, TestProgram};

static SOURCES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/language/java/junit");

const DRIVER: &str = ".fairmark/driver";
const RESOURCES: &str = ".fairmark/resources";
const EVENTS: &str = ".fairmark/events";
/// Most test files are done before the optimising compiler would have paid for itself.
const QUICK_START: &str = "-XX:TieredStopAtLevel=1";

/// A version of JUnit.
pub struct JUnit {
    pub name: &'static str,
    /// Its package on Debian and Ubuntu.
    pub package: &'static str,
    /// The class of ours that runs it, without "With".
    runner: &'static str,
    /// A class of JUnit's that the runner cannot do without.
    key_class: &'static str,
    /// The jars that the package puts in /usr/share/java.
    jars: &'static str,
}

pub const VERSIONS: [JUnit; 2] = [
    JUnit {
        name: "JUnit 4",
        package: "junit4",
        runner: "JUnit4",
        key_class: "org/junit/runner/JUnitCore.class",
        jars: "junit4 hamcrest hamcrest-core",
    },
    JUnit {
        name: "JUnit 5",
        package: "junit5",
        runner: "JUnit5",
        key_class: "org/junit/platform/launcher/Launcher.class",
        jars: "junit-platform-launcher junit-platform-engine junit-platform-commons \
               junit-jupiter-api junit-jupiter-engine junit-jupiter-params junit-vintage-engine \
               apiguardian-api opentest4j univocity-parsers junit4 hamcrest hamcrest-core",
    },
];

impl JUnit {
    /// The version that these test files import.
    pub fn of(files: &[File]) -> &'static Self {
        let is_new = |f: &File| Java.owns(&f.path) && f.bytes.contains_str("org.junit.jupiter");
        &VERSIONS[usize::from(files.iter().any(is_new))]
    }

    /// Whether one of the files is a jar that holds it. A jar lists its classes in plain text.
    pub fn is_among(&self, files: &[File]) -> bool {
        files.iter().any(|file| is_jar(file) && file.bytes.contains_str(self.key_class))
    }

    /// Its jars on this machine: those that CLASSPATH names, or else those of the system's
    /// package. FAIRMARK_JARS names their folder, on a system that keeps them elsewhere.
    pub fn installed(&self) -> Result<Vec<PathBuf>> {
        let named = env::var_os("CLASSPATH").unwrap_or_default();
        let named = env::split_paths(&named).flat_map(|entry| match entry.parent() {
            Some(folder) if entry.ends_with("*") => {
                let entries = folder.read_dir().into_iter().flatten().flatten();
                entries.map(|entry| entry.path()).collect()
            }
            _ => vec![entry],
        });
        let named =
            named.filter(|jar| jar.is_absolute() && jar.extension() == Some("jar".as_ref()));
        let folder = env::var_os("FAIRMARK_JARS").unwrap_or("/usr/share/java".into());
        let packaged =
            self.jars.split(' ').map(|name| Path::new(&folder).join(format!("{name}.jar")));
        let holds_it =
            |jar: &PathBuf| std::fs::read(jar).is_ok_and(|jar| jar.contains_str(self.key_class));
        let choices =
            [named.into_iter().collect::<Vec<_>>(), packaged.filter(|jar| jar.is_file()).collect()];
        choices.into_iter().find(|jars| jars.iter().any(holds_it)).ok_or_else(|| {
            Fault::new(format!("the tests need {}, which is not installed", self.name))
                .help(self.how_to_install())
        })
    }

    pub fn how_to_install(&self) -> String {
        format!("run `apt install {}`, or put its jars on CLASSPATH", self.package)
    }
}

/// JUnit's jars, if a source file imports it. A student may keep tests inside the class itself.
pub(super) fn imported_by(files: &[File]) -> Vec<PathBuf> {
    let imports_it = |file: &File| Java.owns(&file.path) && file.bytes.contains_str("org.junit.");
    let jars = files.iter().any(imports_it).then(|| JUnit::of(files).installed().ok());
    jars.flatten().unwrap_or_default()
}

fn is_jar(file: &File) -> bool {
    file.path.ends_with(".jar")
}

/// `support` names the submission's files that are the course's. `request` is for the compiler.
pub fn program(
    host: &Host,
    tests: &[File],
    support: &[String],
    mut request: Vec<String>,
) -> Result<Result<TestProgram, BuildError>> {
    let given = host.program.files.iter();
    let support = given.clone().filter(|file| support.contains(&file.path));
    let jars: Vec<_> = tests.iter().chain(support).filter(|file| is_jar(file)).cloned().collect();
    let junit = JUnit::of(tests);
    let installed = if junit.is_among(&jars) { Vec::new() } else { junit.installed()? };
    // The libraries come first, so that no class of the submission can stand in for one of theirs.
    let class_path = |folders: &[&str]| {
        let jars = jars.iter().map(|jar| PathBuf::from(&jar.path)).chain(installed.clone());
        env::join_paths(jars.chain(folders.iter().map(PathBuf::from)))
            .context(|| "cannot make a class path")
    };
    let java = |class_path: OsString, class: &str| {
        let options = [QUICK_START, "-ea", "-Dfile.encoding=UTF-8", "-Xss16m", "-cp"];
        let java = ToolCommand::new(Some(find_tool(&["java"], "Java")?), options);
        let mut java = java.args([class_path, format!("fairmark.junit.{class}").into()]);
        java.program.readable.extend(installed.iter().chain(&host.program.readable).cloned());
        Ok::<_, Fault>(java)
    };

    let driver = driver(host, junit, &jars, class_path(&[])?, &installed)?;
    let is_java = |file: &&File| Java.owns(&file.path);
    let own = given.clone().filter(is_java).filter(|own| tests.iter().all(|t| t.path != own.path));
    request.extend(own.clone().map(|file| format!("source {}", file.path)));
    request.extend(tests.iter().filter(is_java).map(|file| format!("file {}", file.path)));
    let inputs = own.chain(tests.iter().filter(is_java)).chain(&jars).chain(&driver).cloned();
    let compile = java(class_path(&[DRIVER])?, "Compile")?.args(request);
    let mut files = match (host.compile)(compile, &inputs.into_iter().collect::<Vec<_>>())? {
        Ok(products) => products,
        Err(error) => return Ok(Err(error)),
    };
    let said = files.extract_if(.., |file| file.path == EVENTS).flat_map(|file| file.bytes);
    let said: Vec<_> = said.into_iter().collect();
    let events = said.lines().filter_map(|line| serde_json::from_slice(line).ok()).collect();

    let data: Vec<_> = tests.iter().filter(|file| !is_java(file)).cloned().collect();
    files.extend(data.iter().filter(|file| !is_jar(file)).map(|file| {
        let below = file.path.split_once("resources/").map(|(_, below)| below);
        let path = format!("{RESOURCES}/{}", below.unwrap_or(paths::name(&file.path)));
        File { path, ..file.clone() }
    }));
    files.extend(given.filter(|own| data.iter().all(|file| file.path != own.path)).cloned());
    files.extend(data.into_iter().chain(driver));
    let folders = [DRIVER, RESOURCES, ".fairmark/tests", ".fairmark/submission"];
    let program =
        Program { files: files.into(), ..java(class_path(&folders)?, "Session")?.program };
    Ok(Ok(TestProgram { program, request: vec![format!("framework {}", junit.runner)], events }))
}

/// Our own classes. They are the same for every submission, so the cache holds them.
fn driver(
    host: &Host,
    junit: &JUnit,
    jars: &[File],
    class_path: OsString,
    installed: &[PathBuf],
) -> Result<Vec<File>> {
    let sources =
        SOURCES.files().map(|file| File::new(file.path().to_string_lossy(), file.contents()));
    let is_needed =
        |file: &File| !file.path.starts_with("With") || file.path.contains(junit.runner);
    let files: Vec<_> = sources.filter(is_needed).chain(jars.iter().cloned()).collect();
    let flags = ["-cp".to_owned(), class_path.to_string_lossy().into_owned()];
    let mut javac = Java.build(&files, "", &flags)?;
    javac.program.readable.extend_from_slice(installed);
    let classes = (host.compile)(javac, &files)?.map_err(|error| {
        let said = if let BuildError::Refused(said) = &error { &said[..] } else { b"" };
        let said = said.lines().next().unwrap_or_default().to_str_lossy();
        Fault::new(format!("Fairmark's runner for {} does not compile here: {said}", junit.name))
            .help("it needs JDK 11 or later, and JUnit 4.12 or 5.8 or later")
    })?;
    let extension = "META-INF/services/org.junit.jupiter.api.extension.Extension";
    let files = classes.into_iter().chain([File::new(extension, "fairmark.junit.WithJUnit5")]);
    Ok(files.map(|file| File { path: format!("{DRIVER}/{}", file.path), ..file }).collect())
}
