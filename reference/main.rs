//! The reference solutions of the built-in exercises: `fairmark-reference EXERCISE`.
//!
//! This program shares no code with the harness, which runs it like any other executable.

mod bday;
mod board;
mod console;
mod dedup;
mod full_house;
mod literal;
mod moves;
mod password;
mod ttt4a;
mod ttt4b;
mod ttt_winner;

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
    ("bday", bday::run),
];

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let Some((name, solution)) = SOLUTIONS.iter().find(|(name, _)| arguments == [*name]) else {
        let names: Vec<_> = SOLUTIONS.iter().map(|(name, _)| *name).collect();
        eprintln!("usage: fairmark-reference EXERCISE\nexercises: {}", names.join(", "));
        return ExitCode::from(2);
    };
    let mut console = Console {
        stdin: &mut io::stdin().lock(),
        stdout: &mut io::stdout().lock(),
        stderr: &mut io::stderr().lock(),
    };
    match solution(&mut console) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{name}: {error}");
            ExitCode::from(2)
        }
    }
}
