"""What the web UI, the REST API and the command line say of jobs: how they ended, and how many of their pods wait."""

import re

import pytest
from playwright.sync_api import expect

import test_ui
from contract import checked
from kit import objects
from kit.cluster import queues
from kit.groups import installed
from kit.process import eventually
from test_ui import link, panel, rows

browser, complaints, page, visit = test_ui.browser, test_ui.complaints, test_ui.page, test_ui.visit

GATES = [{"name": "example.com/quota"}]


def apps(cli, cluster, *flags):
    return cli.table("apps", "--server", f"127.0.0.1:{cluster.port}", *flags)


def listed(cluster, query=""):
    page = checked("/api/v1/applications", *cluster.http(f"/api/v1/applications?{query}"))
    return {item["id"]: item for item in page["items"]}


def detail(cluster, name):
    return checked("/api/v1/applications/{id}", *cluster.http(f"/api/v1/applications/{name}"))


def outcomes(cluster):
    return {name: item.get("ending", {}).get("outcome") for name, item in listed(cluster).items()}


def await_running(cluster, *names):
    for name in names:
        eventually(lambda name=name: cluster.pod(name)["status"]["phase"] == "Running", f"{name} runs")


def fail(cluster, name, reason, code):
    """As a kubelet may, it reports the container's exit and the pod's phase in one write."""
    state = {"terminated": {"reason": reason, "exitCode": code}}
    container = cluster.pod(name)["spec"]["containers"][0]["name"]
    status = {"name": container, "state": state, "image": "", "imageID": "", "ready": False, "restartCount": 0}
    cluster.api.patch(
        cluster.pod_path(name) + "/status", {"status": {"phase": "Failed", "containerStatuses": [status]}}
    )


def names_in(page):
    return rows(page, "Applications").locator("td.name a")


def test_a_job_shows_how_it_ended(page, cluster, visit, cli):
    cluster.add_node("n1", "8")
    cluster.start()
    ran = ("fine", "hungry", "broken", "stopped", "retried")
    for name in ran:
        cluster.submit(f"{name}-pod", name)
    cluster.submit("huge-pod", "huge", cpu="64")
    await_running(cluster, *(f"{name}-pod" for name in ran))
    cluster.placed("huge")
    cluster.finish("fine-pod")
    fail(cluster, "hungry-pod", "OOMKilled", 137)
    fail(cluster, "broken-pod", "Error", 3)
    cluster.api.call("DELETE", cluster.pod_path("stopped-pod"))
    cluster.delete("huge-pod")
    fail(cluster, "retried-pod", "Error", 1)
    cluster.submit("second-try", "retried")
    cluster.finish("second-try")

    expected = {"fine": "Succeeded", "hungry": "OOMKilled", "broken": "Failed", "stopped": "Deleted"}
    expected |= {"huge": "Cancelled", "retried": "Succeeded"}
    eventually(lambda: len(cluster.apps("completed")) >= 6 and not cluster.apps(), "all have ended", 90)
    assert outcomes(cluster) == expected
    assert {app["applicationState"] for app in cluster.apps("completed")} == {"Completed"}
    assert {name: row["STATE"] for name, row in apps(cli, cluster, "--state", "completed").items()} == expected
    assert list(apps(cli, cluster, "--outcome", "OOMKilled")) == ["hungry"]

    assert "hungry-pod ran out of memory" in cli("explain", "--app", "hungry", "--server", f"127.0.0.1:{cluster.port}")

    visit("applications")
    for name, outcome in expected.items():
        expect(rows(page, "Applications", name).locator(".status")).to_have_text(outcome)
    expect(rows(page, "Applications").locator(".status.good")).to_have_count(2)
    page.get_by_label("Outcome").select_option("OOMKilled")
    expect(names_in(page)).to_have_text(["hungry"])
    link(page, "hungry").click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile("Pod hungry-pod ran out of memory: .* code 137"))
    expect(rows(page, "Ended pods")).to_contain_text(["OOMKilled"])
    expect(page.get_by_role("main")).not_to_contain_text("Completed")

    visit(f"applications?search={cluster.namespace}/broken-pod")
    expect(names_in(page)).to_have_text(["broken"])


