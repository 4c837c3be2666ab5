# Wrong: steps over the item that moves into a deleted place.
import ast
import sys


def without_repeats(items):
    i = 0
    while i < len(items):
        if items[i] in items[:i]:
            del items[i]
        i += 1
    return items


for line in sys.stdin:
    print(without_repeats(ast.literal_eval(line)))
