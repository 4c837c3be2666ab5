//! A dialogue that changes a password, if the new one is good enough.

use std::io;

use crate::console::Console;

const BANNER_WIDTH: usize = 45;
const ATTEMPTS: usize = 3;
const MIN_LENGTH: usize = 6;
const MIN_DIFFERENCES: usize = 3;

pub fn run(console: &mut Console) -> io::Result<()> {
    writeln!(console.stdout, "{}", "=".repeat(BANNER_WIDTH))?;
    writeln!(console.stdout, "Password Checker")?;
    writeln!(console.stdout, "{}", "-".repeat(BANNER_WIDTH))?;
    let outcome = if change_password(console)? { "changed" } else { "not changed" };
    writeln!(console.stdout, "Password {outcome}.\nDone.")
}

/// Whether the user gave an acceptable password before the attempts, or the input, ran out.
fn change_password(console: &mut Console) -> io::Result<bool> {
    let Some(login) = console.ask("Enter the login name: ")? else { return Ok(false) };
    let Some(old) = console.ask("Enter your current password: ")? else { return Ok(false) };
    let Some(new) = ask_for_matching_copies(console)? else { return Ok(false) };
    let Some(rule) = first_broken_rule(&login, &old, &new) else { return Ok(true) };
    writeln!(console.stdout, "Password must {rule}.\nPassword not acceptable.")?;
    Ok(false)
}

fn ask_for_matching_copies(console: &mut Console) -> io::Result<Option<String>> {
    for attempt in 1..=ATTEMPTS {
        let Some(new) = console.ask("Enter new password: ")? else { break };
        let Some(copy) = console.ask("Confirm new password: ")? else { break };
        if new == copy {
            return Ok(Some(new));
        }
        writeln!(console.stdout, "New passwords do not match!")?;
        if attempt < ATTEMPTS {
            writeln!(console.stdout, "Try again.")?;
        }
    }
    Ok(None)
}

/// The words that follow "Password must".
fn first_broken_rule(login: &str, old: &str, new: &str) -> Option<&'static str> {
    if new.chars().count() < MIN_LENGTH {
        Some("be at least six characters long")
    } else if !new.chars().any(char::is_lowercase) {
        Some("contain at least one lower case letter")
    } else if !new.chars().any(char::is_uppercase) {
        Some("contain at least one upper case letter")
    } else if new.chars().all(char::is_alphabetic) {
        Some("contain at least one digit or special character")
    } else if is_login_either_way(login, new) {
        Some("not be the login name, forwards or backwards")
    } else if differences(old, new) < MIN_DIFFERENCES {
        Some("differ from the old one in at least three positions")
    } else {
        None
    }
}

fn is_login_either_way(login: &str, password: &str) -> bool {
    let (login, password) = (folded(login), folded(password));
    password == login || password.iter().eq(login.iter().rev())
}

/// A position that only the longer password has counts as different.
fn differences(old: &str, new: &str) -> usize {
    let (old, new) = (folded(old), folded(new));
    (0..old.len().max(new.len())).filter(|&i| old.get(i) != new.get(i)).count()
}

fn folded(text: &str) -> Vec<char> {
    text.to_lowercase().chars().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::capture;

    #[test]
    fn only_the_first_broken_rule_is_reported() {
        for (new, word) in [
            ("aB3de", "six"),
            ("123456", "lower"),
            ("duckie", "upper"),
            ("Duckie", "digit"),
            ("Agent007", "login"),
            ("700TNEGa", "login"),
            ("SP33DkILzz", "three"),
            ("sp33dKil", "three"),
        ] {
            let rule = first_broken_rule("agent007", "sp33dKills", new).unwrap();
            assert!(rule.contains(word), "{new}: {rule}");
        }
    }

    #[test]
    fn passwords_just_inside_each_rule_are_accepted() {
        for new in ["aB3def", "ab Cde", "Agent0077", "sp33dKi", "sp33dKills123"] {
            assert_eq!(first_broken_rule("agent007", "sp33dKills", new), None, "{new}");
        }
    }

    #[test]
    fn the_third_mismatch_ends_the_dialogue() {
        let (stdout, _) = capture(run, "al\n\na\nA\nb\nB\nc\nC\naB3def\naB3def\n");
        assert_eq!(stdout.matches("Try again.").count(), 2);
        assert!(stdout.ends_with("New passwords do not match!\nPassword not changed.\nDone.\n"));
    }

    #[test]
    fn blanks_are_trimmed_and_input_may_end_early() {
        assert!(capture(run, "al\n\n aB3def\naB3def \n").0.ends_with("Password changed.\nDone.\n"));
        assert!(capture(run, "al\n").0.ends_with("password: \nPassword not changed.\nDone.\n"));
    }
}
