"""`alicorn compare`, between real schedulers and YuniKorn's recorded replies."""

import contextlib
import copy
import http.server
import json
import re
import shlex
import threading

import pytest

from kit.cluster import PARTITION, queues
from kit.objects import named, user
from kit.process import Process, eventually, free_port
from test_rest import RECORDED, set_scene

YUNIKORN = {route: reply["body"] for route, reply in json.loads((RECORDED / "rest.json").read_text()).items()}
QUEUES, APPLICATIONS = f"{PARTITION}/queues", f"{PARTITION}/applications/active"


class Replay(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        readings = self.server.readings
        body = readings[min(self.server.asked.count(self.path), len(readings)) - 1].get(self.path)
        self.send_response(404 if body is None else 200)
        self.end_headers()
        self.wfile.write(b"404 page not found" if body is None else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def serve():
    """Starts a server that gives these replies by route: the first set at the first reading, and so on."""
    with contextlib.ExitStack() as stack:

        def start(*readings):
            server = stack.enter_context(http.server.HTTPServer(("127.0.0.1", 0), Replay))
            server.readings, server.asked = readings, []
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(server.shutdown)
            return f"http://127.0.0.1:{server.server_port}"

        yield start


def differences(cli, first, second):
    code, output, errors = cli.run("compare", first, second, "--pause", "0")
    assert (code, errors) == (1, "")
    return [tuple(re.split(r" {3,}", line)) for line in output.partition("\n\n")[0].splitlines()[1:]]


def with_job(**fields):
    replies = copy.deepcopy(YUNIKORN)
    replies[APPLICATIONS][0].update(fields)
    return replies


def test_alicorn_agrees_with_yunikorn_on_the_recorded_scene_until_the_scene_changes(cli, cluster, serve):
    set_scene(cluster)
    yunikorn, alicorn = serve(YUNIKORN), f"127.0.0.1:{cluster.port}"
    assert cli("compare", yunikorn, alicorn) == f"No differences between {yunikorn} and http://{alicorn}.\n"

    cluster.submit("late", "late", "root.etl", annotations=user("eve", "analysts"))
    cluster.node_of("late")
    three, four, five = "3 cores, 192Mi, 3 pods", "4 cores, 256Mi, 4 pods", "5 cores, 320Mi, 5 pods"
    assert differences(cli, yunikorn, alicorn) == [
        ("application", "late", "present", "no", "yes"),
        ("queue", "root", "allocated", four, five),
        ("queue", "root.etl", "allocated", three, four),
        ("user", "eve", "used in root", "-", "1 core, 64Mi, 1 pod"),
        ("user", "eve", "used in root.etl", "-", "1 core, 64Mi, 1 pod"),
        ("group", "analysts", "used in root", three, four),
        ("group", "analysts", "used in root.etl", three, four),
    ]


def test_a_shadow_with_another_queue_file_differs_until_it_gets_the_same(cli, cluster):
    ours = queues("[{name: default}, {name: ml, resources: {guaranteed: {vcore: 1}, max: {vcore: 4}}}]")
    theirs = queues("[{name: default}, {name: ml, resources: {max: {vcore: 6}}}, {name: spare}]")
    cluster.add_node("n1", "8")
    cluster.start(ours)
    cluster.submit_many("train", 2, "root.ml", annotations=user("ann"))
    cluster.submit("huge", "huge", "root.default", cpu="9")
    cluster.settles_at("train", 2)

    cluster.api.create(
        named("ConfigMap", "yunikorn-configs", namespace=cluster.namespace, data={"queues.yaml": theirs})
    )
    port = free_port()
    command = [*shlex.split(cluster.command.format(port=port)), "--shadow"]
    surroundings = {"KUBECONFIG": str(cluster.plane.kubeconfig), "NAMESPACE": cluster.namespace}
    cluster.schedulers.append(Process(command, cli.folder / "shadow.log", surroundings))
    sides = (f"127.0.0.1:{cluster.port}", f"127.0.0.1:{port}")
    eventually(lambda: "train" in cli.run("apps", "--server", sides[1])[1], "the shadow has read the cluster", 60, 0.5)
    assert differences(cli, *sides) == [
        ("queue", "root.ml", "max", "4 cores", "6 cores"),
        ("queue", "root.ml", "guaranteed", "1 core", "-"),
        ("queue", "root.spare", "present", "no", "yes"),
    ]

    config = f"/api/v1/namespaces/{cluster.namespace}/configmaps/yunikorn-configs"
    cluster.api.patch(config, {"data": {"queues.yaml": ours}})
    eventually(lambda: cli.run("compare", *sides, "--pause", "1")[1].startswith("No differences"), "they agree")


def test_only_a_difference_that_lasts_is_listed(cli, serve):
    steady, lagging = (
        serve(YUNIKORN),
        serve(with_job(applicationState="Accepted", user="mallory"), with_job(user="\x1b")),
    )
    assert differences(cli, steady, lagging) == [("application", "job", "user", "ann", r"\x1b")]
    assert cli("compare", steady, serve(with_job(applicationState="Accepted"), YUNIKORN), "--pause", "0")


def test_json_gives_whole_amounts(cli, serve):
    first, second = serve(YUNIKORN), serve(with_job(usedResource={"vcore": 1000}))
    code, output, _ = cli.run("compare", first, second, "--pause", "0", "-o", "json")
    used = {"first": {"memory": 64 << 20, "pods": 1, "vcore": 1000}, "second": {"vcore": 1000}}
    assert code == 1
    assert json.loads(output) == {
        "first": first,
        "second": second,
        "differences": [{"kind": "application", "name": "job", "field": "used", **used}],
        "changing": 0,
    }


def test_trouble_ends_with_2_and_names_the_side(cli, serve):
    good, closed = serve(YUNIKORN), f"http://127.0.0.1:{free_port()}"
    cases = [
        (closed, "Cannot reach"),
        (f"{good}/ws/v1", "ends before /ws/v1"),
        (serve({**YUNIKORN, QUEUES: {}}), "another shape"),
        (serve({**YUNIKORN, APPLICATIONS: {"error": "log in"}}), "another shape"),
        (serve(with_job(user="other"), {}), "HTTP 404"),
        ("ftp://127.0.0.1", "Give http://HOST:PORT"),
    ]
    for bad, cause in cases:
        message = cli.error("compare", good, bad, "--pause", "0", code=2)
        assert bad in message
        assert cause in message
    assert "SECOND is required" in cli.error("compare", good, code=2)
    assert "Examples:" in cli("compare", "--help")
