"""Keeps a to-do list in a file: `add TEXT`, `list`, `done NUMBER`."""

import os
import sys
from datetime import date
from pathlib import Path


def main(command: str, *words: str) -> None:
    file = Path(os.environ.get("TODO_FILE", "todo.txt"))
    items = file.read_text().splitlines() if file.exists() else []
    if command == "add":
        items.append(" ".join(words))
        print(f"Added on {date.today()}.")
    elif command == "list":
        for number, item in enumerate(items, 1):
            print(f"{number}. {item}")
    elif 1 <= int(words[0]) <= len(items):
        del items[int(words[0]) - 1]
    else:
        sys.exit(f"There is no item {words[0]}.")
    file.write_text("".join(f"{item}\n" for item in items))


main(*sys.argv[1:])
