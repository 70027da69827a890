"""Events, as the web UI, the REST API, the command line and Kubernetes show them."""

import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

import test_ui
from contract import checked
from kit import objects
from kit.browser import Ingress
from kit.cluster import queues
from kit.process import consistently, eventually
from test_ui import button, forgive_failed_requests, link, panel, rows

browser, complaints, page, visit = test_ui.browser, test_ui.complaints, test_ui.page, test_ui.visit

QUEUES = queues(
    "[{name: ml}, {name: mlops}, {name: owed, resources: {guaranteed: {vcore: 2}}},"
    " {name: small, resources: {max: {vcore: 1, memory: 738Gi}}}]",
    root="submitacl: '*', properties: {preemption.delay: 1s}",
)
PATIENCE = 90


def events(cluster, **query):
    return checked("/api/v1/events", *cluster.http(f"/api/v1/events?{urlencode({'limit': 1000, **query})}"))["items"]


def on(node):
    return {"nodeSelector": {"kubernetes.io/hostname": node}}


@pytest.fixture
def preempted(cluster):
    """train-1 was rejected, was submitted again, and lost a pod on n1 to `urgent`. train-10 runs on n10."""
    cluster.add_node("n1", "2")
    cluster.add_node("n10", "2")
    cluster.start(QUEUES)
    cluster.submit("earlier", "train-1", "root.nowhere")
    assert cluster.placed("train-1") is None
    cluster.submit_many("train-1", 2, "root.ml", **on("n1"))
    cluster.submit("train-10-0", "train-10", "root.mlops", **on("n10"))
    for pod in ("train-1-0", "train-1-1", "train-10-0"):
        cluster.node_of(pod, PATIENCE)
    cluster.submit("urgent-0", "urgent", "root.owed", **on("n1"))
    cluster.node_of("urgent-0", PATIENCE)
    eventually(lambda: events(cluster, search="urgent-0 placed"), "the log has all of it")
    return cluster


def test_a_jobs_events_are_all_of_its_own_and_no_other_jobs(preempted, page, visit):
    visit("applications/train-1")
    link(panel(page, "Timeline"), "Events").click()
    expect(rows(page, "Events", f"Preempted by {preempted.namespace}/urgent-0")).to_have_count(1)
    expect(rows(page, "Events", "Took pod")).to_have_count(2)
    expect(rows(page, "Events", "Submitted")).to_have_count(2)
    expect(rows(page, "Events", "Rejected")).to_have_count(1)
    expect(rows(page, "Events", "train-10")).to_have_count(0)

    that_name_it = [each for each in events(preempted) if re.search(r"train-1\b", each["name"] + " " + each["text"])]
    assert events(preempted, application="train-1") == that_name_it
    expect(rows(page, "Events")).to_have_count(len(that_name_it))

    rows(page, "Events", "Preempted by").get_by_role("link").click()
    expect(button(page, re.compile("^Pod: "))).to_be_visible()
    expect(rows(page, "Events", "Took pod")).to_have_count(1)
    expect(rows(page, "Events", "Preempted by")).to_have_count(1)


def test_the_events_of_a_node_or_a_queue_are_those_of_its_pods_too(preempted, page, visit):
    for address in ("nodes/n1", "queues/root.ml"):
        visit(address)
        link(page, "See its events").click()
        expect(rows(page, "Events", "Preempted by")).to_have_count(1)
        expect(rows(page, "Events", re.compile("train-10|n10|mlops"))).to_have_count(0)


def test_another_namespaces_job_of_the_same_name_is_apart(preempted, cli):
    other = f"other-{preempted.namespace}"
    preempted.api.create(objects.named("Namespace", other))
    preempted.api.create(objects.pod(other, "train-1-0", "train-1", "root.mlops"))
    eventually(lambda: events(preempted, namespace=other, search="placed"), "the other job runs")
    cli.flags = ["--server", f"127.0.0.1:{preempted.port}"]
    assert other not in cli("events", "--app", "train-1")
    theirs = cli("events", "--app", "train-1", "-n", other)
    assert f"pod {other}/train-1-0 placed" in theirs
    assert "preempted" not in theirs


