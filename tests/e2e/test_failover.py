"""Two replicas and a Lease, a shadow, and a YuniKorn that is still there: at most one scheduler writes."""

import contextlib
import copy
import gzip
import http.client
import json
import signal
import time
from datetime import datetime

import pytest

from kit import objects
from kit.cluster import PARTITION, queues
from kit.fault_proxy import FaultProxy, hang, lose_reply, refuse
from kit.kubelet import SLOW_EXIT
from kit.objects import gang, member
from kit.process import consistently, eventually
from operating import RBAC, READ, operating

LEASE = "/apis/coordination.k8s.io/v1/namespaces/default/leases/alicorn"
CAPPED = queues("[{name: default, resources: {max: {vcore: 3}}}]")
LEASE_SECONDS = 15
TOO_LARGE = gang("all", {"all": (10_001, "1m")})


class Replica:
    """One scheduler, behind a proxy that sees all of its requests."""

    def __init__(self, cluster, proxy, flags, kubeconfig):
        self.proxy = proxy
        cluster.start(flags=f"{flags} --kubeconfig {proxy.kubeconfig(kubeconfig)}")
        self.process = cluster.schedulers[-1]
        self.asked = copy.copy(cluster)  # It keeps this replica's port.

    def role(self):
        status, text = self.asked.http("/readyz")
        return text.removeprefix("ok: ").strip() if status == 200 else None

    def becomes(self, role, seconds=20):
        eventually(lambda: self.role() == role, f"the replica is {role}", seconds)

    def writes(self):
        return [
            request
            for request in self.proxy.requests
            if request.method != "GET" and request.resource != "selfsubjectaccessreviews"
        ]

    def metrics(self):
        return self.asked.http("/ws/v1/metrics")[1]

    def end(self, number):
        self.asked.schedulers.remove(self.process)
        self.process.signal(number)


@pytest.fixture
def proxies(plane):
    with contextlib.ExitStack() as stack:
        yield lambda: stack.enter_context(FaultProxy(plane))


@pytest.fixture
def replica(cluster, proxies):
    cluster.add_node("n1", "8")
    cluster.configure(CAPPED)
    started = []

    def start(role=None, flags="--leader-elect", proxy=None, kubeconfig=cluster.kubeconfig):
        started.append(Replica(cluster, proxy or proxies(), flags, kubeconfig))
        if role:
            started[-1].becomes(role)
        return started[-1]

    yield start
    for each in started:
        if each.process not in cluster.schedulers:
            each.process.kill()


@pytest.fixture
def pair(replica):
    leader, standby = replica("leader"), replica("standby")
    eventually(lambda: instance_of(standby) == instance_of(leader), "the standby knows the leader")
    return leader, standby


def instance_of(replica):
    return (replica.asked.rest("/ws/v1/events/batch") or {}).get("InstanceUUID")


def lease(cluster):
    return cluster.api.get(LEASE)["spec"]


def seconds_between(earlier, later):
    return (datetime.fromisoformat(later) - datetime.fromisoformat(earlier)).total_seconds()


def bind(cluster, name):
    binding = objects.named("Binding", name, target={"kind": "Node", "name": "n1"})
    cluster.api.call("POST", cluster.pod_path(name) + "/binding", binding)


def start_yunikorn(cluster, name="yunikorn", namespace="default", **fields):
    pod = objects.pod(namespace, name, cpu="100m", schedulerName="none", **({"nodeName": "n1"} | fields))
    pod["spec"]["containers"][0]["name"] = "yunikorn-scheduler-k8s"
    pod["metadata"]["finalizers"] = ["alicorn.test/slow"]
    cluster.api.create(pod)
    return f"/api/v1/namespaces/{namespace}/pods/{name}"


def test_a_standby_writes_nothing_and_exports_no_queue_gauges(cluster, pair):
    leader, standby = pair
    cluster.submit_many("app", 5, "root.default")
    cluster.submit("gang", "gang", "root.default", annotations=gang("all", {"all": (2, "1")}))
    cluster.submit("bad", "bad", annotations=TOO_LARGE)
    cluster.settles_at("app", 3)
    eventually(lambda: cluster.pod("bad")["status"]["phase"] == "Failed", "the rejected pod is failed")
    assert standby.writes() == []
    assert 'alicorn_role{role="standby"} 1' in standby.metrics()
    assert "\nalicorn_synced 0" in standby.metrics()
    assert "root.default" not in standby.metrics()
    assert 'alicorn_role{role="leader"} 1' in leader.metrics()
    assert 'queue="root.default"' in leader.metrics()
    assert standby.asked.http("/healthz") == (200, "ok\n")


