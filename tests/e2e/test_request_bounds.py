"""Whatever clients do to the REST port and to the webhook's, others get through and memory stays bounded."""

import contextlib
import http.client
import json
import re
import resource
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor

import pytest

from kit.helm import chart_account
from kit.process import Process, eventually
from test_webhook import Webhook, authority

UNFINISHED = [
    b"",
    b"GET /ws/v1/partitions HTTP/1.1\r\nHost: ",
    b"POST /ws/v1/validate-conf HTTP/1.1\r\nContent-Length: 8000000\r\n\r\nslow",
    b"GET /debug/fullstatedump HTTP/1.1\r\n\r\n",
    b"GET /ws/v1/events/stream HTTP/1.1\r\n\r\n",
]


@pytest.fixture
def hold():
    """Opens a connection, sends some bytes and never reads."""
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit[1], limit[1]))
    with contextlib.ExitStack() as held:

        def connect(port, source, data=b"", tls=None):
            connection = socket.create_connection(("127.0.0.1", port), 20, (source, 0))
            held.enter_context(connection := tls.wrap_socket(connection) if tls else connection)
            with contextlib.suppress(ConnectionError):
                connection.sendall(data)
            return connection

        yield connect
    resource.setrlimit(resource.RLIMIT_NOFILE, limit)


@pytest.fixture
def serve(cli, tmp_path):
    with contextlib.ExitStack() as running:

        def start(descriptors=4096):
            command = ["prlimit", f"--nofile={descriptors}", str(cli.binary), "demo", "--serve", "--scale=10"]
            demo = Process([*command, "--listen=127.0.0.1:0"], tmp_path / "demo.log")
            running.callback(demo.kill)
            return demo, int(eventually(lambda: re.search(r"127.0.0.1:(\d+)/", demo.log.read_text()), "it serves")[1])

        yield start


def ask(port, path, body=None, source="127.0.0.1"):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, 60, (source, 0))) as connection:
        connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/yaml"})
        response = connection.getresponse()
        return response.status, response.read()


def file_of(queues):
    listed = "".join(f"    - {{name: q{n}, resources: {{max: {{vcore: 1}}}}}}\n" for n in range(queues))
    return f"partitions:\n- name: default\n  queues:\n  - name: root\n    queues:\n{listed}"


@pytest.mark.parametrize("descriptors", [128, 4096])
def test_probes_and_other_clients_are_answered_during_a_flood(serve, hold, descriptors):
    _, port = serve(descriptors)
    bystander = hold(port, "127.0.0.3", b"GET /readyz HTTP/1.1\r\n")
    for n in range(1500):
        hold(port, "127.0.0.1", UNFINISHED[n % len(UNFINISHED)])
    bystander.sendall(b"\r\n")
    assert bystander.recv(100).startswith(b"HTTP/1.1 ")
    assert ask(port, "/healthz") == (200, b"ok\n")
    assert "partitions" in json.loads(ask(port, "/debug/fullstatedump", source="127.0.0.2")[1])
    assert json.loads(ask(port, "/ws/v1/validate-conf", file_of(10_000), "127.0.0.2")[1]) == {"allowed": True}


def test_files_posted_at_once_take_the_memory_of_one(serve):
    demo, port = serve()
    before = demo.peak_mib()
    flat = "[" + "a," * 1_000_000 + "]"
    paths = ["/ws/v1/validate-conf", "/ws/v1/validate%2Dconf", "/api/v1/configuration/review"] * 3
    with ThreadPoolExecutor(len(paths)) as pool:
        statuses = set(pool.map(lambda n: ask(port, paths[n], flat, f"127.0.0.{n + 1}")[0], range(len(paths))))
    assert statuses - {429} == {200}
    assert demo.peak_mib() - before < 100


def test_a_file_too_large_to_preview_is_refused(serve):
    _, port = serve()
    users = ",".join(f"u{n}" for n in range(100_000))
    text = f"partitions: [{{queues: [{{name: root, limits: [{{users: [{users}], maxapplications: 1}}]}}]}}]"
    assert json.loads(ask(port, "/ws/v1/validate-conf", text)[1]) == {"allowed": True}
    status, body = ask(port, "/api/v1/configuration/preview", text)
    assert (status, b"alicorn plan" in body) == (413, True)


def test_one_client_of_a_standby_does_not_use_up_its_share_of_the_leader(cluster, hold):
    cluster.start(file_of(3000), flags="--leader-elect")
    eventually(lambda: cluster.http("/readyz")[1] == "ok: leader\n", "the first leads")
    instance = cluster.rest("/ws/v1/events/batch")["InstanceUUID"]
    cluster.start(flags="--leader-elect")
    eventually(lambda: instance in cluster.http("/ws/v1/events/batch")[1], "the second forwards")
    for _ in range(40):
        hold(cluster.port, "127.0.0.2", b"GET /debug/fullstatedump HTTP/1.1\r\n\r\n")
    status, tree = ask(cluster.port, "/ws/v1/partition/default/queues", source="127.0.0.3")
    assert (status, len(json.loads(tree)["children"])) == (200, 3000)
    assert json.loads(ask(cluster.port, "/ws/v1/validate-conf", file_of(10_000), "127.0.0.3")[1]) == {"allowed": True}


def test_the_webhook_hears_the_api_server_during_a_flood(cluster, plane, hold):
    tls = ssl.create_default_context()
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    post = b"POST /mutate HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
    webhook = Webhook(cluster, chart_account(plane, "webhook"))
    try:
        webhook.start(authority(1, 180) | authority(2, 300))
        [port] = webhook.replicas
        for source in ("127.0.0.2", "127.0.0.1"):  # The second is the API server's own.
            for n in range(2200):
                hold(port, source, b"\x16\x03\x01" * (n % 2))
            for _ in range(20):
                hold(port, source, post % 20_000_000 + b"{", tls)
            assert webhook.hands_over()
            assert webhook.tried(annotations={"note": "<" * 250_000})["spec"]["schedulerName"] == "yunikorn"

        review = b'{"request":{"uid":"too-large","object":{"note":"' + b"x" * (21 << 20) + b'"}}}'
        reply = http.client.HTTPResponse(hold(port, "127.0.0.3", post % len(review) + review, tls))
        reply.begin()
        verdict = json.load(reply)["response"]
        assert (verdict["uid"], verdict["allowed"]) == ("too-large", False)
    finally:
        webhook.stop()
