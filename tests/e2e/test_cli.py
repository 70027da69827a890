"""The commands that ask a running scheduler, at its own address and through the API server."""

import csv
import http.client
import http.server
import io
import json
import os
import pty
import re
import ssl
import threading
from datetime import datetime
from pathlib import Path

import pytest

from kit.cluster import PARTITION, queues
from kit.control_plane import program
from kit.objects import gang, named, user
from kit.process import eventually, free_port

COMMANDS = [["explain", "job-2"], ["queues"], ["apps"], ["nodes"], ["usage"], ["events"]]
QUEUES = queues("[{name: a, resources: {max: {vcore: 2}}}, {name: b}]")
RBAC = "rbac.authorization.k8s.io"


@pytest.fixture
def busy(cluster):
    """Ann's job fills root.a with two pods, and job-2 waits."""
    cluster.add_node("n1", "8")
    cluster.start(QUEUES)
    cluster.submit_many("job", 2, "root.a", annotations=user("ann"))
    cluster.node_of("job-0")
    cluster.node_of("job-1")
    cluster.submit("job-2", "job", "root.a", annotations=user("ann"))
    cluster.told("job-2", "FailedScheduling", "root.a")
    return cluster


@pytest.fixture
def direct(cli, busy):
    cli.use(busy)
    cli.flags = ["--server", f"127.0.0.1:{busy.port}"]
    return cli


@pytest.fixture
def service(cluster):
    """Makes the scheduler's Service, without addresses, in a namespace."""
    made = []

    def make(namespace):
        spec = {"ports": [{"name": "yunikorn-core", "port": 9080}]}
        cluster.api.create(named("Service", "yunikorn-service", namespace=namespace, spec=spec))
        made.append(f"/api/v1/namespaces/{namespace}")
        cluster.api.call("POST", f"{made[-1]}/endpoints", named("Endpoints", "yunikorn-service"))

    yield make
    for home in made:
        cluster.api.delete(f"{home}/services/yunikorn-service")
        cluster.api.delete(f"{home}/endpoints/yunikorn-service")


@pytest.fixture
def relay(busy):
    """Stands before the API server, whose proxy refuses loopback, and makes the last hop in its place.

    Every request goes to the real API server first. Only one that it would have passed on goes to the scheduler.
    """
    tls = ssl.create_default_context(cafile=busy.plane.folder / "tls.crt")

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            upstream = http.client.HTTPSConnection("127.0.0.1", busy.plane.port, context=tls)
            upstream.request("GET", self.path, headers=dict(self.headers))
            response = upstream.getresponse()
            body = response.read()
            if response.status == 503 and b"no endpoints available" in body:
                upstream = http.client.HTTPConnection("127.0.0.1", busy.port)
                upstream.request("GET", self.path.partition("/proxy")[2].replace("%2F", "/"))  # as the proxy does
                response, body = upstream.getresponse(), b""
            self.send_response(response.status)
            self.end_headers()
            self.wfile.write(body)
            while piece := response.read1():
                self.wfile.write(piece)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", free_port()), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_port
        server.shutdown()


def allow(cluster, namespace, resource, *verbs, names=()):
    """Gives the test's tenant a right, and returns the tenant's name."""
    tenant = f"tenant-{cluster.namespace}"
    role = f"{tenant}-{resource.replace('/', '-')}"
    rule = {"apiGroups": [""], "resources": [resource], "verbs": verbs, "resourceNames": names}
    cluster.api.create(named("Role", role, f"{RBAC}/v1", namespace, rules=[rule]))
    binding = {"roleRef": {"kind": "Role", "name": role}, "subjects": [{"kind": "User", "name": tenant}]}
    cluster.api.create(named("RoleBinding", role, f"{RBAC}/v1", namespace, **binding))
    kind, _, part = resource.partition("/")
    asked = {"namespace": namespace, "verb": verbs[0], "resource": kind, "subresource": part, "name": "".join(names)}
    review = named(
        "SubjectAccessReview", "", "authorization.k8s.io/v1", spec={"user": tenant, "resourceAttributes": asked}
    )
    eventually(lambda: cluster.api.create(review)["status"]["allowed"], "the right is in force")
    return tenant


