# Wrong: an empty list has no first item.
import ast
import sys


def without_repeats(items):
    kept = [items[0]]
    for item in items:
        if item not in kept:
            kept.append(item)
    return kept


for line in sys.stdin:
    print(without_repeats(ast.literal_eval(line)))
