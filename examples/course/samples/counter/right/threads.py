import socketserver
import sys

numbers: "list[int]" = []


class Handler(socketserver.StreamRequestHandler):
    def handle(self) -> None:
        for line in self.rfile:
            if line.strip().lstrip(b"-").isdigit():
                numbers.append(int(line))
                self.wfile.write(b"%d\n" % sum(numbers))
            else:
                self.wfile.write(b"error\n")


socketserver.ThreadingTCPServer(("localhost", int(sys.argv[1])), Handler).serve_forever()