def test_explain_gives_the_summary_first_and_the_remedies_last(direct, busy):
    path = f"/api/v1/explain/pods/{busy.namespace}/job-2"

    def read_both():
        before = busy.rest(path)
        printed = json.loads(direct("explain", "job-2", "-o", "json"))
        return busy.rest(path) == before and (printed, before)

    answer, served = eventually(read_both, "no forecast comes between the two readings")
    assert answer == served
    text = direct("explain", "pod/job-2")
    assert text.startswith(answer["summary"] + "\n")
    assert "Application:  job, of ann, in root.a\n" in text
    assert re.search(rf"Pod: +{busy.namespace}/job-2, created \d+s ago, asks for 1 core, 64Mi\n", text)
    assert "queue root.a uses 2 cores of at most 2 cores, and this needs 1 core more\n" in text
    assert "Held by:      job, of ann, in root.a: 2 cores" in text
    assert f"Preemption:   {answer['preemption']['text']}\n" in text
    assert "Nodes:" not in text
    assert text.endswith("What would help:\n" + "".join(f"  - {remedy}\n" for remedy in answer["remedies"]))

    whole = direct("explain", "--app", "job")
    assert "Running, with 2 pods placed and 1 waiting\n" in whole
    assert f"\n1 pod: {answer['summary']}\n" in whole
    assert json.loads(direct("explain", "--app", "job", "-o", "json"))["application"] == "job"
    assert 'knows no application "nope"' in direct.error("explain", "--app", "nope")


def test_explain_shows_nodes_gangs_and_placement(direct, busy):
    busy.submit("big", "big", "root.b", cpu="7")
    busy.told("big", "FailedScheduling", "")
    text = direct("explain", "big")
    assert "Nodes:        1 of 1: " in text
    assert "Nearest miss: n1 lacks 1 core" in text
    busy.submit("later", "big", "root.b", cpu="7")  # pods of one second go by name
    eventually(lambda: "Ahead of it:  1 pod in its queue" in direct("explain", "later"), "it counts the pod ahead")
    busy.delete("big")
    busy.delete("later")

    busy.submit("member", "ring", "root.b", annotations=gang("w", {"w": (7, "1")}))
    eventually(lambda: "Placeholder:  " in direct("explain", "member"), "the placeholders wait")
    assert re.search(r"Gang: +w: 0 of 7 run \(1 core, 64Mi each\)", direct("explain", "member"))

    busy.submit("lost", "lost", "root.nowhere")
    assert busy.placed("lost") is None
    assert re.search(r"Placement: +provided: .*root.nowhere", direct("explain", "--app", "lost"))
    assert "lost" in direct.table("apps", "--state", "rejected")
    eventually(lambda: busy.pod("lost")["status"]["phase"] == "Failed", "it is failed")
    busy.restart()
    eventually(lambda: busy.http(f"/api/v1/explain/pods/{busy.namespace}/lost")[0] != 503, "it has read the cluster")
    direct.flags = ["--server", f"127.0.0.1:{busy.port}"]
    assert direct("explain", "lost").startswith("It has ended as Failed (ApplicationRejected): ")


def test_explain_helps_with_a_pod_that_the_scheduler_does_not_know(direct, busy):
    busy.submit("other", schedulerName="default-scheduler")
    assert direct("explain", "other").startswith('It is for the scheduler "default-scheduler".')
    busy.finish("job-0")
    eventually(lambda: direct("explain", "job-0").startswith("It has ended as Succeeded."), "it has ended")
    assert f'no pod "nope" in the namespace "{busy.namespace}"' in direct.error("explain", "nope")
    assert 'in the namespace "kube-public"' in direct.error("explain", "job-1", "--context", "elsewhere")
    assert "bound to n1" in direct("explain", "job-1", "--context", "elsewhere", "-n", busy.namespace)
    assert 'no context named "nope"' in direct.error("explain", "job-1", "--context", "nope")
    del direct.env["KUBECONFIG"]
    assert 'knows no pod "job-1" in the namespace "default"' in direct.error("explain", "job-1")


