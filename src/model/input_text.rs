//! A case's input as text, for the examples of `show` and for the evidence of a failure.

use bstr::ByteSlice;

use super::case::{Action, Case};
use super::repl::Repl;
use crate::base::text::{clip, count, grouped, list, visible};

const MOST_PARTS: usize = 8;
const MOST_LINES: usize = 10;
const LONGEST_LINE: usize = 100;

impl Case {
    /// Each thing that the program is given, under a label such as "Arguments".
    pub fn input_parts(&self) -> Vec<(String, Vec<u8>)> {
        if let Some(growth) = self.growth() {
            let sizes = list(growth.sizes.iter().map(|sized| grouped(sized.size)));
            let rule = format!("n is {sizes}. The time may grow like {}.", growth.at_most);
            let smallest = growth.sizes[0].case.input_parts();
            return [("Sizes".to_owned(), rule.into_bytes())].into_iter().chain(smallest).collect();
        }
        let args = shlex::try_join(self.input.args.iter().map(String::as_str)).unwrap_or_default();
        let env = self.input.env.iter().map(|(name, value)| format!("{name}={value}\n"));
        let given = self.input.given.iter().map(|(name, value)| format!("{name} = {value}\n"));
        let steps = self.steps().iter().map(|step| {
            let typed = step.case.input.stdin.bytes();
            let lines = typed.lines().map(|line| format!("    {}\n", line.as_bstr()));
            format!("{step}\n{}", lines.into_iter().collect::<String>())
        });
        let input = if self.interactor().is_some() { "Given to the interactor" } else { "Input" };
        let parts = [
            ("Environment", env.into_iter().collect::<String>().into_bytes()),
            ("Variables", given.into_iter().collect::<String>().into_bytes()),
            ("Steps", steps.into_iter().collect::<String>().into_bytes()),
            ("Arguments", args.into_bytes()),
            ("Call", self.call().map(ToString::to_string).unwrap_or_default().into_bytes()),
            ("Lines", self.repl().map(Repl::text).unwrap_or_default().into_bytes()),
            (input, self.input.stdin.bytes()),
        ];
        let parts = parts.into_iter().filter(|(_, text)| !text.is_empty());
        let files = self.input.files.iter();
        let files =
            files.map(|file| (format!("Given file {}", visible(&file.path)), file.bytes.clone()));
        parts.map(|(label, text)| (label.to_owned(), text)).chain(files).collect()
    }

    /// Whether it is a run, a call or a `repl`, which a debugger can start.
    pub fn is_one_process(&self) -> bool {
        matches!(self.action, Action::Run | Action::Call(_) | Action::Repl(_))
    }

    /// About how many lines a student must follow to see what the case does. It is coarse, so that
    /// cases of much the same size keep the author's order. A program's looks come last.
    pub fn complexity(&self) -> u32 {
        if matches!(self.action, Action::Inspect(_)) {
            return u32::MAX;
        }
        let size = |(_, text): (_, Vec<u8>)| text.lines().count() + text.len() / LONGEST_LINE;
        let lines: usize = self.input_parts().into_iter().map(size).sum();
        lines.max(1).try_into().unwrap_or(u32::MAX)
    }

    /// The input in a few lines that are safe to show, however large the input is.
    pub fn input_excerpt(&self) -> Vec<String> {
        self.input_lines(MOST_LINES, LONGEST_LINE)
    }

    /// The same, cut to `most_lines` of each part and to `longest` characters of each line.
    pub fn input_lines(&self, most_lines: usize, longest: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for (label, text) in self.input_parts().into_iter().take(MOST_PARTS) {
            lines.push(format!("{label}:"));
            let mut own = text.lines();
            let shown = own.by_ref().take(most_lines);
            lines.extend(shown.map(|line| format!("  {}", clip(line, longest))));
            let more = own.count();
            lines.extend((more > 0).then(|| format!("  ({} left out)", count(more, "line"))));
        }
        lines
    }
}
