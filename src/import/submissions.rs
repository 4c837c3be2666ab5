//! A package's example submissions, each with the verdicts that its folder promises.

use bstr::ByteSlice;

use super::problem::Problem;
use super::settings::Settings;
use crate::base::fault::Result;
use crate::base::paths;
use crate::language;

pub struct Example {
    /// Its file or folder.
    pub path: String,
    pub main: String,
    pub required: Vec<String>,
    pub permitted: Vec<String>,
}

impl Example {
    pub fn is_accepted(&self) -> bool {
        self.permitted == ["AC"]
    }
}

/// What is not carried over is added to `left_out`.
pub fn read(problem: &Problem, left_out: &mut Vec<String>) -> Result<Vec<Example>> {
    let (package, rules) = (&problem.package, problem.settings_in("submissions/submissions.yaml")?);
    let mut examples = Vec::new();
    for path in package.children("submissions").iter().flat_map(|folder| package.children(folder)) {
        let inner = &path["submissions/".len()..];
        let folder = paths::folder(inner).trim_end_matches('/');
        let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
        let [mut required, mut permitted] = promise(folder, problem.is_legacy).map(words);
        let mut settings = Settings::default();
        let fits = |glob: &&String| [folder, inner].into_iter().any(paths::matcher([*glob]));
        for glob in rules.keys.keys().filter(fits) {
            let rule = rules.part(glob);
            if rule.has("required") {
                required = rule.words("required")?;
            }
            if rule.has("permitted") {
                // The folder's own name replaces its promise, and a pattern adds to it.
                let earlier = std::mem::replace(&mut permitted, rule.words("permitted")?);
                permitted
                    .retain(|code| glob == folder || earlier.is_empty() || earlier.contains(code));
            }
            settings = rule.over(&settings);
        }
        let carried =
            ["required", "permitted", "language", "entrypoint", "authors", "model_solution"];
        for key in settings.keys.keys().filter(|key| !carried.contains(&key.as_str())) {
            left_out.push(format!("`{key}` for {inner}, in submissions.yaml"));
        }
        match main_file(problem, &path, &settings)? {
            _ if required.is_empty() && permitted.is_empty() => {
                left_out.push(format!("{path}, whose folder promises no verdict"))
            }
            Some(main) => examples.push(Example { path, main, required, permitted }),
            None => left_out.push(format!("{path}, in a language that Fairmark does not build")),
        }
    }
    Ok(examples)
}

/// The verdicts of which some case must get one, and those to which all cases must keep.
fn promise(folder: &str, is_legacy: bool) -> [&'static str; 2] {
    match folder {
        "accepted" => ["", "AC"],
        "wrong_answer" => ["WA", "AC WA"],
        "time_limit_exceeded" if is_legacy => ["TLE", "AC WA TLE"],
        "time_limit_exceeded" => ["TLE", "AC TLE"],
        "run_time_error" if is_legacy => ["RTE", ""],
        "run_time_error" => ["RTE", "AC RTE"],
        "brute_force" => ["TLE RTE", "AC TLE RTE"],
        "rejected" | "partially_accepted" => ["WA TLE RTE", ""],
        _ => ["", ""],
    }
}

fn main_file(problem: &Problem, path: &str, settings: &Settings) -> Result<Option<String>> {
    let entry = settings.text("entrypoint").unwrap_or_default();
    let mut sources = Vec::new();
    for file in problem.package.files(path).into_iter().filter(|file| language::of(file).is_some())
    {
        let (text, name) = (problem.package.read(file)?, paths::name(file));
        let first_line = text.lines().next().filter(|line| line.starts_with(b"#!"));
        let versions = [
            first_line.unwrap_or_default().to_vec(),
            settings.text("language").unwrap_or_default().into(),
        ];
        if versions.iter().any(|said| said.contains_str("python2")) {
            return Ok(None);
        }
        let stem = paths::split(name).0;
        let is_named_main = stem.trim_matches('_').eq_ignore_ascii_case("main");
        sources.push((
            entry != name && entry != stem,
            !is_named_main,
            !text.contains_str("main"),
            file,
        ));
    }
    Ok(sources.into_iter().min().map(|(.., file)| file.to_owned()))
}
