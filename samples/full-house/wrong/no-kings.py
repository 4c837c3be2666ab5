# Wrong: the loop stops before the king.
import ast
import sys


def is_full_house(hand):
    faces = [card % 13 for card in hand]
    counts = [faces.count(face) for face in range(12)]
    return 3 in counts and 2 in counts


def my_tests():
    print(is_full_house([6, 32, 39, 0, 45]), "should be True")
    print(is_full_house([6, 32, 19, 0, 45]), "should be False")


for line in sys.stdin:
    if is_full_house(ast.literal_eval(line)):
        print("Full house.")
    else:
        print("Not a full house.")
