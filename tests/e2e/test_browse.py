"""The routes behind the web UI tell the truth, in the form that the OpenAPI file gives."""

import json
import urllib.error
from urllib.parse import quote, urlencode

import pytest

from contract import checked
from kit.cluster import queues
from kit.objects import YK, gang, user
from kit.process import eventually

ROOT = "submitacl: '*', properties: {preemption.delay: 1s}"
LIMITS = "limits: [{limit: l, users: [ann], maxresources: {vcore: 4}}, {limit: g, groups: [ops], maxapplications: 4}]"


def file_with(more=""):
    return queues(f"[{{name: team, {LIMITS}, queues: [{{name: a}}, {{name: b, {more}}}]}}, {{name: teams}}]", root=ROOT)


def ask(cluster, route, name=None, /, **query):
    route = "/api/v1/" + route
    path = route if name is None else route[: route.index("{")] + quote(name, safe="")
    return checked(route, *cluster.http(f"{path}?{urlencode(query)}"))


def listed(cluster, route, field, **query):
    return [item[field] for item in ask(cluster, route, **query)["items"]]


def post(cluster, action, text, content_type="application/yaml"):
    route = f"/api/v1/configuration/{action}"
    try:
        response = cluster.open(route, text.encode(), {"Content-Type": content_type})
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return checked(route, response.status, response.read(), "post")


@pytest.fixture
def scene(cluster):
    """Ann is at her limit on n1, and Bo's pod waits for that node. A foreign pod half fills n2."""
    cluster.add_node("n1", "4", labels={"pool": "batch"})
    cluster.add_node("n2", "2", unschedulable=True, taints=[{"key": "k", "value": "v", "effect": "NoExecute"}])
    cluster.submit("agent", schedulerName="another", nodeName="n2")
    cluster.start(file_with())
    cluster.submit_many("big", 6, "root.team.a", annotations=user("ann", "ops"))
    cluster.await_pending("root.team.a", 2)
    cluster.settles_at("big", 4)
    cluster.submit("small", queue="root.team.b", annotations={**user("bo", "ops"), YK + "app-id": "a/b <c>"})
    cluster.submit("stray", "stray", "root.nowhere")
    cluster.await_pending("root.team.b", 1)
    assert cluster.placed("stray") is None
    return cluster


def test_the_overview_and_the_queues_add_up(scene):
    overview = ask(scene, "overview")
    assert (overview["role"], overview["nodes"], overview["runningPods"], overview["waitingPods"]) == (
        "leader",
        2,
        4,
        3,
    )
    assert {"name": "vcore", "capacity": 6000, "used": 4000, "foreign": 1000, "pending": 3000} in overview["resources"]
    assert overview["waiting"] == [
        {"cause": "user-quota", "pods": 2, "queues": ["root.team.a"], "queueCount": 1},
        {"cause": "nodes", "pods": 1, "queues": ["root.team.b"], "queueCount": 1},
    ]
    assert overview["history"][-1] == {"at": overview["now"], "runningPods": 4, "waitingPods": 3}

    assert listed(scene, "queues", "path") == ["root", "root.team", "root.team.a", "root.team.b", "root.teams"]
    assert listed(scene, "queues", "path", under="root.Team", offset=1) == ["root.team.a", "root.team.b"]
    team = ask(scene, "queues/{path}", "root.team")
    assert (team["queue"]["max"], team["queue"]["ceiling"]["vcore"]) == ({}, 6000)
    assert [(limit["kind"], limit["name"]) for limit in team["limits"]] == [("user", "ann"), ("group", "ops")]
    assert (team["properties"], team["waiting"]) == ({"preemption.delay": "1s"}, overview["waiting"])
    assert ask(scene, "queues/{path}", "root.teams")["waiting"] == []

    accounts = ask(scene, "accounts")["items"]
    assert [(a["name"], [limit["percent"] for limit in a["limits"]]) for a in accounts] == [
        ("ann", [100]),
        ("ops", [25]),
        ("bo", []),
    ]
    assert listed(scene, "accounts", "name", kind="user", search="B") == ["bo"]


