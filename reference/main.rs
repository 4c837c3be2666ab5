//! The reference solutions of the built-in exercises: `fairmark-reference EXERCISE`.
//!
//! This program shares no code with the harness, which runs it like any other executable.

mod bday;
mod board;
mod call;
mod console;
mod dedup;
mod full_house;
mod literal;
mod moves;
mod password;
mod ttt4a;
mod ttt4b;
mod ttt_winner;
mod wordlock;
mod wordlock_game;

use std::process::ExitCode;
use std::{env, io};

use console::Console;

type Solution = fn(&mut Console) -> io::Result<()>;

const SOLUTIONS: &[(&str, Solution)] = &[
    ("ttt-winner", ttt_winner::run),
    ("dedup", dedup::run),
    ("full-house", full_house::run),
    ("password", password::run),
    ("ttt4a", ttt4a::run),
    ("ttt4b", ttt4b::run),
    ("bday", |console| bday::run(console, None)),
    ("wordlock", wordlock::run),
];

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let arguments: Vec<_> =
        arguments.iter().map(|word| word.to_str().unwrap_or_default()).collect();
    let mut console = Console {
        stdin: &mut io::stdin().lock(),
        stdout: &mut io::stdout().lock(),
        stderr: &mut io::stderr().lock(),
    };
    match run(&arguments, &mut console) {
        Some(Ok(())) => return ExitCode::SUCCESS,
        Some(Err(error)) => eprintln!("{}: {error}", arguments[0]),
        None => {
            let names: Vec<_> = SOLUTIONS.iter().map(|(name, _)| *name).collect();
            eprintln!("usage: fairmark-reference EXERCISE");
            eprintln!("       fairmark-reference bday|wordlock-game [--seed NUMBER]");
            eprintln!("exercises: {}", names.join(", "));
        }
    }
    ExitCode::from(2)
}

/// `None` if the arguments name nothing to run.
fn run(arguments: &[&str], console: &mut Console) -> Option<io::Result<()>> {
    Some(match *arguments {
        ["wordlock-game"] => wordlock_game::run(console, None),
        ["wordlock-game", "--seed", seed] => wordlock_game::run(console, Some(seed.parse().ok()?)),
        ["bday", "--seed", seed] => bday::run(console, Some(seed.parse().ok()?)),
        [exercise] => SOLUTIONS.iter().find(|(name, _)| *name == exercise)?.1(console),
        _ => return None,
    })
}
