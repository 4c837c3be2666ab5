from median import median


def test_odd_count():
    assert median([9, 1, 5]) == 5


def test_even_count():
    assert median([4, 1, 8, 3]) == 3.5


def test_leaves_the_list_alone():
    numbers = [2, 1]
    median(numbers)
    assert numbers == [2, 1]
