"""Also right: the handout's form, with one board and '' for an empty cell."""

PLAYERS = ["X", "O"]
board = [
    ["X", "O", ""],
    ["X", "O", ""],
    ["X", "", ""],
]

lines = board + [list(column) for column in zip(*board)]
lines += [[board[i][i] for i in range(3)], [board[i][2 - i] for i in range(3)]]
winners = [a for a, b, c in lines if a == b == c != ""]
print("Checking", board)
print(f"The winner is {winners[0]}." if winners else "There isn't a winner.")