def test_applications_pods_and_nodes_are_found_filtered_and_paged(scene):
    def ids(**query):
        return listed(scene, "applications", "id", **{"sort": "id", **query})

    assert ids() == ["a/b <c>", "big", "stray"]
    assert ids(sort="waiting", offset=1, limit=1) == ["a/b <c>"]
    assert ask(scene, "applications", offset=99) == {"total": 3, "items": []}
    assert (ids(status="rejected"), ids(status="finished"), ids(queue="root.team.a")) == (["stray"], [], ["big"])
    assert (ids(user="bo"), ids(group="ops"), ids(search="ANN team")) == (["a/b <c>"], ["a/b <c>", "big"], ["big"])
    assert "0/2 nodes" in ask(scene, "applications/{id}", "a/b <c>")["application"]["reason"]
    assert ask(scene, "applications/{id}", "stray")["placement"][0]["rule"] == "provided"

    assert listed(scene, "pods", "state", application="big") == ["waiting"] * 2 + ["running"] * 4
    assert "user ann" in listed(scene, "pods", "reason", application="big", state="waiting")[0]
    assert listed(scene, "pods", "foreign", node="n2") == [True]

    assert listed(scene, "nodes", "percent", sort="emptiest") == [50, 100]
    assert listed(scene, "nodes", "name", search="pool=batch") == ["n1"]
    heat = ask(scene, "node-map", resource="nvidia.com/gpu")
    assert (heat["names"], heat["percents"], heat["cordoned"]) == (["n1", "n2"], [-1, -1], [1])
    assert "k=v:NoExecute" in ask(scene, "nodes/{name}", "n2")["taints"]

    for route, name, query, status, words in (
        ("applications", None, {"status": "lost"}, 400, "live, waiting"),
        ("nodes", None, {"limit": 1001}, 400, "from 1 to 1000"),
        ("queues", None, {"offset": -1}, 400, "from 0 up"),
        ("events", None, {"search": "a " * 17}, 400, "16 words"),
        ("pods", None, {}, 400, "application or node"),
        ("pods", None, {"node": "n3"}, 404, "n3"),
        ("applications/{id}", "never", {}, 404, "never"),
        ("queues/{path}", "root.gone", {}, 404, "root.gone"),
    ):
        refusal = ask(scene, route, name, **query)
        assert (refusal["status_code"], words in refusal["message"]) == (status, True), refusal


def test_a_job_that_is_submitted_again_has_one_row_and_a_gang_shows_its_placeholders(cluster):
    cluster.add_node("n1", "4")
    cluster.start(file_with())
    cluster.submit("first", "job", "root.nowhere")
    assert cluster.placed("job") is None
    cluster.submit("driver", "job", "root.teams", annotations=gang("d", {"d": (1, "1"), "e": (2, "1")}))
    cluster.node_of("driver")
    [job] = ask(cluster, "applications")["items"]
    assert (job["state"], job["runningPods"], job["placeholders"], job["gangPhase"]) == ("Running", 1, 2, "formed")
    pods = ask(cluster, "pods", application="job")["items"]
    assert sorted((pod["taskGroup"], pod["placeholder"], pod["placeholderUsed"]) for pod in pods) == [
        ("d", False, True),
        ("e", True, False),
        ("e", True, False),
    ]


def test_a_preview_changes_nothing_and_its_preemption_shows_on_both_sides(scene):
    guaranteed = file_with("resources: {guaranteed: {vcore: 1}}")
    plan = post(scene, "preview", guaranteed)["plan"]
    assert [(pod["name"][:3], pod["fate"]) for pod in plan["pods"]] == [("big", "preempt"), ("sma", "start")]
    assert post(scene, "preview", file_with())["plan"]["changes"] is False
    scene.stays_pending("small", "nodes", "no-guarantee")
    assert ask(scene, "configuration")["text"] == file_with()

    scene.reload(guaranteed)
    scene.node_of("small")
    [event] = ask(scene, "applications/{id}", "big")["preemptions"]
    assert ask(scene, "applications/{id}", "a/b <c>")["preemptions"] == [event]
    assert event["name"].startswith(f"{scene.namespace}/big-")
    assert event["text"].startswith(f"Preempted by {scene.namespace}/small")

    assert f"pod {event['name']} preempted" in listed(scene, "events", "text", level="warning", name="big")
    newest = ask(scene, "events", kind="node", search="took", limit=2)
    older = ask(scene, "events", kind="node", search="took", before=newest["items"][-1]["id"])
    assert (newest["more"], older["more"], len(older["items"])) == (True, False, 4)


def test_a_bad_file_is_named_by_line_and_a_refused_one_is_shown_until_it_is_mended(cluster):
    cluster.start(file_with())
    bad = "partitions:\n- name: default\n  queues: [{name: root, resources: {max: {vcore: many}}}]\n"
    review = post(cluster, "review", bad)
    assert (review["valid"], review["errors"][0]["line"]) == (False, 3)
    eventually(lambda: post(cluster, "preview", bad) == {"review": review}, "the preview says the same")
    assert post(cluster, "preview", json.dumps({}), "text/plain")["status_code"] == 415

    cluster.configure(bad)
    refusal = eventually(lambda: ask(cluster, "overview").get("refusedConfiguration"), "the refusal is shown")
    assert "queues.yaml:3" in refusal
    assert ask(cluster, "configuration")["refused"] == refusal
    cluster.configure(file_with())
    eventually(lambda: "refused" not in ask(cluster, "configuration"), "the refusal is withdrawn")


def test_the_page_is_served_under_a_strict_policy_and_can_be_cached(cluster):
    cluster.start()
    with cluster.open("/") as page:
        assert page.headers["Content-Type"] == "text/html; charset=utf-8"
        assert page.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    with pytest.raises(urllib.error.HTTPError, match="304"):
        cluster.open("/", headers={"If-None-Match": page.headers["ETag"]})
