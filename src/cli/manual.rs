//! `fairmark completions` and `fairmark man`, both made from the command line's own definition.

use clap_complete::Shell;
use clap_mangen::Man;

use super::output::{Status, print};
use crate::base::fault::{Context, Fault, Result};
use crate::base::text::suggestion;

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell that will read the script
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManArgs {
    /// A command, such as check [default: the overview]
    command: Option<String>,
}

pub fn completions(args: &CompletionsArgs, mut all: clap::Command) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut all, "fairmark", &mut script);
    print(String::from_utf8_lossy(&script)).map(|()| Status::Success)
}

pub fn man(args: &ManArgs, all: clap::Command) -> Result<Status> {
    let mut all = all.disable_help_subcommand(true);
    all.build();
    let command = match &args.command {
        None => &all,
        Some(name) => all.find_subcommand(name).ok_or_else(|| {
            let guess = suggestion(name, all.get_subcommands().map(clap::Command::get_name));
            Fault::new(format!("there is no command `{name}`"))
                .help(format!("{guess}`fairmark --help` lists them"))
        })?,
    };
    let mut page = Vec::new();
    Man::new(command.clone()).render(&mut page).context(|| "cannot make the man page")?;
    print(String::from_utf8_lossy(&page)).map(|()| Status::Success)
}
