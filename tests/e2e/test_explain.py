"""The routes under /api/v1/ answer as the OpenAPI file says, and a waiting pod's events say the same."""

import re
import time
from datetime import datetime
from pathlib import Path

from contract import DOCUMENT, OPENAPI, checked
from kit.cluster import queues
from kit.objects import gang, user
from kit.process import consistently, eventually

ROOT = Path(__file__).parents[2]
POD = "/api/v1/explain/pods/{namespace}/{name}"
APPLICATION = "/api/v1/explain/applications/{id}"


def ask(cluster, route, query="", **values):
    return checked(route, *cluster.http(route.format(namespace=cluster.namespace, **values) + query))


def explained(cluster, name, cause):
    eventually(lambda: ask(cluster, POD, name=name).get("cause") == cause, f"{name} waits for {cause}")
    return ask(cluster, POD, name=name)


def test_the_file_is_served_and_lists_every_cause_and_outlook(cluster):
    cluster.start()
    assert cluster.http("/api/v1/openapi.yaml") == (200, OPENAPI.read_text())
    schemas, source = DOCUMENT["components"]["schemas"], (ROOT / "src/model/cause.cc").read_text()
    for kind, schema in (
        ("Cause", schemas["Cause"]),
        ("PreemptionStatus", schemas["Preemption"]["properties"]["outlook"]),
    ):
        names = re.findall(rf'case {kind}::\w+: return "(.*)";', source)
        assert schema["enum"] == names


def test_limits_are_explained_with_their_numbers(cluster):
    cluster.add_node("n1", "16")
    cluster.start(
        queues(
            "[{name: small, resources: {max: {vcore: 2}}}, {name: single, maxapplications: 1},"
            " {name: shared, limits: [{users: [ann], maxresources: {vcore: 2}}, {users: [bob], maxapplications: 1}]}]"
        )
    )
    for cause, queue, who, limit in (
        ("queue-quota", "small", "eve", ("queue", "root.small", "vcore", 2000, 2000, 1000)),
        ("queue-applications", "single", "eve", ("queue", "root.single", "applications", 1, 1, 1)),
        ("user-quota", "shared", "ann", ("user", "ann", "vcore", 2000, 2000, 1000)),
        ("user-applications", "shared", "bob", ("user", "bob", "applications", 1, 1, 1)),
    ):
        cluster.submit(f"has-{cause}", f"has-{cause}", f"root.{queue}", cpu="2", annotations=user(who, "staff"))
        cluster.node_of(f"has-{cause}")
        cluster.submit(cause, cause, f"root.{queue}", annotations=user(who, "staff"))
        pod = explained(cluster, cause, cause)
        assert tuple(pod["limit"][key] for key in ("kind", "name", "resource", "used", "limit", "asked")) == limit
        assert [holder["application"] for holder in pod["holders"]] == [f"has-{cause}"]
        assert pod["remedies"]
        cluster.told(cause, "FailedScheduling", pod["summary"])
        application = ask(cluster, APPLICATION, id=cause)
        assert (application["placedPods"], application["waitingPods"]) == (0, 1)
        assert application["waiting"][0]["first"]["cause"] == cause
    assert explained(cluster, "has-queue-quota", "none")["node"] == "n1"


