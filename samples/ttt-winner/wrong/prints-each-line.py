# Wrong: announces the winner once for each line held.
import ast
import sys


def winner(board):
    lines = [board[0], board[1], board[2]]
    for column in range(3):
        lines.append([board[0][column], board[1][column], board[2][column]])
    lines.append([board[0][0], board[1][1], board[2][2]])
    lines.append([board[0][2], board[1][1], board[2][0]])
    found = []
    for a, b, c in lines:
        if a == b == c and a != " ":
            found.append(a)
    return found


for line in sys.stdin:
    marks = winner(ast.literal_eval(line))
    if not marks:
        print("No one has won.")
    for mark in marks:
        print("Someone has won and it's", mark)
