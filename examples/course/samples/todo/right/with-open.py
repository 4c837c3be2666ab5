import os
import sys
import time

name = os.getenv("TODO_FILE") or "todo.txt"
lines = open(name).readlines() if os.path.exists(name) else []
if sys.argv[1] == "add":
    with open(name, "a") as file:
        file.write(sys.argv[2] + "\n")
    print(time.strftime("Added on %Y-%m-%d."))
elif sys.argv[1] == "list":
    for i in range(len(lines)):
        print(str(i + 1) + ". " + lines[i], end="")
else:
    n = int(sys.argv[2])
    if n < 1 or n > len(lines):
        print("no such item", file=sys.stderr)
        sys.exit(1)
    with open(name, "w") as file:
        file.writelines(lines[: n - 1] + lines[n:])
