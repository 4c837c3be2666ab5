//! The version of a compiler or an interpreter.

use std::fmt;
use std::str::FromStr;

use crate::base::patterns::pattern;

/// Each toolchain's name, what its `--version` prints, and how many numbers make a major version.
const TOOLCHAINS: [(&str, &str, usize); 7] = [
    ("Apple clang", r"Apple clang version ([\d.]+)", 1),
    ("clang", r"clang version ([\d.]+)", 1),
    ("gcc", r"^\S*(?:cc|\+\+)\S* \(.*\) ([\d.]+).*\n.*Free Software", 1),
    ("Python", r"^Python ([\d.]+)", 2),
    ("JDK", r"^(?:javac|java|openjdk) ([\d.]+)", 1),
    ("Node", r"^v([\d.]+)", 1),
    ("Rust", r"^rustc ([\d.]+)", 2),
];

/// It is written as `Python 3.12.1`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct ToolVersion {
    name: String,
    numbers: Vec<u32>,
}

impl ToolVersion {
    /// Reads what `--version` printed. `None` for a program that is no known toolchain.
    pub(super) fn printed(text: &str) -> Option<Self> {
        TOOLCHAINS.iter().find_map(|(name, words, _)| {
            let found = pattern(words).captures(text)?;
            format!("{name} {}", found[1].trim_end_matches('.')).parse().ok()
        })
    }

    /// The numbers that change when the language does: 12 for gcc 12.2.0, and 3.11 for Python 3.11.2.
    fn major(&self) -> &[u32] {
        let known = TOOLCHAINS.iter().find(|(name, ..)| *name == self.name);
        &self.numbers[..known.map_or(1, |&(.., length)| length).min(self.numbers.len())]
    }

    /// Whether two lists name the same toolchains, in the same major versions.
    pub fn are_alike(these: &[Self], those: &[Self]) -> bool {
        let is_alike = |(a, b): (&Self, &Self)| a.name == b.name && a.major() == b.major();
        these.len() == those.len() && these.iter().zip(those).all(is_alike)
    }

    /// 17 for JDK 17.0.2, if the toolchain asked for is `JDK`.
    pub fn first_number_of(&self, toolchain: &str) -> Option<u32> {
        self.numbers.first().copied().filter(|_| self.name == toolchain)
    }

    /// Whether it is an earlier major version of the same toolchain.
    pub fn is_older_than(&self, other: &Self) -> bool {
        self.name == other.name && self.major() < other.major()
    }
}

impl fmt::Display for ToolVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers: Vec<_> = self.numbers.iter().map(u32::to_string).collect();
        write!(f, "{} {}", self.name, numbers.join("."))
    }
}

impl FromStr for ToolVersion {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(name, numbers): (&str, &str)| {
            let mut names = TOOLCHAINS.iter().map(|(known, ..)| *known);
            let name = names.find(|known| known.eq_ignore_ascii_case(name.trim()))?.to_owned();
            let numbers = numbers.split('.').map(|number| number.parse().ok());
            Some(Self { name, numbers: numbers.collect::<Option<_>>()? })
        };
        text.trim().rsplit_once(' ').and_then(parse).ok_or_else(|| {
            let names = TOOLCHAINS.map(|(name, ..)| name).join(", ");
            format!("write a name and a version, as in \"Python 3.12.1\"; the names are {names}")
        })
    }
}

impl TryFrom<String> for ToolVersion {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_toolchain_is_known_by_what_it_prints() {
        let gnu = "\nCopyright (C) 2022 Free Software Foundation, Inc.\n";
        for (text, version) in [
            (&*format!("cc (Debian 12.2.0-14) 12.2.0{gnu}"), Some("gcc 12.2.0")),
            (&format!("g++-14 (GCC) 14.2.1 20240912 (Red Hat 14.2.1-3){gnu}"), Some("gcc 14.2.1")),
            (&format!("cat (GNU coreutils) 9.1{gnu}"), None),
            ("Ubuntu clang version 14.0.0-1ubuntu1.1\n", Some("clang 14.0.0")),
            ("Apple clang version 15.0.0 (clang-1500.3.9.4)\n", Some("Apple clang 15.0.0")),
            ("Python 3.15.0a2\n", Some("Python 3.15.0")),
            ("javac 21\n", Some("JDK 21")),
            ("javac 11.0.30-internal\n", Some("JDK 11.0.30")),
            ("v24.1.0\n", Some("Node 24.1.0")),
            ("rustc 1.91.0-nightly (a1b2c3d4e 2025-09-01)\n", Some("Rust 1.91.0")),
            ("GNU Make 4.3\n", None),
        ] {
            let read = ToolVersion::printed(text).map(|read| read.to_string());
            assert_eq!(read.as_deref(), version, "{text}");
        }
    }

    #[test]
    fn only_major_versions_of_one_toolchain_are_ordered() {
        let is_older =
            |a: &str, b: &str| a.parse::<ToolVersion>().unwrap().is_older_than(&b.parse().unwrap());
        assert!(is_older("Python 3.9.20", "Python 3.11") && is_older("JDK 11.0.2", "JDK 17"));
        assert!(!is_older("Python 3.11.1", "Python 3.11.9") && !is_older("gcc 12.1", "gcc 12.2"));
        assert!(!is_older("gcc 12", "clang 14") && !is_older("Node 24", "Node 18"));
    }
}
