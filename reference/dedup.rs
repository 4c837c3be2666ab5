//! Prints each list of the input without its repeats.

use std::collections::HashSet;
use std::io;

use crate::console::Console;
use crate::literal::{self, Literal};

pub fn run(console: &mut Console) -> io::Result<()> {
    console.answer_each_line(|line| {
        let mut items = literal::parse_list(line).ok_or("not a list of integers or strings")?;
        let mut seen = HashSet::new();
        items.retain(|item| seen.insert(item.clone()));
        Ok(Literal::List(items).to_string())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::capture;

    #[test]
    fn first_occurrences_stay_in_order() {
        assert_eq!(capture(run, "[4, 2, 5, 2, 4]\n[]\n[7,7,7]\n").0, "[4, 2, 5]\n[]\n[7]\n");
    }

    #[test]
    fn strings_are_repeats_only_when_identical() {
        assert_eq!(capture(run, "['a', 'A', 'a ', '', 'a', '']").0, "['a', 'A', 'a ', '']\n");
    }
}
