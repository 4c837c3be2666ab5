# Example student two: an invented submission.
import ast
import sys

for text in sys.stdin:
    board = ast.literal_eval(text)
    lines = board + list(zip(*board))
    lines.append([board[i][i] for i in range(3)])
    lines.append([board[i][2 - i] for i in range(3)])
    winners = [mark for mark in "XO" for line in lines if list(line) == [mark] * 3]
    if winners:
        print("Someone has won and it's", winners[0])
    else:
        print("No one has won.")