def test_the_lists(direct, busy):
    assert direct.table("queues")["a"] == {
        "QUEUE": "a",
        "USAGE": "[##########] 100% cpu",
        "USED": "2 cores, 128Mi",
        "GUARANTEED": "-",
        "MAX": "2 cores",
        "RUNNING": "2",
        "WAITING": "1",
    }
    job = direct.table("apps", "--queue", "a")["job"]
    assert [job[title] for title in ("QUEUE", "USER", "RUNNING", "WAITING")] == ["root.a", "ann", "2", "1"]
    assert direct.run("apps", "--queue", "b") == (0, "", "No active applications in b found.\n")
    node = direct.table("nodes")["n1"]
    assert (node["CPU"], node["PODS"], node["FREE"]) == ("[###-------] 25%", "2", "6 cores, 15.88Gi")
    assert json.loads(direct("queues", "-o", "json")) == busy.rest(f"{PARTITION}/queues")
    assert json.loads(direct("nodes", "-o", "json")) == busy.rest(f"{PARTITION}/nodes")
    assert [app["applicationID"] for app in json.loads(direct("apps", "-o", "json"))] == ["job"]

    busy.reload(queues("[{name: b}]"))
    assert "a (draining)" in direct.table("queues")
    assert direct("queues").endswith("root.a is no longer in the queue file, and is kept by 1 application (job).\n")


def test_usage_is_in_hours_over_a_stated_period(direct):
    def pod_and_core_hours():
        rows = list(csv.DictReader(io.StringIO(direct("usage", "--by", "user", "-o", "csv"))))
        found = {row["resource"]: row for row in rows if row["user"] == "ann" and float(row["amount"]) > 0.001}
        return "vcore" in found and "pods" in found and found

    rows = eventually(pod_and_core_hours, "the job has run for two seconds")
    hours = float(rows["vcore"]["amount"])
    assert hours == pytest.approx(float(rows["pods"]["amount"]), abs=2e-6)
    period = datetime.fromisoformat(rows["vcore"]["to"]) - datetime.fromisoformat(rows["vcore"]["from"])
    assert hours * 3600 / 2 - 1 <= period.total_seconds() < 600
    assert re.match(r"From \S+ to \S+ \(\w+\):\n\nQUEUE +CORE-HOURS .*\nroot\.a +0\.\d\d ", direct("usage"), re.DOTALL)
    assert json.loads(direct("usage", "-o", "json"))["by"] == "queue"


def test_events_are_in_words_and_can_be_followed(direct, busy):
    assert re.search(r"Z +app/job +pod \S+ placed \(1 core, 64Mi\)\n", direct("events"))
    records = busy.rest("/ws/v1/events/batch")["EventRecords"]
    assert [json.loads(line) for line in direct("events", "--tail", "3", "-o", "json").splitlines()] == records[-3:]

    follower = direct.start("events", "--follow", "--tail", "0")
    assert follower.stdout.readline().split() == ["TIME", "OBJECT", "EVENT"]
    busy.submit("late", "late", "root.b")
    assert follower.stdout.readline().split()[1:] == ["app/late", "submitted"]
    busy.kill()
    assert "The stream of events ended" in follower.communicate(timeout=20)[1]
    assert follower.returncode == 1


def test_a_closed_pipe_ends_quietly_and_a_full_disk_does_not(direct):
    for command in [*COMMANDS, ["events", "--follow"]]:
        reading, writing = os.pipe()
        os.close(reading)
        child = direct.start(*command, stdout=writing)
        os.close(writing)
        assert (child.communicate(timeout=20)[1], child.returncode) == ("", 0), command
    with Path("/dev/full").open("w") as full:
        child = direct.start("queues", stdout=full)
    assert "No space left" in child.communicate(timeout=20)[1]
    assert child.returncode == 1


def test_colour_is_only_for_a_terminal_that_wants_it(direct):
    def on_a_terminal():
        ours, theirs = pty.openpty()
        direct.start("queues", stdout=theirs).communicate(timeout=20)
        shown = os.read(ours, 65536).decode()
        os.close(ours)
        os.close(theirs)
        assert "QUEUE" in shown
        return shown

    assert "\x1b" not in direct("queues")
    assert "\x1b[1m" in on_a_terminal()
    direct.env["NO_COLOR"] = "1"
    assert "\x1b" not in on_a_terminal()


def test_a_tenants_names_stay_text(direct, busy):
    name = '=x,"y"\x1b[2J\u202e\x9b\n'
    busy.submit("odd", None, "root.b", annotations={"yunikorn.apache.org/app-id": name, **user("-ann")})
    busy.node_of("odd")
    for command in (["apps"], ["events"], ["explain", "odd"], ["explain", "--app", name]):
        assert r'=x,"y"\x1b[2J\u202e\u009b\n' in direct(*command), command
        assert direct(*command, "-o", "json").replace("\n", "").isprintable(), command
    assert name in [app["applicationID"] for app in json.loads(direct("apps", "-o", "json"))]
    eventually(lambda: "\n'-ann," in direct("usage", "--by", "user", "-o", "csv"), "the name is no formula")


