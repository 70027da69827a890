"""Whatever befalls the writes that lead to a bind, no device is given twice and none is lost."""

import signal
import time

import pytest

from kit import objects
from kit.devices import FINALIZER, device_class, gpus, opaque, resource_claim, results_of, using
from kit.fault_proxy import FaultProxy, cut, hang, lose_reply, refuse
from kit.process import consistently, eventually

pytestmark = pytest.mark.beyond

PATIENCE = 90  # Back-offs double, and the machine may be busy.
PROTECT, ALLOCATE, BIND = "patch resourceclaims", "patch resourceclaims/status", "create pods/binding"
READ, PUT = "get resourceclaims", "update resourceclaims"
SPACED = opaque({"mode": "fast"})  # It is sent with a space, so the finalizer is added in protobuf.


@pytest.fixture(autouse=True)
def two_nodes_with_two_gpus(cluster, devices):
    cluster.api.create(device_class())
    for name in "ab":
        cluster.add_node(name, "16")
        devices.publish(name, *gpus(2))


@pytest.fixture
def proxy(plane):
    with FaultProxy(plane) as started:
        yield started


def start_through(proxy, cluster, flags=""):
    cluster.start(flags=f"{flags} --kubeconfig {proxy.kubeconfig(cluster.kubeconfig)}")


def assert_all_four_are_used(cluster, devices):
    """There are more pods than devices, and each pod has a claim of its own name."""
    cluster.settles_at("p", 4, PATIENCE)
    for name in cluster.bound():
        assert devices.given(name, "pool") == (cluster.node_of(name), [cluster.node_of(name)])
        assert devices.get(name)["metadata"]["finalizers"] == [FINALIZER]
    assert sorted(name for name, claim in devices.claims().items() if results_of(claim)) == cluster.bound()


@pytest.mark.parametrize(
    "fault", [lose_reply(), lose_reply(504), refuse(500), cut], ids=["lost", "lost-504", "500", "cut"]
)
def test_each_step_outlasts_an_unclear_answer(cluster, devices, proxy, fault):
    rules = [proxy.inject(fault, action, 2) for action in (PROTECT, READ, PUT, ALLOCATE, BIND)]
    start_through(proxy, cluster)
    for n in range(6):
        devices.ask(f"p{n}", config=SPACED if n else [])
    assert_all_four_are_used(cluster, devices)
    assert [len(rule.struck) for rule in rules] == [2] * 5


def test_devices_stay_taken_while_the_watch_does_not_show_them(cluster, devices, proxy):
    for n in range(6):
        devices.claim(f"p{n}")
        cluster.api.patch(devices.path(f"p{n}"), {"metadata": {"finalizers": [FINALIZER]}})
    start_through(proxy, cluster)
    eventually(lambda: proxy.watches("resourceclaims"), "the scheduler watches claims")
    proxy.inject(lose_reply(504), ALLOCATE, 4)
    with proxy.stalled("resourceclaims"):
        for n in range(6):
            cluster.submit(f"p{n}", f"p{n}", **using(f"p{n}"))

        def four_are_allocated():
            return sum(len(results_of(claim)) for claim in devices.claims().values()) == 4

        eventually(four_are_allocated, "four claims are allocated")
        consistently(four_are_allocated, "no fifth claim is allocated")
    assert_all_four_are_used(cluster, devices)


@pytest.mark.parametrize("step", [PROTECT, ALLOCATE, BIND], ids=["finalizer", "allocation", "bind"])
def test_a_restart_before_any_step_loses_no_device(cluster, devices, proxy, step):
    rule = proxy.inject(hang, step)
    start_through(proxy, cluster)
    for n in range(6):
        devices.ask(f"p{n}")
    eventually(lambda: len(rule.struck) >= 4, "four pods have come to that step")
    assert cluster.bound() == []
    cluster.restart()
    assert_all_four_are_used(cluster, devices)
    overtaken = [request for request in rule.struck if request.name in cluster.bound()]
    assert {proxy.forward(late).status for late in overtaken} == {409}, "a write that comes late changes nothing"


