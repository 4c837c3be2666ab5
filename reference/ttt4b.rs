//! Two players play tic-tac-toe to a win or a tie.

use std::io;

use crate::console::Console;
use crate::moves;

pub fn run(console: &mut Console) -> io::Result<()> {
    let Some(board) = moves::play(console, |board| board.winner().is_some() || board.is_full())?
    else {
        return Ok(());
    };
    match board.winner() {
        Some(mark) => writeln!(console.stdout, "Game over! {mark} won!"),
        None => writeln!(console.stdout, "Game over! It's a tie!"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::capture;

    fn last_line(moves: &str) -> String {
        let (stdout, _) = capture(run, &moves.replace(", ", "\n"));
        stdout.lines().last().unwrap().into()
    }

    #[test]
    fn a_win_ends_the_game_at_once() {
        assert_eq!(last_line("1 1, 2 1, 1 2, 2 2, 3 3, 2 3, 1 3"), "Game over! O won!");
    }

    #[test]
    fn a_full_board_is_a_tie_unless_the_last_move_wins() {
        let tie = "1 1, 1 2, 1 3, 2 2, 2 1, 2 3, 3 2, 3 1, 3 3";
        let win = "1 1, 1 2, 1 3, 2 2, 2 1, 2 3, 3 2, 3 3, 3 1";
        assert_eq!(last_line(tie), "Game over! It's a tie!");
        assert_eq!(last_line(win), "Game over! X won!");
    }

    #[test]
    fn an_unfinished_game_has_no_result() {
        assert_eq!(last_line("1 1"), "O's turn > ");
    }
}
