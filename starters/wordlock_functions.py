"""The functions of the Wordlock game."""

ROTATE = 'R'
SWAP = 'S'
CHECK = 'C'
HINT_MODE_SECTION_LENGTH = 3


def get_section_start(section_num: int, section_len: int) -> int:
    """Return the index of the first character of section section_num, where
    each section has section_len characters.

    >>> get_section_start(1, 3)
    0
    >>> get_section_start(2, 4)
    4
    """
    # YOUR CODE HERE: the body of this function.


# YOUR CODE HERE: the other seven functions.
