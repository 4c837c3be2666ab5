def distinct(items: "list[int]") -> int:
    seen: list[int] = []
    for item in items:
        if item not in seen:
            seen.append(item)
    return len(seen)
