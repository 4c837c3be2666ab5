"""Reads one tic-tac-toe board from each line, and says who has won."""

import ast
import sys


def winner(board: "list[list[str]]") -> "str | None":
    """The mark that fills a row, a column or a diagonal, if there is one."""
    columns = [[row[i] for row in board] for i in range(3)]
    diagonals = [[board[i][i] for i in range(3)], [board[i][2 - i] for i in range(3)]]
    lines = board + columns + diagonals
    return next((mark for mark in "XO" if [mark] * 3 in lines), None)


for text in sys.stdin:
    mark = winner(ast.literal_eval(text))
    print(f"Someone has won and it's {mark}" if mark else "No one has won.")
