def distinct(items: "list[int]") -> int:
    ordered = sorted(items)
    return sum(nth == 0 or item != ordered[nth - 1] for nth, item in enumerate(ordered))