def test_a_claim_that_changes_before_it_is_read_in_protobuf_is_not_overwritten(cluster, devices, proxy):
    def changed_first(_proxy, request):
        claim = devices.get("p")
        claim["metadata"]["finalizers"] = ["a.test/keep"]
        cluster.api.call("PUT", devices.path("p"), claim)
        return proxy.forward(request)

    rule = proxy.inject(changed_first, READ, 1)
    start_through(proxy, cluster)
    devices.ask("p", config=SPACED)
    devices.given("p")
    assert rule.struck
    assert devices.get("p")["metadata"]["finalizers"] == ["a.test/keep", FINALIZER]
    assert [request.status for request in proxy.seen(PUT)] == [200]


def test_a_scheduler_that_must_stop_writing_does_not_put_back_the_claim_that_it_has_read(cluster, devices, proxy):
    def stopped_first(_proxy, request):
        scheduler.signal(signal.SIGTERM)
        time.sleep(1)  # Nothing shows that a leader has had the signal, until its writes have ended.
        return proxy.forward(request)

    rule = proxy.inject(stopped_first, READ)
    start_through(proxy, cluster, "--leader-elect")
    scheduler = cluster.schedulers[0]
    devices.ask("p", config=SPACED)
    assert scheduler.wait() == 0
    cluster.kill()
    assert [request.status for request in rule.struck] == [200]
    assert proxy.seen(PUT) == []


def test_a_refused_bind_gives_the_devices_back(cluster, devices, proxy):
    refusal = proxy.inject(refuse(403), BIND, when=lambda request: request.name == "refused")
    start_through(proxy, cluster)
    devices.ask("refused")
    eventually(lambda: refusal.struck, "the bind is refused")
    eventually(
        lambda: devices.get("refused")["status"] == {}, "its allocation and its consumer are cleared", pause=0.02
    )
    for n in range(5):
        devices.ask(f"p{n}")
    assert_all_four_are_used(cluster, devices)


def test_a_refused_bind_leaves_a_shared_claim_to_its_other_pod(cluster, devices, proxy):
    refusal = proxy.inject(refuse(403), BIND, when=lambda request: request.name == "refused")
    start_through(proxy, cluster)
    devices.ask("first")
    before = devices.given("first")
    cluster.submit("refused", **using("first"))
    eventually(lambda: refusal.struck, "the bind is refused")
    eventually(lambda: devices.consumers("first") == ["first"], "only its own entry is removed", pause=0.02)
    assert devices.given("first") == before


def test_a_scheduler_that_may_not_watch_devices_serves_other_pods(cluster, devices, proxy):
    rules = [proxy.inject(refuse(403), f"* {kind}") for kind in ("deviceclasses", "resourceslices", "resourceclaims")]
    start_through(proxy, cluster)
    devices.ask("gpu")
    cluster.submit("plain")
    assert cluster.node_of("plain")
    cluster.stays_pending("gpu", "device-claim")
    for rule in rules:
        rule.lift()
    assert cluster.node_of("gpu", PATIENCE)


def test_odd_parameters_of_one_tenant_stop_no_list_watch_or_snapshot(cluster, devices, cli):
    deep = {}
    for _ in range(400):
        deep = {"a": [deep]}
    odd = f"{cluster.namespace}-odd"
    cluster.api.create(objects.named("Namespace", odd))
    cluster.start()
    for n, value in enumerate([10**30, -(10**30), "\ud800", "\udc00\ud800", deep]):
        cluster.api.create(resource_claim(odd, f"c{n}", config=opaque({"value": value})))
    devices.ask("before")
    devices.given("before")
    cluster.restart()
    devices.ask("after")
    devices.given("after")
    cli.use(cluster)
    assert '"name":"c4"' in cli("snapshot")
