class Inventory:
    """How many of each item a shop has."""

    def __init__(self) -> None:
        self._stock: "dict[str, int]" = {}

    def count(self, item: str) -> int:
        return self._stock.get(item, 0)

    def add(self, item: str, number: int) -> None:
        self._stock[item] = self.count(item) + number

    def remove(self, item: str, number: int) -> None:
        self._stock[item] = self.count(item) - number
        if self.count(item) < 0:
            raise ValueError(item)

    def items(self) -> "list[str]":
        """The items that are in stock, in alphabetical order."""
        return sorted(item for item, number in self._stock.items() if number > 0)
