"""Also right: the handout's form, with several hands."""


def main():
    tests = [[6, 32, 39, 0, 45], [6, 32, 39, 1, 45]]
    for cards in tests:
        faces = [card % 13 for card in cards]
        print(cards, "Full house?", sorted(map(faces.count, set(faces))) == [2, 3])


main()
