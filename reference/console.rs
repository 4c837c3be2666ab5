//! The three standard streams as one value, so that a test can stand in for the user.

use std::io::{self, BufRead, Write};

pub struct Console<'a> {
    pub stdin: &'a mut dyn BufRead,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
}

impl Console<'_> {
    /// The next line, without the blanks around it. `None` at the end of input.
    pub fn read_line(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        self.stdin.read_until(b'\n', &mut line)?;
        Ok((!line.is_empty()).then(|| String::from_utf8_lossy(line.trim_ascii()).into_owned()))
    }

    /// Shows a prompt and reads the reply. At the end of input, it finishes the prompt's line.
    pub fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        write!(self.stdout, "{prompt}")?;
        self.stdout.flush()?;
        let reply = self.read_line()?;
        if reply.is_none() {
            writeln!(self.stdout)?;
        }
        Ok(reply)
    }

    /// Prints one answer for each line that is not blank, and stops at a line that has none.
    pub fn answer_each_line(
        &mut self,
        answer: impl Fn(&str) -> Result<String, &'static str>,
    ) -> io::Result<()> {
        while let Some(line) = self.read_line()? {
            if !line.is_empty() {
                let answer =
                    answer(&line).map_err(|why| io::Error::other(format!("{why}: {line}")))?;
                writeln!(self.stdout, "{answer}")?;
            }
        }
        Ok(())
    }
}

/// Runs a solution on some input, and returns its stdout and stderr.
#[cfg(test)]
pub fn capture(solution: crate::Solution, input: &str) -> (String, String) {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    solution(&mut Console {
        stdin: &mut input.as_bytes(),
        stdout: &mut stdout,
        stderr: &mut stderr,
    })
    .unwrap();
    (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}