def test_the_command_line_names_pods_and_filters(preempted, cli):
    cli.flags = ["--server", f"127.0.0.1:{preempted.port}"]
    home = preempted.namespace

    def objects_in(*flags):
        return {line.split()[1] for line in cli("events", "--tail", "1000", *flags).splitlines()[1:]}

    assert re.search(rf"Z +app/urgent +pod {home}/urgent-0 placed \(1 core, 64Mi\)\n", cli("events"))
    assert not re.search(r"\w{8}-\w{4}-\w{4}-\w{4}-\w{12}", cli("events", "--tail", "1000"))
    assert objects_in("--app", "train-10") == {"app/train-10", "node/n10", "queue/root.mlops"}
    assert (
        objects_in("--for", "pod/train-10-0")
        == objects_in("--pod", f"{home}/train-10-0")
        == {"app/train-10", "node/n10"}
    )
    assert objects_in("--node", "n10") == objects_in("--for", "nodes/n10") == {"app/train-10", "node/n10"}
    assert objects_in("--queue", "root.ml", "--kind", "application", "-A") == {"app/train-1"}
    assert objects_in("--for", "user/nobody") == {"user/nobody"}
    warnings = cli("events", "--types", "warning", "--queue", "root.ml").splitlines()[1:]
    assert ["preempted" in line.lower() for line in warnings] == [True, True]
    assert objects_in("--types", "Normal,Warning") == objects_in()
    assert objects_in("--level", "error") == {"app/train-1"}
    assert cli.run("events", "-n", "default") == (0, "", "No events found.\n")
    [record] = cli("events", "--app", "urgent", "--kind", "queue", "-o", "json").splitlines()
    assert json.loads(record) in preempted.rest("/ws/v1/events/batch")["EventRecords"]

    with cli.start("events", "--watch", "--tail", "0", "--app", "late") as follower:
        try:
            assert follower.stdout.readline().startswith("TIME")
            preempted.submit("later", "later", "root.mlops")
            preempted.submit("late", "late", "root.mlops")
            assert follower.stdout.readline().split()[1:] == ["app/late", "submitted"]
        finally:
            follower.kill()


def test_filters_are_completed_and_mistakes_are_named(cli):
    def offered(line):
        return [each.split("\t")[0] for each in cli("completion", "--line", f"alicorn events {line}").splitlines()[:-1]]

    assert offered("--types ") == ["Normal", "Warning"]
    assert offered("--kind=q") == ["queue"]
    assert offered("--level w") == ["warning"]
    assert offered("--n") == ["--node", "--namespace"]
    assert "pod/NAME, app/ID" in cli.error("events", "--for", "train", code=2)
    assert "Normal,Warning" in cli.error("events", "--types", "Loud", code=2)


def test_only_yunikorns_routes_spell_amounts_as_it_does(cluster, cli):
    cluster.add_node("n1", "16")
    cluster.start(QUEUES)
    cluster.submit("big", "big", "root.small", cpu="12250m")
    cluster.submit("wide", "wide", "root.small", annotations=objects.gang("w", {"w": (3, "1")}))
    cluster.told("big", "Informational", "requested 12.25 cores")
    eventually(lambda: events(cluster, search="rejected"), "the gang is rejected")
    cli.flags = ["--server", f"127.0.0.1:{cluster.port}"]
    assert f"Request '{cluster.namespace}/big' does not fit in queue 'root.small' (requested 12.25 cores" in cli(
        "events"
    )
    read_by_people = [
        cli("events"),
        cli("apps", "--state", "rejected"),
        json.dumps(events(cluster)),
        json.dumps(cluster.api.items(f"/api/v1/namespaces/{cluster.namespace}/events")),
        json.dumps([pod["status"] for pod in cluster.pods()]),
        (cluster.plane.folder / f"{cluster.namespace}.log").read_text(),
    ]
    assert [found for text in read_by_people for found in re.findall(r"map\[.{30}|\dm? vcore", text)] == []
    assert "requested map[memory:67108864 pods:1 vcore:12250]" in cluster.http("/ws/v1/events/batch")[1]


