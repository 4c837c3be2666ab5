# Counts the faces, and ends with an explicit exit.
import fileinput
import json
from collections import Counter


def main():
    for line in fileinput.input():
        shape = sorted(Counter(n % 13 for n in json.loads(line)).values())
        print("Full house." if shape == [2, 3] else "Not a full house.")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
