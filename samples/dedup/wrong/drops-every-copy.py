# Wrong: drops the first occurrence as well.
import ast
import sys


def without_repeats(items):
    kept = []
    for item in items:
        if items.count(item) == 1:
            kept.append(item)
    return kept


for line in sys.stdin:
    print(without_repeats(ast.literal_eval(line)))
