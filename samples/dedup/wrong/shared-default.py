# Wrong: the default list is shared by all calls.
import ast
import sys


def without_repeats(items, kept=[]):
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept


for line in sys.stdin:
    print(without_repeats(ast.literal_eval(line)))
