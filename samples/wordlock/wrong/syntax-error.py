"""Wrong: lacks a colon."""

ROTATE = 'R'
SWAP = 'S'
CHECK = 'C'
HINT_MODE_SECTION_LENGTH = 3


def get_section_start(section_num: int, section_len: int) -> int:
    """Return the index of the first character of section section_num.

    >>> get_section_start(2, 4)
    4
    """
    return (section_num - 1) * section_len


def is_valid_move(move: str) -> bool
    """Return whether move is one of the three moves."""
    return move in (ROTATE, SWAP, CHECK)


def get_num_sections(answer: str, section_len: int) -> int:
    """Return the number of sections in answer."""
    return len(answer) // section_len


def is_valid_section(section_num: int, answer: str, section_len: int) -> bool:
    """Return whether answer has a section section_num."""
    return 1 <= section_num <= get_num_sections(answer, section_len)


def get_section(word: str, section_num: int, section_len: int) -> str:
    """Return section section_num of word."""
    start = get_section_start(section_num, section_len)
    return word[start:start + section_len]


def check_section(state: str, answer: str, section_num: int,
                  section_len: int) -> bool:
    """Return whether section section_num is the same in state and answer."""
    section = get_section(state, section_num, section_len)
    return section == get_section(answer, section_num, section_len)


def modify_section(state: str, move: str, section_num: int,
                   section_len: int) -> str:
    """Return state after move is made on section section_num."""
    start = get_section_start(section_num, section_len)
    section = get_section(state, section_num, section_len)
    if move == ROTATE:
        section = section[-1] + section[:-1]
    else:
        section = section[-1] + section[1:-1] + section[0]
    return state[:start] + section + state[start + section_len:]


def section_needs_swap(state: str, answer: str, section_num: int) -> bool:
    """Return whether no number of rotations solves section section_num."""
    section = get_section(state, section_num, HINT_MODE_SECTION_LENGTH)
    goal = get_section(answer, section_num, HINT_MODE_SECTION_LENGTH)
    return goal not in section + section


def get_move_hint(state: str, answer: str, section_num: int) -> str:
    """Return a move that brings section section_num closer to answer."""
    if section_needs_swap(state, answer, section_num):
        return SWAP
    return ROTATE
