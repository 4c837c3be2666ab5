"""Answers each guess with "higher", "lower" or "right"."""

import sys
from pathlib import Path
from typing import NoReturn

TRIES = 7


def reject(sentence: str) -> NoReturn:
    Path(sys.argv[2]).write_text(sentence)
    sys.exit(1)


secret = int(Path(sys.argv[1]).read_text())
for _ in range(TRIES):
    line = sys.stdin.buffer.readline()
    if not line:
        reject("Your program ended before it had found the number.")
    if not line.strip().isdigit() or len(line) > 20:
        reject("Each line must be one guess, with nothing but its digits.")
    if int(line) == secret:
        print("right")
        sys.exit(0)
    print("higher" if int(line) < secret else "lower")
reject(f"Your program did not find {secret} in {TRIES} tries.")
