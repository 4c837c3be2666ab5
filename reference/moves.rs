//! Taking turns at tic-tac-toe: the part that `ttt4a` and `ttt4b` have in common.

use std::io;

use crate::board::{Board, Mark};
use crate::console::Console;

/// Plays, X first, until `is_over`. Returns the last board, or `None` if the input ends before that.
pub fn play(console: &mut Console, is_over: impl Fn(&Board) -> bool) -> io::Result<Option<Board>> {
    let mut board = Board::default();
    let mut player = Mark::X;
    while !is_over(&board) {
        let Some(line) = console.ask(&format!("{player}'s turn > "))? else {
            return Ok(None);
        };
        match chosen_square(&line, &board) {
            Ok(square) => {
                board.squares[square] = Some(player);
                write!(console.stdout, "{board}")?;
                player = player.opponent();
            }
            Err(message) => writeln!(console.stderr, "{message}")?,
        }
    }
    Ok(Some(board))
}

/// The free square that a line names, or the first thing that is wrong with the line.
fn chosen_square(line: &str, board: &Board) -> Result<usize, String> {
    let is_separator = |c| matches!(c, ' ' | '\t' | ',');
    if let Some(illegal) = line.chars().find(|&c| !c.is_ascii_digit() && !is_separator(c)) {
        return Err(format!("Illegal character in input \"{illegal}\""));
    }
    let mut numbers = line.split(is_separator).filter(|number| !number.is_empty());
    let (Some(row), Some(column)) = (numbers.next(), numbers.next()) else {
        return Err("Need 2 co-ordinates".into());
    };
    let (Ok(row @ 1..=3), Ok(column @ 1..=3)) = (row.parse::<usize>(), column.parse::<usize>())
    else {
        return Err(format!(
            "{row},{column} is not a valid square; the numbers must be between 1 and 3 inclusive"
        ));
    };
    let square = 3 * (row - 1) + (column - 1);
    match board.squares[square] {
        Some(mark) => Err(format!("{mark} has played {row},{column}")),
        None => Ok(square),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_row_comes_first_and_any_blanks_or_a_comma_separate() {
        for line in ["2 3", "2 \t 3", "2,3", "2, 3", "2 3 1"] {
            assert_eq!(chosen_square(line, &Board::default()), Ok(5), "{line}");
        }
    }

    #[test]
    fn the_first_test_that_applies_decides() {
        let mut board = Board::default();
        board.squares[1] = Some(Mark::O);
        for (line, message) in [
            ("4 yx", "Illegal character in input \"y\""),
            ("-1 1", "Illegal character in input \"-\""),
            ("12", "Need 2 co-ordinates"),
            ("", "Need 2 co-ordinates"),
            ("0 5", "0,5 is not a valid square;"),
            ("1 99999999999999999999", "1,99999999999999999999 is not a valid square;"),
            ("1 2", "O has played 1,2"),
        ] {
            let error = chosen_square(line, &board).unwrap_err();
            assert!(error.starts_with(message), "{line}: {error}");
        }
    }
}
