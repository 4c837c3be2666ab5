"""The handout's form, but the diagonals are forgotten."""

boards = [[["X", "X", "X"], ["O", "O", " "], [" ", " ", " "]]]

for board in boards:
    lines = board + [list(column) for column in zip(*board)]
    winners = [a for a, b, c in lines if a == b == c != " "]
    print(winners[0] + " wins!" if winners else "Nobody wins.")
