def distinct(items: "list[int]") -> int:
    return len(set(items))
