"""Also right: it counts letters in place, and hints a check when solved."""

ROTATE: str = 'R'
SWAP: str = 'S'
CHECK: str = 'C'
HINT_MODE_SECTION_LENGTH: int = 3


def get_section_start(section_num: int, section_len: int) -> int:
    """Return the index at which section section_num starts."""
    return section_len * (section_num - 1)


def is_valid_move(move: str) -> bool:
    """Return whether move is a single letter that names a move."""
    return len(move) == 1 and move in ROTATE + SWAP + CHECK


def get_num_sections(answer: str, section_len: int) -> int:
    """Return the number of sections in answer."""
    return len(answer[::section_len])


def is_valid_section(section_num: int, answer: str, section_len: int) -> bool:
    """Return whether section section_num starts inside answer."""
    return 0 <= get_section_start(section_num, section_len) < len(answer)


def split(word: str, section_len: int) -> 'list[str]':
    """Return the sections of word."""
    return [word[i:i + section_len] for i in range(0, len(word), section_len)]


def check_section(state: str, answer: str, section_num: int,
                  section_len: int) -> bool:
    """Return whether section section_num of state is solved."""
    index = section_num - 1
    return split(state, section_len)[index] == split(answer, section_len)[index]


def modify_section(state: str, move: str, section_num: int,
                   section_len: int) -> str:
    """Return state after move is made on section section_num."""
    sections = split(state, section_len)
    first, *middle, last = sections[section_num - 1]
    rest = [first] + middle if move == ROTATE else middle + [first]
    sections[section_num - 1] = last + ''.join(rest)
    return ''.join(sections)


def section_needs_swap(state: str, answer: str, section_num: int) -> bool:
    """Return whether just one of three different letters is in its place."""
    have = split(state, HINT_MODE_SECTION_LENGTH)[section_num - 1]
    want = split(answer, HINT_MODE_SECTION_LENGTH)[section_num - 1]
    in_place = sum(mine == right for mine, right in zip(have, want))
    return len(set(want)) == HINT_MODE_SECTION_LENGTH and in_place == 1


def get_move_hint(state: str, answer: str, section_num: int) -> str:
    """Return the next move for section section_num."""
    if check_section(state, answer, section_num, HINT_MODE_SECTION_LENGTH):
        return CHECK
    if section_needs_swap(state, answer, section_num):
        return SWAP
    return ROTATE
