from work import holds  # noqa: F401

__test__ = {"on_table": '>>> holds("table")\nTrue'}


def on_plain():
    """
    >>> found = holds("plain")
    >>> found
    True
    """


def on_blocks():
    """
    >>> for row in (1, 2):
    ...     print(holds("blocks", row), end="\\n\\n")
    True
    <BLANKLINE>
    True
    <BLANKLINE>
    """


def on_raises():
    """
    >>> 1 / (not holds("raises"))
    Traceback (most recent call last):
      ...
    ZeroDivisionError: division by zero
    """


def on_unexpected():
    """
    >>> 1 // holds("unexpected")
    1
    """


def on_dots():
    """
    >>> [holds("dots"), *range(20)]  # doctest: +ELLIPSIS, +NORMALIZE_WHITESPACE
    [True,   0, ...,
     19]
    """


def on_skip():
    """
    >>> 1 / 0  # doctest: +SKIP
    >>> holds("skip")
    1
    """


def on_apart():
    """
    >>> "found" not in globals() and holds("apart")
    True
    """


class Holder:
    def on_method(self):
        """
        >>> holds("method")
        True
        """

    @property
    def on_property(self):
        """
        >>> holds("property")
        True
        """

    class On_nested:
        """
        >>> holds("nested")
        True
        """