def test_a_preemption_outlasts_the_event_log(page, cluster, visit):
    cluster.add_node("n1", "1")
    owed = "{name: owed, resources: {guaranteed: {vcore: 1}}, properties: {preemption.delay: 1s}}"
    cluster.start(queues(f"[{{name: greedy}}, {owed}]"), {"event.trackingEnabled": "false"})
    cluster.submit("victim", "batch", "root.greedy")
    await_running(cluster, "victim")
    cluster.submit("claimant", "urgent", "root.owed")
    cluster.node_of("claimant", 60)
    assert (outcomes(cluster)["batch"], detail(cluster, "batch")["preemptions"]) == ("Preempted", [])
    visit("applications/batch")
    expect(page.get_by_role("alert")).to_contain_text("Pod victim was preempted")
    expect(rows(page, "Preemptions")).to_contain_text([f"Preempted by {cluster.namespace}/claimant"])


def test_each_reason_leads_to_the_jobs_that_wait_for_it(page, cluster, visit, cli):
    groups = installed(cluster)
    cluster.add_node("n1", "4")
    teams = [f"team{n}" for n in range(4)]
    cluster.start(queues("[" + ", ".join(f"{{name: {team}}}" for team in teams) + "]"))
    for team in teams:
        cluster.submit_many(f"held-{team}", 2, f"root.{team}", schedulingGates=GATES)
    cluster.submit("huge-pod", "huge", "root.team0", cpu="64")
    groups.join("orphan", 0, "root.team0")

    def reasons():
        return {reason["cause"]: reason["pods"] for reason in cluster.rest("/api/v1/overview")["waiting"]}

    eventually(lambda: reasons() == {"gates": 8, "nodes": 1, "pod-group": 1}, "every pod waits for its reason")
    overview = cluster.rest("/api/v1/overview")
    assert overview["waitingPods"] == 10
    assert [use["pending"] for use in overview["resources"] if use["name"] == "vcore"] == [64000]
    assert cluster.queue("root")["pendingResource"]["pods"] == 1
    row = apps(cli, cluster)["held-team1"]
    assert (row["QUEUE"], row["STATE"], row["WAITING"]) == ("root.team1", "Waiting", "2")
    assert row["REASON"] == "waiting for scheduling gates: example.com/quota"

    said = cli("explain", "--app", "held-team1", "--server", f"127.0.0.1:{cluster.port}")
    assert "example.com/quota" in said
    assert "root.team1" in said

    for reason, jobs in (
        ("No node fits", ["huge"]),
        ("Pod group is not ready", ["orphan"]),
        ("Held by scheduling gates", [f"held-{team}" for team in teams]),
    ):
        visit("")
        link(panel(page, "Why pods wait"), reason).click()
        page.get_by_label("Order").select_option("id")
        expect(names_in(page)).to_have_text(jobs)
    link(page, "held-team3").click()
    expect(page.locator(".page-head .status")).to_have_text("Waiting")
    expect(panel(page, "Why it waits")).to_contain_text("example.com/quota")
    expect(rows(page, "Pods")).to_have_count(2)
    page.get_by_label("Search pods").fill(f"{cluster.namespace}/held-team3-1")
    expect(rows(page, "Pods")).to_have_count(1)

    cluster.api.patch(cluster.pod_path("held-team3-0"), {"spec": {"schedulingGates": None}})
    expect(page.locator(".page-head .status")).to_have_text("Running")
    explained = cluster.rest("/api/v1/explain/applications/held-team3")
    assert [(kind["pods"], kind["first"]["cause"]) for kind in explained["waiting"]] == [(1, "gates")]


def test_a_gated_job_names_its_future_queue_without_a_link(page, cluster, visit):
    cluster.start(queues(partition="placementrules: [{name: provided, create: true}]"))
    cluster.submit("held-0", "held", "root.later", schedulingGates=GATES)
    visit("applications")
    expect(rows(page, "Applications", "held")).to_contain_text("root.later")
    expect(link(page, "root.later")).to_have_count(0)


def test_the_list_of_rejected_jobs_names_the_acl(cluster, cli):
    cluster.start(queues("[{name: ml, submitacl: ann}]", root="submitacl: ''"))
    cluster.submit("shut-0", "shut", "root.ml")
    eventually(lambda: cluster.pod("shut-0")["status"]["phase"] == "Failed", "it is failed")
    row = apps(cli, cluster, "--state", "rejected")["shut"]
    assert "no ACL of root.ml" in row["REASON"]
    assert "no placement rule matched" not in row["REASON"]


