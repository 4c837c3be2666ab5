"""Also right: the handout's form."""

kept = []
addresses = ["10.0.0.2", "10.0.0.1", "10.0.0.2"]
for address in addresses:
    if address not in kept:
        kept.append(address)
print(addresses, "becomes", kept)
