//! `-v` and `-vv`, which log Fairmark's decisions so that a user's report can be diagnosed.
//!
//! The log goes to stderr alone. Results, feedback and exports are made from judgements, and so
//! never hold any of it.

use tracing::Level;

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Verbosity {
    /// Log each decision to stderr; -vv also logs each program that is run
    #[arg(long, short, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
}

impl Verbosity {
    pub fn start_logging(&self) {
        let level = match self.verbose {
            0 => return,
            1 => Level::INFO,
            _ => Level::DEBUG,
        };
        tracing_subscriber::fmt()
            .with_max_level(level)
            .with_writer(std::io::stderr)
            .with_timer(tracing_subscriber::fmt::time::uptime())
            .with_target(false)
            .init();
    }
}
