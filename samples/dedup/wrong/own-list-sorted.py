"""The handout's form, but the order is lost."""

numbers = [2, 4, 4, 5]
print(sorted(set(numbers)))