def test_a_standby_gives_the_leaders_answers(cluster, pair):
    leader, standby = pair
    cluster.api.create_all(objects.node(f"more-{n}", "1", labels={"rack": "r" * 60}) for n in range(900))
    eventually(lambda: len(leader.asked.rest(f"{PARTITION}/nodes")) == 901, "the nodes are known")
    for path, body in [
        (f"{PARTITION}/nodes", None),
        (f"{PARTITION}/queue/root.default", None),
        (f"{PARTITION}/queue/root.none", None),
        (f"{PARTITION}/usage/user/a%252Fb", None),
        ("/ws/v1/events/batch?count=3&start=1", None),
        ("/ws/v1/validate-conf", b"partitions: [{name: other}]"),
        ("/ws/v1/validate-conf", CAPPED.encode() + b" " * 2**20),
        ("/nowhere", None),
    ]:
        assert standby.asked.http(path, body) == leader.asked.http(path, body), path

    with standby.asked.open(f"{PARTITION}/nodes", headers={"Accept-Encoding": "gzip"}) as reply:
        assert reply.headers.get_all("Content-Encoding") == ["gzip"]
        assert "Access-Control-Allow-Origin" not in reply.headers
        assert len(json.loads(gzip.decompress(reply.read()))) == 901


def test_a_forwarded_event_stream_is_live_and_ends_with_the_leader(cluster, pair):
    leader, standby = pair
    with standby.asked.open("/ws/v1/events/stream") as stream:
        assert json.loads(stream.readline())["InstanceUUID"] == instance_of(leader)
        cluster.submit("app-0", "app")
        assert any(json.loads(line)["objectID"] == "app" for line in stream)
        leader.end(signal.SIGKILL)
        with pytest.raises(http.client.IncompleteRead):
            stream.read()
    status, text = standby.asked.http("/ws/v1/partitions")
    assert status == 503
    assert f"the leader at 127.0.0.1:{leader.asked.port} does not answer" in text


def test_a_clean_stop_hands_the_lease_over_without_its_lapsing(cluster, pair):
    leader, standby = pair
    cluster.submit_many("app", 5, "root.default")
    cluster.settles_at("app", 3)
    leader.end(signal.SIGTERM)
    standby.becomes("leader")
    assert json.loads(leader.writes()[-1].body)["spec"]["holderIdentity"] == ""
    released = json.loads(leader.writes()[-1].body)["spec"]["renewTime"]
    assert seconds_between(released, lease(cluster)["acquireTime"]) < LEASE_SECONDS
    assert lease(cluster)["leaseTransitions"] == 1
    cluster.finish(cluster.bound("app")[0])
    cluster.settles_at("app", 3)
    eventually(lambda: 'queue="root.default"' in standby.metrics(), "the new leader exports the gauges")


def test_a_stop_with_a_write_in_doubt_leaves_the_lease_to_lapse(cluster, pair):
    leader, standby = pair
    holder = lease(cluster)["holderIdentity"]
    rule = leader.proxy.inject(hang, "create pods/binding")
    cluster.submit("app-0", "app")
    eventually(lambda: rule.struck, "the bind is under way")
    leader.end(signal.SIGTERM)
    consistently(lambda: lease(cluster)["holderIdentity"] == holder, "the Lease is kept", 5)
    cluster.node_of("app-0", 30)
    assert standby.role() == "leader"


def test_a_new_leader_lists_before_it_binds(cluster, pair):
    leader, standby = pair
    cluster.submit("gated", "gated", "root.default", schedulingGates=[{"name": "wait"}])
    with standby.proxy.stalled("pods"):
        cluster.submit_many("app", 3, "root.default")
        cluster.settles_at("app", 3)
        lists = len(standby.proxy.seen("list pods"))
        leader.end(signal.SIGTERM)
        cluster.api.patch(cluster.pod_path("gated"), {"spec": {"schedulingGates": None}})
        standby.becomes("leader")
        eventually(lambda: len(standby.proxy.seen("list pods")) > lists, "it lists the pods again")
        eventually(
            lambda: standby.asked.queue("root.default").get("allocatedResource", {}).get("vcore") == 3000,
            "it counts what its watch has not shown",
        )
    standby.asked.stays_pending("gated", "queue-quota")


def test_a_frozen_leader_is_replaced_after_its_lease_and_comes_back_as_a_standby(cluster, pair):
    leader, standby = pair
    leader.process.signal(signal.SIGSTOP)
    cluster.submit_many("app", 5, "root.default")
    standby.becomes("leader", 30)
    last = json.loads([write for write in leader.writes() if write.resource == "leases"][-1].body)["spec"]
    assert seconds_between(last["renewTime"], lease(cluster)["acquireTime"]) >= LEASE_SECONDS
    cluster.settles_at("app", 3)

    leader.process.signal(signal.SIGCONT)
    leader.becomes("standby")
    eventually(lambda: instance_of(leader) == instance_of(standby), "the old leader forwards to the new one")
    assert [write.action for write in leader.writes() if write.resource.startswith("pods")] == []

    standby.end(signal.SIGTERM)
    leader.becomes("leader")
    leader.asked.await_pending("root.default", 2)
    cluster.finish(cluster.bound("app")[0])
    cluster.settles_at("app", 3)


