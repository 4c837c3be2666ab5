import socket
import sys

server = socket.create_server(("", int(sys.argv[1])))
total = 0
while True:
    client, _ = server.accept()
    print("a client has connected")
    with client, client.makefile() as lines:
        for line in lines:
            total += int(line)
            client.sendall(f"{total}\n".encode())