def test_an_event_about_a_rule_also_names_what_the_other_nodes_lack(cluster):
    cluster.add_node("small", "1")
    cluster.add_node("large", "16")
    cluster.start(queues("[{name: a}]"))
    cluster.submit("picky", "picky", "root.a", cpu="2", **on("small"))
    (event,) = eventually(lambda: events(cluster, search="Unschedulable request"), "it is refused")
    assert "1 Insufficient cpu" in event["text"]
    assert 'node affinity/selector (1x); "' in cluster.http("/ws/v1/events/batch")[1]


def test_only_a_job_that_succeeded_is_said_to_have_completed(cluster):
    cluster.add_node("n1", "4")
    cluster.start(QUEUES)
    for name, phase in (("good", "Succeeded"), ("bad", "Failed")):
        cluster.submit(name, name, "root.ml")
        cluster.node_of(name)
        cluster.finish(name, phase)
    eventually(lambda: len(events(cluster, kind="application", search="removed")) == 2, "both have ended", PATIENCE)
    assert [each["name"] for each in events(cluster, search="completed")] == ["good"]
    [warning] = events(cluster, type="warning")
    assert warning["text"].startswith("ended: pod bad failed")


def pause(page):
    """Returns the rows that are then shown."""
    with page.expect_response(re.compile("before=")) as asked:
        button(page, "Pause").click()
    asked.value.finished()
    expect(button(page, "Resume")).to_be_visible()
    return rows(page, "Events").all_text_contents()


def test_a_paused_list_stays_through_a_restart_and_says_what_happened(cluster, page, complaints):
    cluster.add_node("n1", "64")
    cluster.start(QUEUES)
    cluster.submit_many("job", 30, "root.ml")
    eventually(lambda: len(events(cluster, search="placed")) == 30, "all are placed", PATIENCE)
    with Ingress(cluster.port) as ingress:
        page.goto(f"{ingress.url}#/events?level=detail")
        paused = pause(page)
        assert len(paused) == 50

        ingress.fault = "502"
        expect(page.get_by_text("Offline")).to_be_visible()
        cluster.restart()
        eventually(lambda: len(events(cluster, search="placed")) == 30, "the new log has events", PATIENCE)
        ingress.target_port, ingress.fault = cluster.port, None
        expect(page.get_by_text("Offline")).to_be_hidden()
        consistently(lambda: rows(page, "Events").all_text_contents() == paused, "the list stays", 3)

        notice = page.get_by_role("status").filter(has_text="The scheduler has restarted")
        button(page, "Older").click()
        expect(notice).to_contain_text("this is the last page that was read")
        expect(rows(page, "Events")).to_have_text(paused)
        address = page.url
        button(page, "Resume").click()
        expect(notice).to_contain_text("These are its new events")
        expect(rows(page, "Events")).not_to_have_text(paused)

        page.goto(address)
        page.reload()
        expect(notice).to_contain_text("Resume to see its new ones")
        expect(rows(page, "Events")).to_have_count(0)
        forgive_failed_requests(page, complaints)


def test_a_paused_list_stays_while_the_log_drops_its_events(cluster, page, visit):
    cluster.add_node("n1", "64")
    cluster.start(QUEUES, {"event.ringBufferCapacity": "60"})
    cluster.submit_many("job", 20, "root.ml")
    eventually(lambda: events(cluster, search="job-19 placed"), "the last is placed", PATIENCE)
    visit("events?level=detail")
    paused = pause(page)
    cluster.submit_many("next", 20, "root.ml")
    eventually(lambda: not events(cluster, application="job"), "the log has dropped them", PATIENCE)
    consistently(lambda: rows(page, "Events").all_text_contents() == paused, "the list stays", 3)
    button(page, "Older").click()
    expect(page.get_by_text("The log has dropped these events")).to_be_visible()
