"""An HTTPS proxy that leads only to the test's API server. Its faults strike whole HTTP/2 connections."""

import contextlib
import select
import socket
import socketserver
import threading
from typing import Self


class Tunnels(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, target_port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Tunnel)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.target_port = target_port
        self.opened: list[socket.socket] = []
        self.silenced: list[socket.socket] = []

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()
        self.cut()

    def cut(self) -> None:
        for client in list(self.opened):
            with contextlib.suppress(OSError):
                client.shutdown(socket.SHUT_RDWR)

    def silence(self) -> None:
        """The open connections stay open, and carry nothing more. New ones work."""
        self.silenced = list(self.opened)


class _Tunnel(socketserver.StreamRequestHandler):
    server: Tunnels

    def handle(self) -> None:
        while self.rfile.readline().strip():
            pass
        client = self.connection
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target_port)) as upstream:
            self.server.opened.append(client)
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {client: upstream, upstream: client}
            while True:
                for end in select.select(list(other), [], [])[0]:
                    data = end.recv(65536)
                    if client in self.server.silenced:
                        while client.recv(65536):
                            pass
                        return
                    if not data:
                        return
                    other[end].sendall(data)
