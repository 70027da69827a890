"""A waiting job is told when it should start: by REST, the command line and its pod's events."""

import re
from datetime import datetime, timedelta

import pytest

from contract import checked
from kit.cluster import queues
from kit.process import consistently, eventually

pytestmark = pytest.mark.beyond

POD = "/api/v1/explain/pods/{namespace}/{name}"


def estimate(cluster, name):
    return checked(POD, *cluster.http(POD.format(namespace=cluster.namespace, name=name))).get("estimate", {})


def starts_after(cluster, name, running, **delay):
    """Waits until the estimate is that long after the other pod's start, which Kubernetes keeps in whole seconds."""
    began = datetime.fromisoformat(cluster.scheduled_condition(running)["lastTransitionTime"])

    def holds():
        start = estimate(cluster, name).get("start")
        return start and abs(datetime.fromisoformat(start) - began - timedelta(**delay)) < timedelta(seconds=2)

    eventually(holds, f"{name} should start {delay} after {running}")
    return estimate(cluster, name)


@pytest.fixture
def line(cluster):
    """One pod has the node for an hour. Two wait for it, and a third fits nowhere."""
    cluster.add_node("n1", "4")
    cluster.start(queues("[{name: default}, {name: other}]"))
    cluster.submit("running", "running", cpu="4", annotations={"alicorn.runtime": "1h"})
    cluster.node_of("running")
    cluster.priority_class("urgent", 10, preemptionPolicy="Never")
    cluster.submit("second", "second", cpu="4", annotations={"alicorn.runtime": "1h"})
    cluster.submit("z-first", "z-first", cpu="4", activeDeadlineSeconds=7200, priorityClassName="urgent")
    cluster.submit("huge", "huge", "root.other", cpu="64")
    eventually(lambda: estimate(cluster, "huge").get("whyNot") == "never-fits", "the forecast has all three")


def test_rest_and_the_command_line_give_the_time_its_basis_and_the_place(cli, cluster, line):
    first, second = (
        starts_after(cluster, "z-first", "running", hours=1),
        starts_after(cluster, "second", "running", hours=3),
    )
    assert [(each["basis"], each["place"], each["inLine"]) for each in (first, second)] == [
        ("limits", 1, 2),
        ("limits", 2, 2),
    ]
    assert not estimate(cluster, "running")
    listed = checked("/api/v1/applications", *cluster.http("/api/v1/applications?status=waiting&sort=start"))["items"]
    assert [app["id"] for app in listed] == ["z-first", "second", "huge"]
    assert listed[1]["estimate"]["start"] == second["start"]
    assert "estimate" not in cluster.app("second")

    cli.use(cluster)
    cli.flags = ["--server", f"127.0.0.1:{cluster.port}"]
    table = cli.table("apps")
    assert [(name, row["PLACE"]) for name, row in table.items()] == [
        ("running", "-"),
        ("z-first", "1"),
        ("second", "2"),
        ("huge", "1"),
    ]
    assert re.fullmatch(r"in 2h5\dm \(limits\)", table["second"]["START"])
    assert table["huge"]["START"] == "unknown (never-fits)"
    for subject in (["second"], ["--app", "second"]):
        text = cli("explain", *subject)
        assert re.search(r"Start: +in 2h5\dm: it should start at \S+Z, going by declared limits\n", text)
        assert "In line:      2 of 2 waiting applications in its queue\n" in text
    assert "no telling when it starts: it would not start even after" in cli("explain", "huge")


def test_the_event_comes_again_only_when_the_estimate_moves(cluster, line):
    told = starts_after(cluster, "second", "running", hours=3)["text"]
    cluster.told("second", "StartEstimate", f"{told}; it is 2 of 2 in line in root.default")
    cluster.told("huge", "StartEstimate", "there is no telling when it starts")

    def times_told():
        return sum(event.get("count") or 1 for event in cluster.events("second", "StartEstimate"))

    before = times_told()
    cluster.submit("third", "third", cpu="4")
    starts_after(cluster, "third", "running", hours=4)
    consistently(lambda: times_told() == before, "an estimate that stands is not posted again")
    cluster.delete("z-first")
    cluster.told("second", "StartEstimate", starts_after(cluster, "second", "running", hours=1)["text"])


def test_without_limits_there_is_no_telling_until_there_is_a_run_to_guess_from(cluster):
    cluster.add_node("n1", "4")
    cluster.start()
    cluster.submit("a", "a", cpu="4")
    cluster.node_of("a")
    cluster.submit("b", "b", cpu="4")
    cluster.submit("c", "c", cpu="4")
    eventually(lambda: estimate(cluster, "c").get("whyNot") == "unknown-run-times", "nothing tells when a ends")
    cluster.finish("a")
    eventually(lambda: estimate(cluster, "c").get("basis") == "guesses", "b is guessed to run as long as a")
