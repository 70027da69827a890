"""A proxy in front of the real API server that makes chosen requests fail. It passes on the client's own token.

    with FaultProxy(plane) as proxy:
        cluster.start(flags=f"--kubeconfig {proxy.kubeconfig(cluster.kubeconfig)}")
        rule = proxy.inject(refuse(429, retry_after=2), "create pods/binding", times=1)
        ...
        assert rule.struck

Requests are named as in RBAC: "watch pods", "patch pods/status", "update leases". The proxy speaks HTTP/1.1, so each
request has a connection to itself. For faults of a whole HTTP/2 connection, see tunnel.py.
"""

import contextlib
import fnmatch
import http.client
import http.server
import json
import math
import re
import socket
import ssl
import threading
import time
import urllib.parse
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

from .control_plane import ControlPlane

RESOURCE_PATH = re.compile(r"/(?:api|apis/[^/]+)/[^/]+(?:/namespaces/[^/]+(?=/))?/([^/]+)(?:/([^/]+))?(/[^/]+)?")
WRITE_VERBS = {"POST": "create", "PUT": "update", "PATCH": "patch", "DELETE": "delete"}
PASSED_BACK = ("Content-Type", "Content-Encoding", "Retry-After")
BROKEN = (OSError, http.client.HTTPException)

# A watch ends at once, halfway through its next event, or with an ERROR event that says 410.
Ending = Literal["cut", "cut-mid-line", "expired"]


@dataclass
class Reply:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)
    # Asked before the last byte, and may take its time. False cuts the connection there.
    may_end: Callable[[], bool] = lambda: True


@dataclass
class Request:
    method: str
    target: str
    headers: dict[str, str]
    body: bytes
    arrived: float = field(default_factory=time.monotonic)
    status: int | None = None  # The API server's answer, if it has been asked.

    def __post_init__(self) -> None:
        url = urllib.parse.urlsplit(self.target)
        self.query = dict(urllib.parse.parse_qsl(url.query))
        parts = RESOURCE_PATH.fullmatch(url.path)
        plural, self.name, subresource = parts.groups("") if parts else (url.path, "", "")
        read = "get" if self.name else "watch" if "watch" in self.query else "list"
        self.verb, self.resource = WRITE_VERBS.get(self.method, read), plural + subresource
        self.action = f"{self.verb} {self.resource}"


# Decides what the client hears. None cuts its connection.
Fault = Callable[["FaultProxy", Request], Reply | None]


def status_object(code: int) -> dict[str, Any]:
    return {"kind": "Status", "apiVersion": "v1", "status": "Failure", "message": "an injected fault", "code": code}


def refuse(code: int, retry_after: int | None = None, page: str | None = None) -> Fault:
    """The API server never sees the request. With a page, the answer is a gateway's and not a Status."""
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return lambda _proxy, _request: Reply(code, (page or json.dumps(status_object(code))).encode(), headers)


def lose_reply(code: int | None = None) -> Fault:
    """The request takes effect, but the client gets this error, or a cut connection."""

    def fault(proxy: FaultProxy, request: Request) -> Reply | None:
        proxy.forward(request)
        return None if code is None else refuse(code)(proxy, request)

    return fault


def cut(_proxy: "FaultProxy", _request: Request) -> None:
    """The connection breaks first. To have the request land late, forward() it."""


def hang(proxy: "FaultProxy", _request: Request) -> None:
    """No answer ever comes. To have the request land late, forward() it."""
    proxy.closed.wait()


@dataclass
class Rule:
    fault: Fault
    action: str
    times: float
    when: Callable[[Request], bool]
    struck: list[Request] = field(default_factory=list)

    def applies_to(self, request: Request) -> bool:
        return len(self.struck) < self.times and fnmatch.fnmatch(request.action, self.action) and self.when(request)

    def lift(self) -> None:
        self.times = 0


@dataclass(eq=False)
class Watch:
    resource: str
    lines: deque[bytes] = field(default_factory=deque)  # Not yet passed on. An empty one is the server's end.
    ending: Ending | None = None
    ended: bool = False


