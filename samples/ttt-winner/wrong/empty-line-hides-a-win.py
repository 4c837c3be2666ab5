# Wrong: stops at three empty cells, and so misses a later win.
import ast
import sys


def winner(board):
    lines = [board[0], board[1], board[2]]
    for column in range(3):
        lines.append([board[0][column], board[1][column], board[2][column]])
    lines.append([board[0][0], board[1][1], board[2][2]])
    lines.append([board[0][2], board[1][1], board[2][0]])
    for a, b, c in lines:
        if a == b == c:
            return a
    return " "


for line in sys.stdin:
    mark = winner(ast.literal_eval(line))
    if mark == " ":
        print("No one has won.")
    else:
        print("Someone has won and it's", mark)
