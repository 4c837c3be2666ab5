from collections import Counter


class OutOfStock(ValueError):
    pass


class Inventory:
    def __init__(self):
        self.stock = Counter()

    def count(self, item):
        return self.stock[item]

    def add(self, item, number):
        self.stock[item] += number

    def remove(self, item, number):
        if self.stock[item] < number:
            raise OutOfStock(item)
        self.stock -= Counter({item: number})

    def items(self):
        return sorted(self.stock)


shop = Inventory()
shop.add("left over from testing", 1)
print(shop.items())
