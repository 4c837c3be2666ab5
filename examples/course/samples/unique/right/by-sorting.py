def unique(items):
    pairs = sorted((item, place) for place, item in enumerate(items))
    firsts = [place for nth, (item, place) in enumerate(pairs) if nth == 0 or pairs[nth - 1][0] != item]
    return [items[place] for place in sorted(firsts)]
