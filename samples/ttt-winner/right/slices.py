# Flattens the board to a string, and reads with input() until it fails.
while True:
    try:
        s = "".join(sum(eval(input()), []))
    except EOFError:
        break
    lines = {s[:3], s[3:6], s[6:], s[::3], s[1::3], s[2::3], s[::4], s[2:7:2]}
    won = [p for p in "XO" if p * 3 in lines]
    print(f"Someone has won and it's {won[0]}" if won else "No one has won.")
