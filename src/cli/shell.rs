//! Writes a command so that it can be pasted into the user's own shell.

use std::env;
use std::path::Path;

use crate::base::text::{visible, width};
use crate::report::human::page::USUAL_COLUMNS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shell {
    /// sh, bash, zsh and fish, which all read the quoting of the shlex crate.
    Posix,
    Power,
    Cmd,
}

impl Shell {
    /// The shell that started Fairmark, as far as the environment tells.
    pub fn current() -> Self {
        Self::told_by(cfg!(windows), |name| env::var(name).ok())
    }

    fn told_by(is_windows: bool, variable: impl Fn(&str) -> Option<String>) -> Self {
        match variable("SHELL") {
            Some(shell) if Path::new(&shell).file_stem().is_some_and(|name| name == "pwsh") => {
                Self::Power
            }
            // Git Bash and Cygwin set SHELL on Windows too.
            Some(_) => Self::Posix,
            None if !is_windows => Self::Posix,
            None if variable("PROMPT").is_some() => Self::Cmd,
            None => Self::Power,
        }
    }

    /// The command on one line. In a narrow terminal it takes several, joined as the shell asks.
    pub fn command(self, words: &[String], columns: usize) -> String {
        let mut quoted = words.iter().map(|word| visible(self.quote(word)));
        let mut command = quoted.next().unwrap_or_default();
        if self == Self::Power && command.starts_with('\'') {
            command.insert_str(0, "& ");
        }
        let goes_on = match self {
            Self::Posix => " \\\n",
            Self::Power => " `\n",
            Self::Cmd => " ^\n",
        };
        let mut quoted = quoted.peekable();
        while let Some(mut part) = quoted.next() {
            // An option stays on one line with its value.
            let value = quoted.next_if(|next| part.starts_with("--") && !next.starts_with('-'));
            part.extend(value.map(|value| format!(" {value}")));
            // A report indents the command by four, and a line that goes on ends with a sign.
            let margins = if quoted.peek().is_some() { 7 } else { 5 };
            let used = width(command.rsplit('\n').next().unwrap_or_default());
            let is_full = columns < USUAL_COLUMNS && used + width(&part) + margins > columns;
            command += if is_full { goes_on } else { " " };
            command += &part;
        }
        command
    }

    fn quote(self, word: &str) -> String {
        let is_plain = |c: char| c.is_alphanumeric() || "-_./\\:".contains(c);
        match self {
            Self::Posix => shlex::try_quote(word).unwrap_or_default().into_owned(),
            // PowerShell takes a bare `--` for itself.
            Self::Power if word == "--" => "'--'".to_owned(),
            _ if !word.is_empty() && word.chars().all(is_plain) => word.to_owned(),
            Self::Power => {
                let twice = |c| std::iter::repeat_n(c, 1 + usize::from("'‘’".contains(c)));
                format!("'{}'", word.chars().flat_map(twice).collect::<String>())
            }
            Self::Cmd => {
                // A backslash just before the closing quote would escape it.
                let last = &word[word.trim_end_matches('\\').len()..];
                format!("\"{}{last}\"", word.replace('"', "\"\""))
            }
        }
    }
}

/// The name by which the user started Fairmark: `./fairmark` for a copy that is not on PATH.
pub fn own_name() -> String {
    let started_as = env::args_os().next().unwrap_or_default();
    let path = Path::new(&started_as);
    let folders = env::var_os("PATH").unwrap_or_default();
    let is_on_path = env::split_paths(&folders).any(|folder| Some(&*folder) == path.parent());
    // A shell puts the command that it runs in `_`. A full path from any other program, such as
    // a launcher, is not what the user typed.
    let is_typed = cfg!(windows)
        || path.is_relative()
        || env::var_os("_").is_some_and(|own| own == started_as);
    match started_as.to_str() {
        Some(name) if is_typed && !is_on_path && !name.is_empty() => name.to_owned(),
        _ => "fairmark".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shell_gets_its_own_quoting() {
        let words =
            [r"C:\My Tools\fairmark.exe", "check", r"hw\Zoë's $1\", "--", "a"].map(String::from);
        let power = r"& 'C:\My Tools\fairmark.exe' check 'hw\Zoë''s $1\' '--' a";
        assert_eq!(Shell::Power.command(&words, USUAL_COLUMNS), power);
        let cmd = r#""C:\My Tools\fairmark.exe" check "hw\Zoë's $1\\" -- a"#;
        assert_eq!(Shell::Cmd.command(&words, USUAL_COLUMNS), cmd);
        assert_eq!(shlex::split(&Shell::Posix.command(&words, 30)).unwrap(), words);
    }

    #[test]
    fn the_shell_is_told_by_what_it_sets() {
        let told = |is_windows, set: &str, value: &str| {
            Shell::told_by(is_windows, |name| (name == set).then(|| value.to_owned()))
        };
        assert_eq!(told(false, "", ""), Shell::Posix);
        assert_eq!(told(false, "SHELL", "/usr/bin/pwsh"), Shell::Power);
        assert_eq!(told(true, "SHELL", "/usr/bin/bash"), Shell::Posix);
        assert_eq!(told(true, "PROMPT", "$P$G"), Shell::Cmd);
        assert_eq!(told(true, "", ""), Shell::Power);
    }
}
