# Says whether each poker hand of the input is a full house.
import ast
import sys


def is_full_house(hand):
    faces = sorted(card % 13 for card in hand)
    three_low = faces[0] == faces[2] and faces[3] == faces[4]
    three_high = faces[0] == faces[1] and faces[2] == faces[4]
    return three_low or three_high


def my_tests():
    print(is_full_house([6, 32, 39, 0, 45]), "should be True")
    print(is_full_house([6, 32, 19, 0, 45]), "should be False")


for line in sys.stdin:
    if is_full_house(ast.literal_eval(line)):
        print("Full house.")
    else:
        print("Not a full house.")
