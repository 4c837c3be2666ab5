# Wrong: keeps the last occurrence, not the first.
import ast
import sys


def without_repeats(items):
    return [item for i, item in enumerate(items) if item not in items[i + 1:]]


for line in sys.stdin:
    print(without_repeats(ast.literal_eval(line)))