class FaultProxy:
    def __init__(self, plane: ControlPlane) -> None:
        self.requests: list[Request] = []
        self.closed = threading.Event()
        self._plane = plane
        self._rules: list[Rule] = []
        self._watches: list[Watch] = []
        self._stalled: list[str] = []
        self._sockets: list[socket.socket] = []
        self._changed = threading.Condition()
        self._upstream_tls = ssl.create_default_context(cafile=plane.folder / "tls.crt")
        self._server = _Server(self, plane.folder)
        self.port = self._server.server_address[1]

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()
        self.end_watches("*", "cut")
        for each in self._sockets:
            _sever(each)

    def kubeconfig(self, source: Path) -> Path:
        """A copy of a JSON kubeconfig, beside it, that leads through the proxy."""
        config = json.loads(source.read_text())
        config["clusters"][0]["cluster"]["server"] = f"https://127.0.0.1:{self.port}"
        copy = source.with_name(f"{source.name}-through-{self.port}")
        copy.write_text(json.dumps(config))
        return copy

    def inject(
        self, fault: Fault, action: str = "*", times: float = math.inf, when: Callable[[Request], bool] = lambda _: True
    ) -> Rule:
        """The action may have wildcards. Of the rules that apply to a request, the oldest strikes."""
        rule = Rule(fault, action, times, when)
        self._rules.append(rule)
        return rule

    def seen(self, action: str) -> list[Request]:
        return [request for request in self.requests if fnmatch.fnmatch(request.action, action)]

    def forward(self, request: Request) -> Reply:
        with contextlib.closing(self._connect()) as upstream:
            return _whole(self._ask(upstream, request))

    def watches(self, resource: str) -> list[Watch]:
        """Those that are open."""
        return [watch for watch in self._watches if not watch.ended and fnmatch.fnmatch(watch.resource, resource)]

    def end_watches(self, resource: str, ending: Ending) -> list[Watch]:
        """What a stall has held back of them is lost."""
        with self._changed:
            watches = self.watches(resource)
            for watch in watches:
                watch.ending = ending
            self._changed.notify_all()
        return watches

    @contextlib.contextmanager
    def stalled(self, resource: str) -> Iterator[None]:
        """Holds back the events of such watches, new ones too."""
        self._stalled.append(resource)
        try:
            yield
        finally:
            with self._changed:
                self._stalled.remove(resource)
                self._changed.notify_all()

    def _connect(self) -> http.client.HTTPSConnection:
        return http.client.HTTPSConnection("127.0.0.1", self._plane.port, context=self._upstream_tls)

    def _ask(self, upstream: http.client.HTTPSConnection, request: Request) -> http.client.HTTPResponse:
        upstream.request(request.method, request.target, request.body, request.headers)
        response = upstream.getresponse()
        request.status = response.status
        return response

    def _fault_for(self, request: Request) -> Fault | None:
        with self._changed:
            self.requests.append(request)
            for rule in self._rules:
                if rule.applies_to(request):
                    rule.struck.append(request)
                    return rule.fault
        return None

    def _collect(self, watch: Watch, response: http.client.HTTPResponse) -> None:
        def add(line: bytes) -> None:
            with self._changed:
                watch.lines.append(line)
                self._changed.notify_all()

        with contextlib.suppress(*BROKEN):
            for line in response:
                add(line)
        add(b"")

    def _pieces(self, watch: Watch) -> Iterator[bytes]:
        """What the client is to hear. An empty piece is an orderly end, and without one the connection is cut."""

        def due() -> bool:
            flows = bool(watch.lines) and not any(fnmatch.fnmatch(watch.resource, each) for each in self._stalled)
            return flows or watch.ending in ("cut", "expired")

        while True:
            with self._changed:
                self._changed.wait_for(due)
            if watch.ending == "cut":
                return
            if watch.ending == "expired":
                yield json.dumps({"type": "ERROR", "object": status_object(410)}).encode() + b"\n"
                yield b""
                return
            line = watch.lines.popleft()
            if watch.ending == "cut-mid-line":
                yield line[: len(line) // 2]
                return
            yield line
            if not line:
                return


def _whole(response: http.client.HTTPResponse) -> Reply:
    return Reply(response.status, response.read(), {k: v for k, v in response.getheaders() if k in PASSED_BACK})


def _sever(connection: socket.socket) -> None:
    """Wakes whoever reads it. SSLSocket's own shutdown() would drop the TLS state from under that reader."""
    with contextlib.suppress(OSError):
        socket.socket.shutdown(connection, socket.SHUT_RDWR)


class _Server(http.server.ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, proxy: FaultProxy, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.proxy = proxy
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(folder / "tls.crt", folder / "tls.key")
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)


class _Connection(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def handle(self) -> None:
        self._proxy = self.server.proxy
        self._proxy._sockets.append(self.connection)
        self._upstream = self._proxy._connect()
        with contextlib.closing(self._upstream), contextlib.suppress(*BROKEN):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _serve(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, self.path, dict(self.headers), body)
        if fault := self._proxy._fault_for(request):
            self._send(fault(self._proxy, request))
            return
        response = self._proxy._ask(self._upstream, request)
        if request.verb == "watch" and response.status == 200:
            self._relay(Watch(request.resource), response)
        else:
            self._send(_whole(response))

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def _start(self, status: int, headers: dict[str, str]) -> None:
        self.send_response_only(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, reply: Reply | None) -> None:
        if reply is None:
            self.close_connection = True
            return
        self._start(reply.status, {"Content-Length": str(len(reply.body)), **reply.headers})
        self.wfile.write(reply.body[:-1])
        if reply.may_end():
            self.wfile.write(reply.body[-1:])
        else:
            self.close_connection = True

    def _relay(self, watch: Watch, response: http.client.HTTPResponse) -> None:
        self._proxy._watches.append(watch)
        collector = threading.Thread(target=self._proxy._collect, args=(watch, response), daemon=True)
        collector.start()
        try:
            self._start(200, {"Transfer-Encoding": "chunked", "Connection": "close"})
            for piece in self._proxy._pieces(watch):
                self.wfile.write(b"%x\r\n%b\r\n" % (len(piece), piece))
        finally:
            watch.ended = True
            _sever(self._upstream.sock)
            collector.join()
