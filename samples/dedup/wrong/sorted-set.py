# Wrong: a set forgets the order.
import ast
import sys


def without_repeats(items):
    return sorted(set(items))


for line in sys.stdin:
    print(without_repeats(ast.literal_eval(line)))
