"""Says whether each poker hand of the input is a full house."""

import ast
import sys


def report_hand(hand):
    """Print whether hand, a list of five card numbers, is a full house."""
    # ---- Your code starts here. ----

    # ---- Your code ends here. ----


def my_tests():
    """The hands that you tested with. A plain run must not call this."""
    report_hand([6, 32, 39, 0, 45])  # Full house.


if __name__ == "__main__":
    for line in sys.stdin:
        if line.strip():
            report_hand(ast.literal_eval(line.strip()))
