import socket
import sys

server = socket.create_server(("", int(sys.argv[1])))
total = 0
client, _ = server.accept()
print("a client has connected")
with client, client.makefile() as lines:
    for line in lines:
        try:
            total += int(line)
            client.sendall(f"{total}\n".encode())
        except ValueError:
            client.sendall(b"error\n")