def test_a_leader_that_cannot_renew_stops_writing_and_no_write_outlasts_its_lease(cluster, replica):
    leader = replica("leader")
    refused_binds = leader.proxy.inject(refuse(500), "create pods/binding")
    outage = leader.proxy.inject(refuse(503), "* leases")
    cluster.submit("app-0", "app")
    leader.becomes("standby")
    renewed = [write for write in leader.writes() if write.resource == "leases" and write.status in (200, 201)][-1]
    assert len(refused_binds.struck) > 1
    for write in refused_binds.struck:
        assert write.arrived + float(write.query["timeout"].removesuffix("s")) < renewed.arrived + LEASE_SECONDS

    refused_binds.lift()
    outage.lift()
    cluster.node_of("app-0")
    assert leader.proxy.seen("create pods/binding")[-1].arrived > renewed.arrived + LEASE_SECONDS - 1


def test_a_renewal_that_is_answered_after_its_term_does_not_begin_the_next(cluster, replica):
    leader = replica("leader")

    def last_renewal():
        return [write for write in leader.writes() if write.resource == "leases" and write.status in (200, 201)][-1]

    def slow(proxy, request):
        if time.monotonic() < last_renewal().arrived + 7:
            return refuse(503)(proxy, request)
        outage.lift()
        term.append(last_renewal().arrived)
        leader.becomes("standby")
        return proxy.forward(request)

    term = []
    outage = leader.proxy.inject(slow, "update leases")
    leader.becomes("standby")
    cluster.submit("app-0", "app")
    cluster.node_of("app-0")
    assert leader.proxy.seen("create pods/binding")[0].arrived > term[0] + LEASE_SECONDS - 1


def test_a_replica_that_finds_its_own_address_on_the_lease_answers_itself(cluster, replica):
    crashed = replica("leader")
    crashed.end(signal.SIGKILL)
    successor = replica("standby")
    cluster.api.patch(LEASE, {"metadata": {"annotations": {"alicorn.rest-address.v1": f"127.0.0.1:{cluster.port}"}}})
    asked = len(successor.proxy.seen("get leases"))
    eventually(lambda: len(successor.proxy.seen("get leases")) > asked + 1, "it has read the Lease again")
    assert successor.asked.http(f"{PARTITION}/queues")[0] == 200
    assert successor.role() == "standby"


def test_a_lost_answer_a_foreign_edit_or_a_deleted_lease_changes_no_leader(cluster, pair):
    leader, standby = pair
    holder = lease(cluster)["holderIdentity"]

    def renewed():
        since = time.monotonic()
        eventually(
            lambda: [w for w in leader.writes() if w.arrived > since and w.resource == "leases" and w.status == 200],
            "the Lease is renewed",
        )

    lost = leader.proxy.inject(lose_reply(), "update leases", times=1)
    eventually(lambda: lost.struck, "an answer is lost")
    renewed()
    cluster.api.patch(LEASE, {"metadata": {"labels": {"team": "ops"}}})
    renewed()
    assert cluster.api.get(LEASE)["metadata"]["labels"] == {"team": "ops"}
    cluster.api.delete(LEASE)
    renewed()
    assert lease(cluster)["holderIdentity"] == holder
    assert standby.writes() == []
    assert len(leader.proxy.seen("list pods")) == 2  # At its start, and when it took the Lease.


def test_a_gang_is_finished_by_the_next_leader(cluster, pair):
    leader, _ = pair
    rule = leader.proxy.inject(refuse(429, retry_after=30), "create pods/binding")
    cluster.submit("job-0", "job", "root.default", annotations=gang("all", {"all": (2, "1")}))
    cluster.submit("job-1", "job", "root.default", annotations=member("all"))
    eventually(lambda: rule.struck, "the placeholders wait for their binds")
    leader.end(signal.SIGTERM)
    cluster.settles_at("job", 2)
    eventually(lambda: not cluster.pods("tg-"), "no placeholder is left")


def test_readiness_waits_for_the_caches_and_a_cold_replica_takes_no_lease(cluster, replica, proxies):
    proxy = proxies()
    rule = proxy.inject(refuse(503), "list nodes")
    cold = replica(proxy=proxy)
    consistently(lambda: cold.asked.http("/readyz")[0] == 503, "it is not ready")
    assert cold.asked.http("/healthz")[0] == 200
    assert cold.writes() == []
    rule.lift()
    cold.becomes("leader", 40)