def test_nodes_gates_claims_gangs_and_rejections_are_explained(cluster):
    cluster.add_node("n1", "4")
    cluster.start(queues("[{name: a}]", "placementrules: [{name: provided}]"))
    cluster.submit("large", None, "root.a", cpu="6", annotations={"yunikorn.apache.org/app-id": "team/job"})
    cluster.submit("gated", "gated", "root.a", schedulingGates=[{"name": "example.com/hold"}])
    claim = {"name": "data", "persistentVolumeClaim": {"claimName": "absent"}}
    cluster.submit("stored", "stored", "root.a", volumes=[claim])
    cluster.submit("stray", "stray", "root.absent")

    large = explained(cluster, "large", "nodes")
    assert large["nodes"]["total"] == 1
    assert large["nodes"]["nearestMiss"]["lacking"] == {"vcore": 2000}
    for spelling in ("team/job", "team%2Fjob"):
        assert ask(cluster, APPLICATION, id=spelling)["application"] == "team/job"
    assert "example.com/hold" in explained(cluster, "gated", "gates")["summary"]
    assert "absent" in explained(cluster, "stored", "volume-claim")["summary"]
    assert cluster.placed("stray") is None
    stray = ask(cluster, APPLICATION, id="stray")
    assert stray["state"] == "Rejected"
    assert "provided" in stray["placement"][0]["rule"]

    cluster.submit("driver", "gang", "root.a", annotations=gang("all", {"all": (5, "1")}))
    explained(cluster, "driver", "gang")
    eventually(lambda: ask(cluster, POD, name="driver").get("placeholders"), "the placeholders are explained")
    driver = ask(cluster, POD, name="driver")
    assert (driver["gang"]["phase"], driver["gang"]["groups"][0]["members"]) == ("forming", 5)

    assert "spec.schedulerName" in ask(cluster, POD, name="absent")["message"]
    assert ask(cluster, APPLICATION, id="absent")["status_code"] == 404


def test_usage_runs_on_in_an_idle_cluster(cluster):
    def core_seconds(usage):
        return usage["rows"][0]["resourceSeconds"]["vcore"] / 1000

    cluster.add_node("n1")
    cluster.start(queues("[{name: a}]"))
    cluster.submit("p", "job", "root.a", cpu="2", annotations=user("ann", "staff"))
    cluster.node_of("p")
    eventually(lambda: ask(cluster, "/api/v1/usage")["rows"], "the pod is metered")
    eventually(lambda: core_seconds(ask(cluster, "/api/v1/usage")) > 6, "three seconds are counted")
    for by, name in (("queue", "root.a"), ("user", "ann")):
        usage = ask(cluster, "/api/v1/usage", f"?by={by}")
        assert [row["name"] for row in usage["rows"]] == [name]
        period = datetime.fromisoformat(usage["to"]) - datetime.fromisoformat(usage["from"])
        assert abs(core_seconds(usage) - 2 * period.total_seconds()) <= 2
    assert ask(cluster, "/api/v1/usage", "?by=node")["status_code"] == 400


def test_a_pod_is_told_again_only_when_the_kind_of_cause_changes(cluster):
    def times_told():
        events = cluster.events("waiter", "FailedScheduling")
        return sum((event.get("series") or {}).get("count", 1) for event in events)

    cluster.add_node("n1", "2")
    cluster.start(queues("[{name: a}]"))
    cluster.submit("waiter", "job", "root.a", cpu="3")
    cluster.told("waiter", "FailedScheduling", explained(cluster, "waiter", "nodes")["summary"])
    cluster.add_node("n2", "2")
    eventually(lambda: ask(cluster, POD, name="waiter")["nodes"]["total"] == 2, "the numbers change")
    consistently(lambda: times_told() == 1, "one event is enough", 4)
    cluster.reload(queues("[{name: a, resources: {max: {vcore: 1}}}]"))
    cluster.told("waiter", "FailedScheduling", explained(cluster, "waiter", "queue-quota")["summary"])


def test_a_backlog_is_told_at_a_bounded_rate(cluster):
    def all_are_told():
        told = len(cluster.api.items(f"/api/v1/namespaces/{cluster.namespace}/events?fieldSelector={selector}"))
        assert told <= 201 + 20 * (time.monotonic() - start)
        return told == 340

    selector = "reason%3DFailedScheduling"
    cluster.add_node("n1", "1")
    cluster.submit_many("job", 340, cpu="2")
    start = time.monotonic()
    cluster.start()
    eventually(all_are_told, "every pod has its event", 60, 0.5)
