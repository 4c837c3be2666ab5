"""The handout's form, but four of a kind has two faces too."""

hand = [6, 32, 39, 0, 45]
if len({card % 13 for card in hand}) == 2:
    print("That is a full house!")
else:
    print("That isn't a full house.")