def test_an_election_without_the_right_to_a_lease_names_the_fix(cluster, tmp_path):
    with operating(cluster, tmp_path) as operator:
        cluster.command += " --leader-elect"
        refusal = operator.refusal(operator.kubeconfig({"token": operator.account("no-lease")}))
    assert 'update leases.coordination.k8s.io "alicorn" in the namespace default' in refusal
    assert "run without --leader-elect" in refusal


@pytest.mark.parametrize("flags", ["", "--leader-elect"])
def test_it_yields_to_a_yunikorn_that_was_there_first(cluster, replica, flags):
    path = start_yunikorn(cluster)
    cluster.submit_many("app", 5, "root.default")
    alicorn = replica("yielding", flags)
    for name in ("app-3", "app-4"):
        bind(cluster, name)
    cluster.api.patch(path, {"metadata": {"labels": {SLOW_EXIT: ""}}})
    cluster.api.call("DELETE", path)
    consistently(lambda: alicorn.role() == "yielding", "it yields to a pod that is terminating")
    assert alicorn.writes() == []
    assert "The pod default/yunikorn runs YuniKorn's scheduler" in alicorn.process.log.read_text()
    cluster.api.patch(path + "/status", {"status": {"phase": "Succeeded"}})
    cluster.settles_at("app", 3)


@pytest.mark.parametrize("flags", ["", "--leader-elect"])
def test_it_yields_to_a_yunikorn_that_comes_back_and_forgets_what_it_had_decided(cluster, replica, flags):
    alicorn = replica("leader", flags)
    rule = alicorn.proxy.inject(refuse(429), "create pods/binding")
    cluster.submit_many("ours", 3, "root.default")
    eventually(lambda: rule.struck, "three pods are assumed")
    path = start_yunikorn(cluster)
    alicorn.becomes("yielding")
    rule.lift()
    cluster.submit_many("theirs", 2, "root.default")
    for name in ("theirs-0", "theirs-1"):
        bind(cluster, name)
    written = len(alicorn.writes())
    consistently(lambda: len(alicorn.writes()) == written, "it writes nothing")
    cluster.api.patch(path + "/status", {"status": {"phase": "Failed"}})
    cluster.settles_at("ours", 1, 30)


def test_a_yunikorn_without_a_node_or_in_another_namespace_stops_nothing(cluster, replica):
    start_yunikorn(cluster, nodeName="")
    start_yunikorn(cluster, namespace=cluster.namespace)
    replica("leader", "")
    cluster.submit("app-0", "app")
    cluster.node_of("app-0")


def test_a_shadow_follows_the_cluster_with_a_read_only_account(cluster, replica, tmp_path):
    name = f"{cluster.namespace}-reader"
    everything = [{"apiGroups": ["*"], "resources": ["*"], "verbs": READ}]
    cluster.api.create(objects.named("ClusterRole", name, f"{RBAC}/v1", rules=everything))
    fields = {"subjects": [{"kind": "User", "name": name}], "roleRef": {"kind": "ClusterRole", "name": name}}
    cluster.api.create(objects.named("ClusterRoleBinding", name, f"{RBAC}/v1", **fields))
    config = json.loads(cluster.plane.kubeconfig.read_text())
    config["users"][0]["user"]["as"] = name
    (tmp_path / "reader").write_text(json.dumps(config))

    start_yunikorn(cluster)
    cluster.submit_many("app", 4, "root.default")
    cluster.submit("gang", "gang", "root.default", annotations=gang("all", {"all": (2, "1")}))
    cluster.submit("bad", "bad", annotations=TOO_LARGE)
    shadow = replica("shadow", "--shadow", kubeconfig=tmp_path / "reader")
    cluster.await_pending("root.default", 5)
    assert not cluster.queue("root.default").get("allocatedResource")
    assert [app["applicationID"] for app in cluster.apps("rejected")] == ["bad"]

    for n in range(3):
        bind(cluster, f"app-{n}")
    cluster.await_pending("root.default", 2)
    assert cluster.queue("root.default")["allocatedResource"]["vcore"] == 3000
    assert cluster.app("app")["applicationState"] == "Running"
    assert "has 0 cores left" in cluster.rest(f"/api/v1/explain/pods/{cluster.namespace}/app-3")["summary"]
    assert 'queue="root.default"' in shadow.metrics()
    cluster.configure("partitions: 7")
    eventually(lambda: "\nalicorn_config_refused 1" in shadow.metrics(), "the bad file is refused")
    consistently(lambda: {request.method for request in shadow.proxy.requests} == {"GET"}, "it only reads")
