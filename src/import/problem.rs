//! What problem.yaml says, and the parts of a package that Fairmark has nothing for.

use bstr::ByteSlice;

use super::package::Package;
use super::settings::Settings;
use crate::base::fault::{Fault, Result};

const KEYS: &[&str] = &[
    "problem_format_version",
    "type",
    "name",
    "uuid",
    "version",
    "author",
    "credits",
    "source",
    "source_url",
    "license",
    "rights_owner",
    "embargo_until",
    "limits",
    "keywords",
    "languages",
    "allow_file_writing",
    "constants",
    "validation",
    "validator_flags",
    "grading",
    "scoring",
];
const LIMITS: &[&str] = &[
    "time_limit",
    "time_resolution",
    "time_multiplier",
    "time_multipliers",
    "time_safety_margin",
    "memory",
    "output",
    "code",
    "compilation_time",
    "compilation_memory",
    "validation_time",
    "validation_memory",
    "validation_output",
    "validation_passes",
];

pub struct Problem {
    pub package: Package,
    pub settings: Settings,
    pub limits: Settings,
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub is_interactive: bool,
    /// The file or folder of its own output validator.
    pub validator: Option<String>,
}

impl Problem {
    pub fn read(package: Package) -> Result<Self> {
        let settings = Settings::parse("problem.yaml", &package.read("problem.yaml")?)?;
        let is_legacy = match settings.text("problem_format_version").as_deref() {
            None | Some("legacy" | "legacy-icpc") => true,
            Some("2023-07-draft" | "2023-07" | "2025-09-draft" | "2025-09") => false,
            Some(other) => return Err(settings.refusal(&format!("the format's version `{other}`"))),
        };
        let settings = settings.only(KEYS)?;
        let mut kinds = Vec::new();
        for (key, known) in [
            ("type", ["pass-fail", "scoring", "interactive"]),
            ("validation", ["default", "custom", "interactive"]),
        ] {
            for word in settings.words(key)? {
                if !known.contains(&word.as_str()) {
                    return Err(settings.refusal(&format!("`{key}: {word}`")));
                }
                kinds.push(word);
            }
        }
        let is = |kind: &str| kinds.iter().any(|own| own == kind);
        let objective = |key| settings.part(key).text("objective");
        if ["grading", "scoring"].into_iter().filter_map(objective).any(|aim| aim != "max") {
            return Err(settings.refusal("`objective: min`"));
        }
        let mut beyond = package.children("include");
        beyond.retain(|folder| folder != "include/default");
        beyond.extend(package.files("static_validator").first().map(|_| "static_validator".into()));
        if let Some(folder) = beyond.first() {
            return Err(Fault::new(format!("the folder {folder} cannot be carried over")));
        }
        let is_wanted = is("custom") || is("interactive");
        let validator = if is_legacy && !is_wanted { None } else { validator(&package)? };
        if is_wanted && validator.is_none() {
            return Err(Fault::new(
                "problem.yaml calls for an output validator, and there is none",
            ));
        }
        let (is_scoring, is_interactive) = (is("scoring"), is("interactive"));
        let limits = settings.part("limits").only(LIMITS)?;
        let problem =
            Self { package, settings, limits, is_legacy, is_scoring, is_interactive, validator };
        problem.refuse_own_scores().map(|()| problem)
    }

    /// A validator that slips past this gives a `grader-error` when it writes a score.
    fn refuse_own_scores(&self) -> Result<()> {
        let files = self.validator.iter().flat_map(|path| self.package.files(path));
        // The usual header can write a score, whether or not its validator ever asks it to.
        for path in files.filter(|path| self.is_scoring && !self.is_legacy && !path.ends_with(".h"))
        {
            let text = self.package.read(path)?;
            let signs = ["score.txt", "score_multiplier.txt", "accept_with_score"];
            if let Some(sign) = signs.into_iter().find(|sign| text.contains_str(sign)) {
                let cause =
                    format!("the validator's own score ({sign} in {path}) cannot be carried over");
                return Err(Fault::new(cause));
            }
        }
        Ok(())
    }

    pub fn title(&self) -> Option<String> {
        let names = self.settings.part("name");
        let any = || names.text(names.keys.keys().next()?);
        self.settings.text("name").or_else(|| names.text("en")).or_else(any)
    }

    /// A file, with each `{{name}}` replaced by its constant. Test data is left as it is.
    pub fn file(&self, path: &str) -> Result<Vec<u8>> {
        let (mut bytes, constants) = (self.package.read(path)?, self.settings.part("constants"));
        let is_data = path.starts_with("data/") && !path.ends_with("/test_group.yaml");
        for name in constants.keys.keys().filter(|_| !is_data) {
            let forms = constants.part(name);
            let plain = (name.clone(), constants.text(name).or_else(|| forms.text("value")));
            let others = forms.keys.keys().map(|form| (format!("{name}.{form}"), forms.text(form)));
            let own = (format!("{name}.value"), plain.1.clone());
            for (name, value) in others.chain([plain, own]) {
                if let Some(value) = value {
                    bytes = bytes.replace(format!("{{{{{name}}}}}"), value);
                }
            }
        }
        Ok(bytes)
    }

    /// They are empty if there is no such file.
    pub fn settings_in(&self, path: &str) -> Result<Settings> {
        let bytes = if self.package.has(path) { self.file(path)? } else { Vec::new() };
        Settings::parse(path, &bytes)
    }
}

fn validator(package: &Package) -> Result<Option<String>> {
    let mut found = package.children("output_validators");
    match &package.children("output_validator")[..] {
        [] => {}
        // Drafts of the current format kept it one folder further down.
        [only] => found = vec![only.clone()],
        _ => found = vec!["output_validator".into()],
    }
    match found.len() {
        0 | 1 => Ok(found.pop()),
        _ => Err(Fault::new(format!(
            "several output validators cannot be carried over: {}",
            found.join(", ")
        ))),
    }
}
