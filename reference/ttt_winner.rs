//! Says who has won on each tic-tac-toe board of the input.

use std::io;

use crate::board::{Board, Mark};
use crate::console::Console;
use crate::literal::{self, Literal};

pub fn run(console: &mut Console) -> io::Result<()> {
    console.answer_each_line(answer)
}

fn answer(line: &str) -> Result<String, &'static str> {
    let board = parse_board(line).ok_or("not three lists of three of 'X', 'O' and ' '")?;
    if !is_possible(&board) {
        return Err("no game leads to this board");
    }
    Ok(match board.winner() {
        Some(mark) => format!("Someone has won and it's {mark}"),
        None => "No one has won.".into(),
    })
}

fn parse_board(line: &str) -> Option<Board> {
    let mut squares = Vec::new();
    for row in literal::parse_list(line)? {
        let Literal::List(cells) = row else { return None };
        for cell in <[Literal; 3]>::try_from(cells).ok()? {
            squares.push(match cell {
                Literal::Text("X") => Some(Mark::X),
                Literal::Text("O") => Some(Mark::O),
                Literal::Text(" ") => None,
                _ => return None,
            });
        }
    }
    Some(Board { squares: squares.try_into().ok()? })
}

/// Whether a legal game leads here, whoever moved first.
fn is_possible(board: &Board) -> bool {
    [Mark::X, Mark::O].into_iter().any(|last| {
        let (moves, replies) = (board.count(last), board.count(last.opponent()));
        (moves == replies || moves == replies + 1) && !board.has_won(last.opponent())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::reachable;
    use crate::console::capture;

    #[test]
    fn each_board_gets_a_line_and_blank_lines_are_skipped() {
        let input = "[['X', 'O', ' '], ['X', 'O', ' '], ['X', ' ', ' ']]\n\n\
                     [[' ', ' ', ' '], [' ', ' ', ' '], [' ', ' ', ' ']]\n";
        assert_eq!(capture(run, input).0, "Someone has won and it's X\nNo one has won.\n");
    }

    #[test]
    fn exactly_the_reachable_boards_are_possible() {
        let legal = &reachable(Mark::X) | &reachable(Mark::O);
        for number in 0..3_usize.pow(9) {
            let digit = |place| number / 3_usize.pow(place as u32) % 3;
            let squares = std::array::from_fn(|i| [None, Some(Mark::X), Some(Mark::O)][digit(i)]);
            let board = Board { squares };
            assert_eq!(is_possible(&board), legal.contains(&board), "\n{board}");
        }
    }

    #[test]
    fn malformed_and_impossible_boards_are_refused() {
        for line in [
            "[['X', 'O', ' ']]",
            "[['X', 'O'], [' ', ' ', ' ', ' '], [' ', ' ', ' ']]",
            "[['x', ' ', ' '], [' ', ' ', ' '], [' ', ' ', ' ']]",
            "[['X', 'X', 'X'], ['O', 'O', 'O'], [' ', ' ', ' ']]",
        ] {
            assert!(answer(line).is_err(), "{line}");
        }
    }
}
