"""Prints each list of the input without its repeats."""

import ast
import sys


def print_without_repeats(items):
    """Print a list of the first occurrence of each value in items."""
    # ---- Your code starts here. ----

    # ---- Your code ends here. ----


if __name__ == "__main__":
    for line in sys.stdin:
        if line.strip():
            print_without_repeats(ast.literal_eval(line.strip()))
