# Wrong: finds a repeat only next to its twin.
import ast
import sys


def without_repeats(items):
    kept = []
    for item in items:
        if not kept or item != kept[-1]:
            kept.append(item)
    return kept


for line in sys.stdin:
    print(without_repeats(ast.literal_eval(line)))
