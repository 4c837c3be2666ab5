import pytest
from median import median


@pytest.mark.parametrize("numbers, middle", [([3, 1, 2], 2), ([1, 2], 1.5)])
def test_median(numbers, middle):
    copy = list(numbers)
    assert median(copy) == middle
    assert copy == numbers


def test_empty():
    assert median([]) == 0
