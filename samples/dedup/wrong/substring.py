# Wrong: looks for each item inside the text of the list.
import ast
import sys


def without_repeats(items):
    kept = []
    for item in items:
        if str(item) not in " ".join(map(str, kept)):
            kept.append(item)
    return kept


for line in sys.stdin:
    print(without_repeats(ast.literal_eval(line)))
