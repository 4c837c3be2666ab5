import sys

guess, step = 64, 32
while True:
    print(guess, flush=True)
    print("I guessed", guess, file=sys.stderr)
    answer = input()
    if answer == "right":
        break
    guess += step if answer == "higher" else -step
    step //= 2
