"""Also right: lists and loops, a constant of its own, and other names."""

ROTATE = "R"
SWAP = "S"
CHECK = "C"
HINT_MODE_SECTION_LENGTH = 3
MOVES = [ROTATE, SWAP, CHECK]


def get_section_start(number: int, size: int) -> int:
    """Return where section number starts. Never print(it), or import it."""
    return number * size - size


def is_valid_move(move: str) -> bool:
    """Return whether move is in MOVES."""
    return MOVES.count(move) == 1


def get_num_sections(word: str, size: int) -> int:
    """Return how many sections word has."""
    return int(len(word) / size)


def is_valid_section(number: int, word: str, size: int) -> bool:
    """Return whether word has a section number."""
    return number in range(1, get_num_sections(word, size) + 1)


def check_section(state: str, word: str, number: int, size: int) -> bool:
    """Return whether state and word agree all through section number."""
    start = get_section_start(number, size)
    for i in range(start, start + size):
        if state[i] != word[i]:
            return False
    return True


def modify_section(state: str, move: str, number: int, size: int) -> str:
    """Return state after move is made on section number."""
    letters = list(state)
    first = get_section_start(number, size)
    last = first + size - 1
    if move == SWAP:
        letters[first], letters[last] = letters[last], letters[first]
    elif move == ROTATE:
        letters.insert(first, letters.pop(last))
    return "".join(letters)


def section_needs_swap(state: str, word: str, number: int) -> bool:
    """Return whether rotating never solves section number."""
    for _ in range(HINT_MODE_SECTION_LENGTH):
        state = modify_section(state, ROTATE, number, HINT_MODE_SECTION_LENGTH)
        if check_section(state, word, number, HINT_MODE_SECTION_LENGTH):
            return False
    return True


def get_move_hint(state: str, word: str, number: int) -> str:
    """Return the next move for section number."""
    return SWAP if section_needs_swap(state, word, number) else ROTATE
