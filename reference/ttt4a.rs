//! Two players fill a tic-tac-toe board. Nobody wins.

use std::io;

use crate::board::Board;
use crate::console::Console;
use crate::moves;

pub fn run(console: &mut Console) -> io::Result<()> {
    moves::play(console, Board::is_full)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::console::capture;

    #[test]
    fn play_goes_on_past_three_in_a_row_and_stops_after_nine_moves() {
        let (stdout, stderr) = capture(run, "1 1\n2 1\n1 2\n2 2\n1 3\n2 3\n3 1\n3 2\n3 3\n1 1\n");
        assert_eq!(stdout.matches("turn > ").count(), 9);
        assert_eq!(stdout.lines().count(), 9 * 23);
        assert_eq!(stderr, "");
    }

    #[test]
    fn a_bad_line_keeps_the_turn_and_the_end_of_input_gets_a_newline() {
        let (stdout, stderr) = capture(run, "1\n");
        assert_eq!(stdout, "X's turn > X's turn > \n");
        assert_eq!(stderr, "Need 2 co-ordinates\n");
    }
}
