"""Soft preferences rank the nodes as in kube-scheduler, and never keep a pod from one."""

import pytest

pytestmark = pytest.mark.beyond

PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"


@pytest.fixture(autouse=True)
def three_nodes(cluster):
    for name in "abc":
        cluster.add_node(name, "16", labels={"zone": name})


def lands(cluster, name, **fields):
    cluster.submit(name, name, **fields)
    return cluster.node_of(name)


def test_preferred_node_terms_add_up_and_never_forbid(cluster):
    terms = [
        {"weight": weight, "preference": {"matchExpressions": [{"key": "zone", "operator": "In", "values": zones}]}}
        for weight, zones in ((40, ["b", "c"]), (50, ["c"]), (60, ["a"]))
    ]
    affinity = {"nodeAffinity": {PREFERRED: terms}}
    cluster.start()
    assert [lands(cluster, f"p{n}", cpu="10", affinity=affinity) for n in range(3)] == ["c", "a", "b"]


def test_a_prefer_no_schedule_taint_makes_a_node_the_last_resort(cluster):
    taints = [{"key": key, "effect": "PreferNoSchedule"} for key in "xy"]
    cluster.api.patch("/api/v1/nodes/a", {"spec": {"taints": taints}})
    cluster.api.patch("/api/v1/nodes/b", {"spec": {"taints": taints[:1]}})
    cluster.start()
    assert [lands(cluster, f"p{n}", cpu="10") for n in range(3)] == ["c", "b", "a"]


def test_preferred_pod_terms_and_soft_spread_outweigh_free_room(cluster):
    db, web = ({"topologyKey": "zone", "labelSelector": {"matchLabels": {"role": role}}} for role in ("db", "web"))
    for node, role, cpu in (("a", "db", "1"), ("b", "db", "2"), ("c", "web", "4")):
        cluster.submit(node, node, cpu=cpu, labels={"role": role}, nodeName=node)
    cluster.start()
    for name, kind, term in (("near", "podAffinity", web), ("far", "podAntiAffinity", db)):
        assert lands(cluster, name, affinity={kind: {PREFERRED: [{"weight": 1, "podAffinityTerm": term}]}}) == "c"
    spread = [{**db, "maxSkew": 1, "whenUnsatisfiable": "ScheduleAnyway"}]
    assert lands(cluster, "spread", topologySpreadConstraints=spread) == "c"
