"""Checks the syntax of one file after another, so that Python need not start anew for each.

It speaks as `java/CompileServer.java` does, and the last argument of a request is the file. Nothing
is ever executed. An error ends this process, and the plain command then reports it.
"""

import sys

GOOD = bytes(8)  # The status 0, and a text of no length.

while True:
    sys.stdout.buffer.write(GOOD)
    sys.stdout.buffer.flush()
    request = sys.stdin.buffer.read(int.from_bytes(sys.stdin.buffer.read(4), "big"))
    path = request.split(b"\0")[-1].decode()
    with open(path, "rb") as source:
        compile(source.read(), path, "exec")
