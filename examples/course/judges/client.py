"""Sends each line of its input to the server, and prints the answer."""

import socket
import sys

try:
    with socket.create_connection(("localhost", int(sys.argv[1]))) as server:
        answers = server.makefile()
        for line in sys.stdin:
            server.sendall(line.encode())
            print(answers.readline().strip() or "(the server hung up)")
except ConnectionError:
    print("(no connection)")
