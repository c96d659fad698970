"""The bot that the program starts in place of a function. It passes all on to the process that has the function.

It is copied to a private folder, beside a file that has that process's port and password.
"""

import os
import socket
import threading
from pathlib import Path

_READ_SIZE = 1 << 16


def main() -> None:
    port, password = Path("address").read_text().split()
    connection = socket.create_connection(("127.0.0.1", int(port)))
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.sendall(password.encode())
    threading.Thread(target=_pass_questions, args=[connection], daemon=True).start()
    with open(1, "wb") as answers:
        while data := connection.recv(_READ_SIZE):
            answers.write(data)
            answers.flush()


def _pass_questions(connection: socket.socket) -> None:
    while data := os.read(0, _READ_SIZE):
        connection.sendall(data)
    connection.shutdown(socket.SHUT_WR)


if __name__ == "__main__":
    main()