def test_every_command_finds_the_scheduler_through_the_kubeconfig(cli, busy, service, relay):
    service(busy.namespace)
    cli.use(busy, relay)
    for command, words in zip(COMMANDS, ["Limit:", "100%", "ann", "n1", "From ", "app/job"], strict=True):
        assert words in cli(*command), command
    busy.submit("slash", None, "root.b", annotations={"yunikorn.apache.org/app-id": "team/job"})
    busy.node_of("slash")
    assert "Application:  team/job" in cli("explain", "--app", "team/job")
    follower = cli.start("events", "--follow", "--tail", "1")
    assert follower.stdout.readline().startswith("TIME")
    assert "/" in follower.stdout.readline()
    follower.kill()
    follower.communicate()


def test_a_user_of_the_proxy_need_not_list_services(cli, busy, service, relay):
    service("kube-system")
    service("kube-public")
    cli.use(busy, relay, allow(busy, "kube-public", "services/proxy", "get"))
    assert "--scheduler-namespace" in cli.error("nodes")
    assert "n1" in cli.table("nodes", "--scheduler-namespace", "kube-public")
    allow(busy, "kube-system", "services/proxy", "get", names=["yunikorn-service:yunikorn-core"])
    assert "n1" in cli.table("nodes")


def test_what_the_api_server_refuses_is_explained(cli, cluster, service):
    cli.use(cluster)
    assert "has no Service yunikorn-service" in cli.error("queues")
    assert "no Service yunikorn-service in default" in cli.error("queues", "--scheduler-namespace", "default")
    service(cluster.namespace)
    assert re.search(f"in {cluster.namespace}: .*no endpoints available.*kubectl get pods", cli.error("queues"))
    service("kube-public")
    assert re.search("in each of .*kube-public.*--scheduler-namespace", cli.error("queues"))
    service("kube-system")
    assert "yunikorn-service in kube-system: " in cli.error("queues")
    cli.use(cluster, as_user="stranger")
    assert "the right to get services/proxy" in cli.error("queues", "--scheduler-namespace", "kube-system")
    assert re.search('services/proxy.*cannot get resource "pods"', cli.error("explain", "job-2"))
    cli.use(cluster, free_port())
    assert cli.error("explain", "job-2").count("the API server at http://127.0.0.1:") == 1


def test_a_tenant_gets_the_pods_events_instead(cli, busy, service):
    service("default")
    cli.use(busy, as_user=allow(busy, busy.namespace, "pods", "get"))
    assert "Its events could not be read" in cli("explain", "job-2")
    allow(busy, busy.namespace, "events", "list")
    summary = busy.rest(f"/api/v1/explain/pods/{busy.namespace}/job-2")["summary"]
    text = cli("explain", "job-2")
    assert text.startswith(summary)
    assert re.search("This is from the pod's status and events. .*services/proxy", text)
    answer = json.loads(cli("explain", "job-2", "-o", "json"))
    assert (answer["source"], answer["summary"]) == ("kubernetes", summary)

    busy.submit("member", "ring", "root.b", annotations=gang("w", {"w": (7, "1")}))
    busy.told("member", "GangScheduling", "")
    assert "   GangScheduling   " in cli("explain", "member")


def test_mistakes_name_their_fix(cli):
    for wrong in (
        ["explain"],
        ["explain", "ns/name"],
        ["explain", "a", "--app", "b"],
        ["queues", "-o", "csv"],
        ["queues", "--server", ""],
        ["events", "--tail", "-1"],
    ):
        assert "--help" in cli.error(*wrong, code=2), wrong
    assert "Give http://HOST:PORT" in cli.error("nodes", "--server", "ftp://127.0.0.1")
    for command in COMMANDS:
        assert re.search("--kubeconfig FILE.*--server URL", cli.error(*command))
        assert "Cannot reach the scheduler at" in cli.error(*command, "--server", f"127.0.0.1:{free_port()}")
        assert f"Examples:\n  alicorn {command[0]}" in cli(command[0], "--help")


def test_it_is_a_kubectl_plugin(direct):
    direct.env["PATH"] = str(direct.binary.parent)
    direct.binary = program("kubectl")
    assert "n1" in direct.table("alicorn", "nodes")
    text = direct("alicorn", "explain", "--help")
    assert "Usage: kubectl alicorn explain" in text
    assert "Examples:\n  kubectl alicorn explain" in text
