//! A tic-tac-toe board: who has won on it, and how it is drawn.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    X,
    O,
}

impl Mark {
    pub fn opponent(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }

    fn picture(self) -> [&'static str; SQUARE_SIZE] {
        match self {
            Self::X => X_PICTURE,
            Self::O => O_PICTURE,
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::X => "X",
            Self::O => "O",
        })
    }
}

const SQUARE_SIZE: usize = 7;

#[rustfmt::skip]
const X_PICTURE: [&str; SQUARE_SIZE] = [
    "       ",
    " X   X ",
    "  X X  ",
    "   X   ",
    "  X X  ",
    " X   X ",
    "       ",
];

#[rustfmt::skip]
const O_PICTURE: [&str; SQUARE_SIZE] = [
    "       ",
    " OOOOO ",
    " O   O ",
    " O   O ",
    " O   O ",
    " OOOOO ",
    "       ",
];

const EMPTY_PICTURE: [&str; SQUARE_SIZE] = ["       "; SQUARE_SIZE];

/// The rows, the columns and the diagonals.
#[rustfmt::skip]
const LINES: [[usize; 3]; 8] = [
    [0, 1, 2], [3, 4, 5], [6, 7, 8],
    [0, 3, 6], [1, 4, 7], [2, 5, 8],
    [0, 4, 8], [2, 4, 6],
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Board {
    /// Row by row, from the top left.
    pub squares: [Option<Mark>; 9],
}

impl Board {
    pub fn has_won(&self, mark: Mark) -> bool {
        LINES.iter().any(|line| line.iter().all(|&square| self.squares[square] == Some(mark)))
    }

    pub fn winner(&self) -> Option<Mark> {
        [Mark::X, Mark::O].into_iter().find(|&mark| self.has_won(mark))
    }

    pub fn is_full(&self) -> bool {
        self.squares.iter().all(Option::is_some)
    }

    pub fn count(&self, mark: Mark) -> usize {
        self.squares.iter().filter(|&&square| square == Some(mark)).count()
    }
}

/// 23 lines of 23 characters.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pictures = self.squares.map(|square| square.map_or(EMPTY_PICTURE, Mark::picture));
        for (row, [left, middle, right]) in pictures.as_chunks().0.iter().enumerate() {
            if row > 0 {
                writeln!(f, "{}", "#".repeat(3 * SQUARE_SIZE + 2))?;
            }
            for line in 0..SQUARE_SIZE {
                writeln!(f, "{}#{}#{}", left[line], middle[line], right[line])?;
            }
        }
        Ok(())
    }
}

/// Every position of every game that `first` opens, the empty board included.
#[cfg(test)]
pub fn reachable(first: Mark) -> std::collections::HashSet<Board> {
    let mut seen = std::collections::HashSet::new();
    let mut pending = vec![(Board::default(), first)];
    while let Some((board, player)) = pending.pop() {
        if seen.insert(board) && board.winner().is_none() {
            for square in (0..9).filter(|&square| board.squares[square].is_none()) {
                let mut next = board;
                next.squares[square] = Some(player);
                pending.push((next, player.opponent()));
            }
        }
    }
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    /// On a magic square, three different numbers are in a line exactly when they add up to 15.
    fn holds_fifteen(board: &Board, mark: Mark) -> bool {
        let magic = [2, 7, 6, 9, 5, 1, 4, 3, 8];
        let held: Vec<i32> =
            (0..9).filter(|&i| board.squares[i] == Some(mark)).map(|i| magic[i]).collect();
        held.iter()
            .any(|&a| held.iter().any(|&b| a < b && b < 15 - a - b && held.contains(&(15 - a - b))))
    }

    #[test]
    fn every_reachable_position_agrees_with_the_magic_square() {
        for first in [Mark::X, Mark::O] {
            let positions = reachable(first);
            assert_eq!(positions.len(), 5478);
            for board in positions {
                let expected = [Mark::X, Mark::O].into_iter().find(|&m| holds_fifteen(&board, m));
                assert_eq!(board.winner(), expected, "\n{board}");
            }
        }
    }

    #[test]
    fn the_drawing_is_23_by_23_with_centred_marks() {
        let mut board = Board::default();
        board.squares[..2].copy_from_slice(&[Some(Mark::X), Some(Mark::O)]);
        let drawing = board.to_string();
        let lines: Vec<_> = drawing.lines().collect();
        assert_eq!(lines.iter().map(|line| line.len()).collect::<Vec<_>>(), [23; 23]);
        assert_eq!(
            lines[..8],
            [
                "       #       #       ",
                " X   X # OOOOO #       ",
                "  X X  # O   O #       ",
                "   X   # O   O #       ",
                "  X X  # O   O #       ",
                " X   X # OOOOO #       ",
                "       #       #       ",
                "#######################",
            ]
        );
    }
}
