//! Times several ways to do one job, in turns, so that a change in the machine's load hits all alike.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::workload::succeed;

pub const ROUNDS: usize = 7;

pub struct Entry<'a> {
    name: String,
    /// A slow rival is given fewer, and compared by the time for each.
    cases: usize,
    /// `None` if it cannot run on this machine.
    run: Option<Box<dyn FnMut() + 'a>>,
    times: Vec<Duration>,
}

impl<'a> Entry<'a> {
    pub fn new(name: &str, cases: usize, run: Option<impl FnMut() + 'a>) -> Self {
        let run = run.map(|run| Box::new(run) as Box<dyn FnMut()>);
        Self { name: name.into(), cases, run, times: Vec::new() }
    }

    pub fn of_command(name: &str, cases: usize, command: Option<Command>) -> Self {
        Self::new(name, cases, command.map(|mut command| move || drop(succeed(&mut command))))
    }

    fn median_for_each_case(&self) -> f64 {
        self.times[ROUNDS / 2].as_secs_f64() / self.cases as f64
    }
}

/// Prints a Markdown table. The first entry is the yardstick.
pub fn compare(title: &str, mut entries: Vec<Entry>) {
    // The first round only warms the caches.
    for round in 0..=ROUNDS {
        for Entry { run, times, .. } in &mut entries {
            let Some(run) = run else { continue };
            let started = Instant::now();
            run();
            times.extend((round > 0).then(|| started.elapsed()));
            times.sort();
        }
    }
    println!(
        "\n{title}\n\n| way | cases | median (range) | a case | against the first |\n|---|---|---|---|---|"
    );
    for entry @ Entry { name, cases, times, .. } in &entries {
        if times.is_empty() {
            println!("| {name} | not available here | | | |");
            continue;
        }
        let [least, median, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|n| times[n].as_secs_f64());
        let each = entry.median_for_each_case();
        let ratio = each / entries[0].median_for_each_case();
        println!(
            "| {name} | {cases} | {median:.3} s ({least:.3} to {most:.3}) | {:.2} ms | {ratio:.2} |",
            each * 1000.0
        );
    }
}

/// The time that a command takes, and the most memory that it or any process under it holds.
pub fn measure(command: &mut Command) -> (Duration, u64) {
    let started = Instant::now();
    let id = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap().id();
    let memory = wait_for_peak(id);
    (started.elapsed(), memory)
}

#[cfg(unix)]
fn wait_for_peak(id: u32) -> u64 {
    // SAFETY: `rusage` is plain numbers, and the call writes only through the pointer given.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::wait4(id as i32, std::ptr::null_mut(), 0, &mut usage);
        usage
    };
    (usage.ru_maxrss as u64) << 10
}

#[cfg(not(unix))]
fn wait_for_peak(_id: u32) -> u64 {
    unreachable!("the benchmark has already refused to run here")
}
