"""Says who has won on each tic-tac-toe board of the input."""

import ast
import sys


def report_winner(board):
    """Print who has won. board[row][column] is 'X', 'O' or ' '."""
    # ---- Your code starts here. ----

    # ---- Your code ends here. ----


if __name__ == "__main__":
    for line in sys.stdin:
        if line.strip():
            report_winner(ast.literal_eval(line.strip()))
