# Deletes repeats from the back, and reads all of the input first.
import sys

for items in map(eval, sys.stdin.read().splitlines()):
    for i in range(len(items) - 1, 0, -1):
        if items.index(items[i]) < i:
            del items[i]
    sys.stdout.write(str(items) + "\n")
