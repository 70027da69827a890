"""The system's Chromium, a demo to point it at, and a proxy to put between them."""

import contextlib
import http.client
import http.server
import shutil
import subprocess
import threading
import urllib.request
from collections.abc import Iterator
from typing import Self

from playwright.sync_api import Browser, sync_playwright

from .process import eventually, free_port


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "there is no chromium on PATH. On Debian 12: scripts/install-packages.sh browser"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@contextlib.contextmanager
def serving_demo(binary: str, *flags: str) -> Iterator[int]:
    """Runs `alicorn demo`, and gives its port once it answers."""
    port = free_port()
    command = [binary, "demo", "--serve", "--listen", f"127.0.0.1:{port}", *flags]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:

        def answers() -> bool:
            assert process.poll() is None, "the demo has ended"
            with contextlib.suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/api/v1/overview"):
                return True
            return False

        try:
            eventually(answers, "the demo serves", 300)
            yield port
        finally:
            process.kill()


class Ingress(http.server.ThreadingHTTPServer):
    """Serves a loopback port below a path prefix, and nothing outside it."""

    PREFIX = "/tools/batch:9080/proxy"

    def __init__(self, target_port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Forwarder)
        self.url = f"http://127.0.0.1:{self.server_address[1]}{self.PREFIX}/"
        self.target_port = target_port
        self.fault: str | None = None  # "502" or "hang up"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Forwarder(http.server.BaseHTTPRequestHandler):
    server: Ingress

    def do_GET(self) -> None:
        if self.server.fault == "hang up":
            return
        if self.server.fault or not self.path.startswith(f"{Ingress.PREFIX}/"):
            self.send_error(502 if self.server.fault else 404)
            return
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.server.target_port)) as upstream:
            upstream.request(self.command, self.path.removeprefix(Ingress.PREFIX), body or None, dict(self.headers))
            reply = upstream.getresponse()
            content = reply.read()
        with contextlib.suppress(ConnectionError):  # the browser has left the page
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                if name.lower() not in ("connection", "transfer-encoding"):
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    do_POST = do_GET

    def log_message(self, *_: object) -> None:
        pass
