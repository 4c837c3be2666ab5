//! The command line: arguments in, exit status out.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::AnsiColor;
use clap::{Args, Parser, Subcommand};

use crate::commands::{self, Status};
use crate::fault::{Fault, Result};
use crate::report::Format;
use crate::run::{self, Isolation};
use crate::text::visible;

/// Check programs against a suite of cases, and explain every failure.
#[derive(Parser)]
#[command(name = "fairmark", version, after_help = EXIT_STATUS, max_term_width = 100)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

const EXIT_STATUS: &str =
    "Exit status: 0 if nothing failed, 1 if the submission failed, 2 if it could not be graded.";

#[derive(Subcommand)]
enum Command {
    /// Grade one submission
    Check(commands::check::Args),
    /// Find the smallest input on which a submission and the reference differ
    Fuzz(commands::fuzz::Args),
    /// List the exercises and assignments
    List(commands::list::Args),
    /// Show an exercise's statement, examples and starter
    Show(commands::show::Args),
    /// Grade a class, from the LMS's download to its gradebook
    Grade(commands::grade::Args),
    /// Join the shards of a class that `grade --shard` made
    Merge(commands::merge::Args),
    /// Start an exercise from your solution
    New(commands::new::Args),
    /// Add a case by typing at the reference, or import NAME.in and NAME.out files
    Add(commands::add::Args),
    /// Run the reference, and write snapshots for review
    Record(commands::record::Args),
    /// Accept or reject pending snapshots
    Review(commands::review::Args),
    /// Test the suite itself
    Verify(commands::verify::Args),
    /// Print the JSON Schema of a case file, for editors
    Schema,
    /// Package a suite for students, or for a grading service
    Export(commands::export::Args),
    /// Print a script that completes commands in a shell
    Completions(commands::manual::CompletionsArgs),
    /// Print a man page
    Man(commands::manual::ManArgs),
    /// Show the toolchains found, and the isolation that works here
    Doctor,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// The folder that holds cases/ [default: the nearest at or above here, else the built-in suite]
    #[arg(long, global = true, value_name = "DIR")]
    pub suite: Option<PathBuf>,
    /// How to print results
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// How many programs run at once [default: the processors available]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Only this case, shown in full; may be repeated
    #[arg(long = "case", global = true, value_name = "NAME")]
    pub cases: Vec<String>,
    /// Confine programs in this way [default: the strongest that works here]
    #[arg(long, global = true, env = "FAIRMARK_ISOLATION", value_name = "LEVEL")]
    pub isolation: Option<Isolation>,
    /// Let programs read and run what is at this path too; may be repeated
    #[arg(long, global = true, value_name = "PATH")]
    pub allow_read: Vec<PathBuf>,
    /// The submitted program answers function cases itself, by the call protocol
    #[arg(long, global = true)]
    pub calls: bool,
}

impl Command {
    fn run(self, global: &Global) -> Result<Status> {
        match self {
            Self::Check(args) => commands::check::run(&args, global),
            Self::Fuzz(args) => commands::fuzz::run(&args, global),
            Self::Verify(args) => commands::verify::run(&args, global),
            Self::List(args) => commands::list::run(&args, global),
            Self::Show(args) => commands::show::run(&args, global),
            Self::Grade(args) => commands::grade::run(&args, global),
            Self::Merge(args) => commands::merge::run(&args, global),
            Self::New(args) => commands::new::run(&args, global),
            Self::Add(args) => commands::add::run(&args, global),
            Self::Record(args) => commands::record::run(&args, global),
            Self::Review(args) => commands::review::run(&args, global),
            Self::Schema => commands::schema::run(),
            Self::Export(args) => commands::export::run(&args, global),
            Self::Completions(args) => commands::manual::completions(&args),
            Self::Man(args) => commands::manual::man(&args),
            Self::Doctor => commands::doctor::run(global),
        }
    }
}

/// Runs `fairmark` with the arguments of this process.
pub fn main() -> ExitCode {
    run::init();
    let Cli { command, global } = Cli::parse();
    let status = command.run(&global).unwrap_or_else(|fault| {
        complain(&fault);
        Status::CouldNotGrade
    });
    ExitCode::from(status as u8)
}

pub fn complain(fault: &Fault) {
    let (red, cyan) = (AnsiColor::Red.on_default().bold(), AnsiColor::Cyan.on_default().bold());
    let safe = |text: &str| text.lines().map(visible).collect::<Vec<_>>().join("\n");
    let help = fault.help.as_ref().map(|help| format!("{cyan}help{cyan:#}: {}\n", safe(help)));
    let text = format!("{red}error{red:#}: {}\n{}", safe(&fault.cause), help.unwrap_or_default());
    // With stderr gone, the exit status is all that is left to say it.
    let _ = anstream::stderr().write_all(text.as_bytes());
}
