from median import median


def test_median():
    assert median([1]) is None
