//! What the tests of the command line share.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether a program is installed. A test without it says so and returns; in CI it fails.
pub fn has(program: &str) -> bool {
    let file = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&path).any(|folder| folder.join(&file).is_file());
    if !found {
        assert!(std::env::var_os("CI").is_none(), "this test needs `{program}`");
        // Written past the test harness's capture, so that it is seen.
        let notice = format!("SKIPPED: a test needs `{program}`, which is not installed\n");
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
    }
    found
}

/// Whether `python3` can import a module, with the same rule as [`has`].
pub fn has_module(module: &str) -> bool {
    let code = format!("import importlib.util as u; assert u.find_spec('{module}')");
    let probe = std::process::Command::new("python3").args(["-c", &code]).output();
    probe.is_ok_and(|run| run.status.success()) || has(&format!("the Python module {module}"))
}

/// Whether Java and both versions of JUnit are installed, with the same rule as [`has`].
pub fn has_junit() -> bool {
    static FOUND: LazyLock<bool> = LazyLock::new(|| {
        let (_, doctor) = Project::new().json("doctor");
        let mut frameworks = doctor["frameworks"].as_array().unwrap().iter();
        frameworks
            .all(|one| one["found"] == true || !one["name"].as_str().unwrap().contains("JUnit"))
    });
    has("javac") && (*FOUND || has("JUnit 4 and 5"))
}

/// A scratch folder in which `fairmark` runs. With no cases/ in it, the built-in suite applies.
pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A suite with one exercise, `ex`, recorded from a shell script. `cases` is the rest of its file.
    pub fn recorded(reference: &str, cases: &str) -> Self {
        let project = Self::new();
        project.write("reference.sh", reference);
        project
            .write("cases/ex.toml", format!("file = 'ex.sh'\nreference = 'reference.sh'\n{cases}"));
        project.fairmark("record --accept").assert().success();
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    /// Copies a file of the repository in.
    pub fn copy(&self, from: &str, to: &str) -> &Self {
        self.write(to, fs::read(repository(from)).unwrap())
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// `fairmark` with these arguments, split as a shell would.
    pub fn fairmark(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fairmark"));
        command.args(shlex::split(args).unwrap()).current_dir(self.0.path());
        command.env("FAIRMARK_CACHE", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"));
        command
            .env_remove("GITHUB_STEP_SUMMARY")
            .env_remove("CLICOLOR_FORCE")
            .env_remove("COLUMNS");
        command
    }

    /// The exit status and the JSON result.
    pub fn json(&self, args: &str) -> (i32, Value) {
        let output = self.fairmark(&format!("--format json {args}")).output().unwrap();
        let value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
            panic!("no JSON from `{args}`: {}", String::from_utf8_lossy(&output.stderr))
        });
        (output.status.code().unwrap(), value)
    }

    /// All that a user sees of one command, for `insta::assert_snapshot!`: the command, stdout,
    /// stderr and the exit status. Paths that differ between machines are replaced by names.
    pub fn screen(&self, args: &str) -> String {
        self.screen_of(args, &mut self.fairmark(args))
    }

    /// As [`Project::screen`], for a command from [`Project::fairmark`] that has been adjusted.
    pub fn screen_of(&self, args: &str, command: &mut Command) -> String {
        let output = command.output().unwrap();
        let mut screen = format!("$ fairmark {args}\n{}", String::from_utf8_lossy(&output.stdout));
        // Progress notes depend on the clock, so a report is shown without them.
        let stderr = String::from_utf8_lossy(&output.stderr);
        if !stderr.is_empty() && (output.stdout.is_empty() || output.status.code() == Some(2)) {
            screen += &format!("[stderr]\n{stderr}");
        }
        screen += &format!("[exit status {}]\n", output.status.code().unwrap());
        let folder = self.0.path();
        for (path, name) in [
            (folder.canonicalize().unwrap().as_path(), "[project]"),
            (folder, "[project]"),
            (Path::new(env!("CARGO_MANIFEST_DIR")), "[repository]"),
        ] {
            screen = screen.replace(path.to_str().unwrap(), name);
        }
        screen
    }

    /// The screens of several commands, in turn.
    pub fn screens<'a>(&self, commands: impl IntoIterator<Item = &'a str>) -> String {
        commands.into_iter().map(|args| self.screen(args)).collect::<Vec<_>>().join("\n")
    }

    /// The cases of `ex`, checked on a shell script.
    pub fn check_script(&self, script: &str) -> Vec<Value> {
        cases(&self.write("ex.sh", script).json("check ex ex.sh").1)
    }
}

/// Every case of a JSON result.
pub fn cases(result: &Value) -> Vec<Value> {
    let exercises = result["exercises"].as_array().unwrap();
    exercises.iter().flat_map(|exercise| exercise["cases"].as_array().unwrap().clone()).collect()
}

/// Each case as "verdict: message", or "pass".
pub fn judgements(result: &Value) -> Vec<String> {
    let line = |case: &Value| match case["verdict"].as_str().unwrap() {
        "pass" => "pass".to_owned(),
        verdict => format!("{verdict}: {}", case["message"].as_str().unwrap()),
    };
    cases(result).iter().map(line).collect()
}

pub fn verdicts(cases: &[Value]) -> Vec<&str> {
    cases.iter().map(|case| case["verdict"].as_str().unwrap()).collect()
}