def test_a_forming_gang_counts_each_member_once(page, cluster, visit, cli):
    cluster.add_node("n1", "4")
    cluster.start(queues("[{name: ml}]"))
    cluster.submit_many("ring", 4, "root.ml", annotations=objects.gang("workers", {"workers": (6, "1")}))
    cluster.await_pending("root.ml", 10)

    job = listed(cluster)["ring"]
    assert (job["waitingPods"], job["pending"]["vcore"]) == (6, 6000)
    overview = cluster.rest("/api/v1/overview")
    assert overview["waitingPods"] == sum(reason["pods"] for reason in overview["waiting"]) == 6
    assert cluster.rest("/api/v1/queues/root.ml")["queue"]["pending"]["vcore"] == 6000
    assert apps(cli, cluster)["ring"]["WAITING"] == "6"
    assert cli.table("queues", "--server", f"127.0.0.1:{cluster.port}")["root"]["WAITING"] == "6"
    visit("queues")
    expect(rows(page, "Queues").last.locator('[data-title="Waiting pods"]')).to_have_text("6")


def members(page):
    return rows(page, "Task groups").locator(".meter-cell")


def test_a_gang_shows_the_members_that_really_run(page, cluster, visit):
    cluster.add_node("n1", "3")
    cluster.start()
    gang = objects.gang("workers", {"workers": (5, "1")}, "placeholderTimeoutInSeconds=1 gangSchedulingStyle=Soft")
    cluster.submit_many("ring", 5, annotations=gang)
    cluster.settles_at("ring", 3, 60)
    visit("applications/ring")
    expect(members(page)).to_have_text("3 / 5")

    cluster.restart()
    visit("applications/ring")
    expect(members(page)).to_have_text("3 / 5")
    assert "deadline" not in detail(cluster, "ring")["gang"]
    first, second, _ = cluster.bound("ring")
    for pod in cluster.pods("ring"):
        if not pod["spec"].get("nodeName"):
            cluster.delete(pod["metadata"]["name"])
    cluster.finish(first)
    cluster.delete(second)
    expect(members(page)).to_have_text("1 / 5")
    expect(rows(page, "Task groups").locator('[data-title="Succeeded"]')).to_have_text("1")


def test_a_gang_has_no_time_out_or_phase_that_is_past(cluster):
    cluster.add_node("n1", "2")
    cluster.start()
    cluster.submit_many("pair", 2, annotations=objects.gang("workers", {"workers": (2, "1")}))
    cluster.settles_at("pair", 2)
    assert "deadline" not in detail(cluster, "pair")["gang"]
    cluster.submit("late", "late", annotations=objects.gang("workers", {"workers": (9, "1")}))
    eventually(lambda: listed(cluster).get("late", {}).get("gangPhase") == "forming", "late is forming")
    cluster.delete("late")
    eventually(lambda: outcomes(cluster)["late"] == "Cancelled", "late has ended")
    assert listed(cluster)["late"]["gangPhase"] == "over"


@pytest.mark.beyond
def test_an_ended_pod_group_keeps_its_successes(page, cluster, visit):
    groups = installed(cluster)
    cluster.add_node("n1", "4")
    cluster.start()
    groups.submit("ring", 3)
    for rank in range(3):
        cluster.finish(f"ring-{rank}")
    eventually(lambda: outcomes(cluster)["ring"] == "Succeeded", "ring has succeeded")
    visit("applications/ring")
    expect(panel(page, "Pod group")).to_contain_text(re.compile(r"Ended.*Succeeded3"))


def test_a_waiting_job_leads_with_its_start_and_links_to_the_nodes(page, cluster, visit):
    cluster.add_node("n1", "1")
    cluster.start()
    cluster.submit("first", "first", annotations={"alicorn.runtime": "2h"})
    cluster.node_of("first")
    cluster.submit("second", "second")
    visit("applications/second")
    estimate = page.get_by_role("region").first
    expect(estimate).to_contain_text(re.compile(r"It should start in (1h|2h).*declared limits"), timeout=60_000)
    expect(link(page, "See it on the node map")).to_have_attribute("href", "#/nodes?application=second")
    expect(link(page, "See it on the timeline")).to_have_attribute("href", "#/timeline?application=second")
