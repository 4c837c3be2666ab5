class Inventory:
    """How many of each item a shop has."""

    _stock: "dict[str, int]" = {}

    def count(self, item: str) -> int:
        return self._stock.get(item, 0)

    def add(self, item: str, number: int) -> None:
        self._stock[item] = self.count(item) + number

    def remove(self, item: str, number: int) -> None:
        """Raises ValueError, and changes nothing, if there are too few."""
        if number > self.count(item):
            raise ValueError(item)
        self._stock[item] = self.count(item) - number

    def items(self) -> "list[str]":
        """The items that are in stock, in alphabetical order."""
        return sorted(item for item, number in self._stock.items() if number > 0)
