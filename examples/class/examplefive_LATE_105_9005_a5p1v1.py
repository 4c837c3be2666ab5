# Example student five: an invented submission.
import ast
import sys

for text in sys.stdin:
    board = ast.literal_eval(text)
    lines = board + list(zip(*board))
    lines.append([board[i][i] for i in range(3)])
    winners = [a for a, b, c in lines if a == b == c != " "]
    if winners:
        print("Someone has won and it's", winners[0])
    else:
        print("No one has won.")
