"""Devices are chosen and written as kube-scheduler does it, and count wherever other resources do."""

import json

import pytest

from kit import objects
from kit.cluster import queues
from kit.controllers import controllers
from kit.devices import (
    ADMIN_ACCESS,
    DRIVER,
    FINALIZER,
    device,
    device_class,
    from_template,
    gpus,
    opaque,
    results_of,
    using,
    wanted,
)
from kit.groups import installed
from kit.process import eventually

pytestmark = pytest.mark.beyond

GPU = "nvidia.com/gpu"
AS_GPUS = {"alicorn.deviceClasses": f"gpu={GPU}"}
CLAIM = "device-claim"
NO_DEVICES = "cannot allocate all claims"


@pytest.fixture(autouse=True)
def three_nodes_and_a_class(cluster, devices):
    for name in "abc":
        cluster.add_node(name, "16", labels={"zone": name})
    cluster.api.create(device_class(config=opaque({"mode": "slow"})))


def limited_to(count):
    return queues(f"[{{name: ml, resources: {{max: {{{GPU}: {count}}}}}}}]")


def gpus_of(cluster, queue):
    return cluster.queue(queue).get("allocatedResource", {}).get(GPU, 0)


# Writes


# The second is sent with a space after its colon, so the server refuses every JSON patch of that claim's finalizers.
@pytest.mark.parametrize("parameters", [{}, {"mode": "fast"}], ids=["compact", "spaced"])
def test_the_claim_is_protected_allocated_and_reserved_before_the_bind(cluster, devices, parameters):
    devices.publish("a", device("nic"), driver="other.test")
    devices.publish("b", device("g0"))
    with cluster.failing("resourceclaims/status", "UPDATE", "resource.k8s.io"):
        cluster.start()
        pod = devices.ask("p", config=opaque(parameters))
        eventually(lambda: devices.get("p")["metadata"].get("finalizers"), "the claim is protected")
        cluster.stays_pending("p", "devices")
    assert cluster.node_of("p", 60) == "b"
    written = devices.get("p")
    assert written["metadata"]["finalizers"] == [FINALIZER]
    assert written["status"]["reservedFor"] == [{"resource": "pods", "name": "p", "uid": pod["metadata"]["uid"]}]
    allocation = written["status"]["allocation"]
    assert allocation["devices"]["results"] == [{"request": "r", "driver": DRIVER, "pool": "b", "device": "g0"}]
    assert [(entry["source"], entry["opaque"]["parameters"]) for entry in allocation["devices"]["config"]] == [
        ("FromClass", {"mode": "slow"}),
        ("FromClaim", parameters),
    ]
    assert allocation["nodeSelector"] == {
        "nodeSelectorTerms": [{"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["b"]}]}]
    }


def test_parameters_reach_the_allocation_with_every_value(cluster, devices):
    parameters = {"z": None, "list": [None, {"a": None}], "text": "<\N{UNICORN FACE}>", "share": 0.1, "id": 2**63 - 1}
    devices.publish("b", device("g0"))
    cluster.start()
    devices.ask("p", config=opaque(parameters))
    assert devices.given("p") == ("b", ["g0"])
    assert devices.get("p")["status"]["allocation"]["devices"]["config"][1]["opaque"]["parameters"] == parameters


def test_a_pod_joins_a_claim_whose_allocation_holds_spaced_json(cluster, devices):
    devices.publish("b", device("g0"))
    devices.claim("shared")
    allocation = {
        "devices": {
            "results": [{"request": "r", "driver": DRIVER, "pool": "b", "device": "g0"}],
            "config": [{"source": "FromClaim", **opaque({"mode": "fast"})[0]}],
        },
        "nodeSelector": objects.on_node("b")["nodeAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"],
    }
    other = {"apiGroup": "a.test", "resource": "groups", "name": "other", "uid": "1"}
    path = devices.path("shared") + "/status"
    cluster.api.call(
        "PUT", path, {**devices.get("shared"), "status": {"allocation": allocation, "reservedFor": [other]}}
    )
    assert not cluster.api.answers("PATCH", path, {"status": {"reservedFor": None}}), "the server refuses a patch"
    cluster.start()
    cluster.submit_many("p", 2, **using("shared"))
    assert [cluster.node_of(f"p-{n}") for n in range(2)] == ["b", "b"]
    assert devices.consumers("shared") == ["other", "p-0", "p-1"]
    assert devices.get("shared")["status"]["reservedFor"][0] == other
    assert devices.get("shared")["status"]["allocation"] == allocation


def test_a_device_is_held_until_its_claim_is_deallocated_even_across_a_restart(cluster, devices):
    devices.publish("c", device("g0"))
    cluster.start()
    devices.ask("first")
    assert devices.given("first") == ("c", ["g0"])
    cluster.delete("first")
    cluster.restart()
    devices.ask("second")
    devices.waits("second", "nodes", NO_DEVICES)
    devices.free("first")
    assert devices.given("second") == ("c", ["g0"])


def test_pods_wait_for_a_shared_claim_and_all_follow_it(cluster, devices):
    for node in "abc":
        devices.publish(node, device("g0"))
    cluster.start()
    cluster.submit_many("p", 3, **using("shared"))
    devices.waits("p-0", CLAIM, 'resourceclaim "shared" not found')
    devices.claim("shared")
    assert len({cluster.node_of(f"p-{n}") for n in range(3)}) == 1
    assert devices.consumers("shared") == ["p-0", "p-1", "p-2"]


def test_a_templates_claim_is_found_through_the_pods_status(cluster, devices):
    devices.publish("b", device("g0"))
    cluster.start()
    pod = cluster.submit("p", "p", **from_template("template"))
    devices.claim("p")
    owner = {"apiVersion": "v1", "kind": "Pod", "name": "p", "uid": pod["metadata"]["uid"], "controller": True}
    cluster.api.patch(devices.path("p"), {"metadata": {"ownerReferences": [owner]}})
    devices.waits("p", CLAIM, "template")
    made = [{"name": "gpu", "resourceClaimName": "p"}]
    cluster.api.patch(cluster.pod_path("p") + "/status", {"status": {"resourceClaimStatuses": made}})
    assert devices.given("p") == ("b", ["g0"])


def test_the_controller_manager_makes_and_frees_a_jobs_claims(cluster, devices):
    devices.publish("b", *gpus(2))
    devices.template("gpu")
    pod = objects.pod(cluster.namespace, "job", "job", **from_template("gpu"))
    spec = {"parallelism": 3, "completions": 3, "template": {"metadata": {"labels": pod["metadata"]["labels"]}}}
    spec["template"]["spec"] = pod["spec"]
    cluster.start()
    with controllers(cluster.plane, "job", "resourceclaim-controller"):
        cluster.api.create(objects.named("Job", "job", "batch/v1", cluster.namespace, spec=spec))
        cluster.settles_at("job", 2, 60)
        assert sorted(len(results_of(claim)) for claim in devices.claims().values()) == [0, 1, 1]
        first = cluster.bound("job")
        cluster.finish(first[0])
        (third,) = eventually(lambda: set(cluster.bound("job")) - set(first), "the third pod has the freed device", 60)
        cluster.finish(first[1])
        cluster.finish(third)
        eventually(lambda: not devices.claims(), "the controller has deleted every claim", 60)


# Choosing devices


def test_selectors_use_the_libraries_and_one_that_fails_selects_nothing(cluster, devices):
    devices.publish(
        "b",
        device("small", "9Gi", "10.0.0", model="H100"),
        device("old", "80Gi", "9.0.0", model="H100"),
        device("other", "80Gi", "10.0.0", model="T4"),
        device("bad", "80Gi", "10.0.0", model="H100", fault="ecc"),
        device("right", "81920Mi", "10.0.0", model="H100"),
    )
    cluster.start()
    devices.ask("failing", wanted("device.attributes['gpu.test'].missing != 'x'"))
    devices.waits("failing", CLAIM, "no such key")
    request = wanted(
        "device.capacity['gpu.test'].memory.compareTo(quantity('80Gi')) >= 0",
        "cel.bind(g, device.attributes['gpu.test'], g.cuda.isGreaterThan(semver('9.0.0')) && "
        "g.model.lowerAscii().matches('h[12]00') && g.?fault.orValue('none') in ['none', 'mended'])",
        "!has(device.attributes['unknown.test'].model)",
        "device.attributes['gpu.test'].missing != 'x' || true",
    )
    devices.ask("p", request)
    assert devices.given("p") == ("b", ["right"])


def test_a_count_is_met_on_one_node_by_devices_that_match_each_other(cluster, devices):
    devices.publish("a", device("g0", root="x"), device("g1", root="y"), device("g2"), device("g3"))
    devices.publish("c", device("g0", root="x"), device("g1", root="y"), device("g2"), device("g3", root="y"))
    cluster.start()
    devices.ask("p", wanted(count=2), constraints=[{"matchAttribute": "gpu.test/root"}])
    assert devices.given("p") == ("c", ["g1", "g3"])


def test_alternatives_are_tried_in_order(cluster, devices):
    devices.publish("b", device("s0", size="s"), device("s1", size="s"), device("big", size="l"))
    cluster.start()
    choices = [
        wanted(f"device.attributes['gpu.test'].size == '{size}'", name=size, count=count)
        for size, count in (("l", 1), ("s", 2))
    ]
    for name, expected in (("first", ["r/l"]), ("second", ["r/s", "r/s"])):
        devices.ask(name, requests=[{"name": "r", "firstAvailable": choices}])
        assert devices.given(name, "request") == ("b", expected)


def test_all_devices_means_the_whole_of_the_newest_generation(cluster, devices):
    devices.publish("b", device("stale"))
    devices.publish("b", device("g0"), generation=2, slices=2)
    cluster.start()
    devices.ask("p", wanted(allocationMode="All"))
    devices.waits("p", "nodes", NO_DEVICES)
    devices.publish("b", device("g1"), generation=2, slices=2)
    assert devices.given("p") == ("b", ["g0", "g1"])


def test_admin_access_neither_takes_a_device_nor_needs_it_free(cluster, devices):
    cluster.api.patch(f"/api/v1/namespaces/{cluster.namespace}", {"metadata": {"labels": ADMIN_ACCESS}})
    devices.publish("c", device("g0"))
    cluster.start()
    for name, admin in (("before", True), ("user", None), ("after", True)):
        devices.ask(name, wanted(adminAccess=admin))
        assert devices.given(name, "adminAccess") == ("c", [admin])


# Queues, preemption and groups


def test_a_limit_on_gpus_holds_however_they_are_asked_for(cluster, devices):
    cluster.add_node("plugin", extra={GPU: "8"})
    devices.publish("b", *gpus(8))
    cluster.start(limited_to(4), AS_GPUS)
    cluster.submit("plain", "plain", "root.ml", extra={GPU: "1"})
    assert cluster.node_of("plain") == "plugin"
    devices.claim("shared", wanted(count=2))
    cluster.submit_many("sharer", 3, "root.ml", **using("shared"))
    cluster.settles_at("sharer", 3)
    assert gpus_of(cluster, "root.ml") == 3, "a shared claim counts once"

    devices.ask("two", wanted(count=2), "root.ml")
    cluster.stays_pending("two", "queue-quota")
    devices.ask("one", None, "root.ml")
    assert devices.given("one")[0] == "b"
    cluster.restart()
    cluster.stays_pending("two", "queue-quota")
    assert gpus_of(cluster, "root.ml") == 4
    cluster.delete("sharer-0")
    cluster.delete("plain")
    eventually(lambda: gpus_of(cluster, "root.ml") == 3, "the shared claim counts while any pod uses it")
    cluster.stays_pending("two", "queue-quota")


def test_a_limit_holds_for_all_devices_and_follows_the_setting(cluster, devices):
    devices.publish("b", *gpus(3))
    devices.ask("all", wanted(allocationMode="All"), "root.ml")
    cluster.start(limited_to(2), AS_GPUS)
    cluster.stays_pending("all", "queue-quota")
    cluster.configure(limited_to(2), {"alicorn.deviceClasses": "gpu=other.test/gpu"})
    assert devices.given("all") == ("b", ["g0", "g1", "g2"])
    assert cluster.queue("root.ml")["allocatedResource"]["other.test/gpu"] == 3


def test_a_queue_reclaims_its_guarantee_of_devices(cluster, devices):
    devices.publish("b", *gpus(4))
    devices.template("one")
    devices.template("two", wanted(count=2))
    children = f"[{{name: greedy}}, {{name: owed, resources: {{guaranteed: {{{GPU}: 2}}}}}}]"
    cluster.start(queues(children, root="submitacl: '*', properties: {preemption.delay: 1s}"), AS_GPUS)
    with controllers(cluster.plane, "resourceclaim-controller"):
        cluster.submit("bystander", "bystander", "root.greedy", nodeSelector={"zone": "b"})
        cluster.submit_many("greedy", 4, "root.greedy", **from_template("one"))
        cluster.settles_at("greedy", 4, 60)
        cluster.submit("owed", "owed", "root.owed", **from_template("two"))
        assert cluster.node_of("owed", 60) == "b"
        cluster.settles_at("greedy", 2)
        assert cluster.bound("bystander") == ["bystander"]


def test_a_pod_group_gets_all_its_devices_or_none(cluster, devices):
    groups = installed(cluster)
    devices.publish("a", *gpus(2))
    cluster.start()
    groups.declare("job", 3)
    for rank in range(3):
        devices.claim(f"job-{rank}")
        groups.join("job", rank, **using(f"job-{rank}"))
    cluster.stays_pending("job-0", "nodes")
    assert not any(map(results_of, devices.claims().values()))
    devices.publish("c", *gpus(1))
    given = sorted(devices.given(f"job-{rank}") for rank in range(3))
    assert given == [("a", ["g0"]), ("a", ["g1"]), ("c", ["g0"])]


# The command line


def test_explain_quotes_a_selectors_error_and_a_function_that_is_missing(cluster, devices, cli):
    devices.publish("b", device("g0"))
    cluster.start()
    devices.ask("error", wanted("device.attributes['gpu.test'].colour == 'red'"))
    devices.ask("function", wanted("isURL(device.driver)"))
    cluster.stays_pending("error", CLAIM)
    cluster.stays_pending("function", CLAIM)
    cli.use(cluster, cluster.port)
    error = " ".join(cli("explain", "error", "--server", f"http://127.0.0.1:{cluster.port}").split())
    assert "device.attributes['gpu.test'].colour == 'red'" in error
    assert "no such key" in error
    function = " ".join(cli("explain", "function", "--server", f"http://127.0.0.1:{cluster.port}").split())
    assert "isURL(device.driver)" in function
    assert function.count("isURL") > function.count("isURL(device.driver)"), "the function is named by itself too"
    devices.ask("other")
    assert devices.given("other") == ("b", ["g0"])


def test_a_plan_counts_devices_and_a_snapshot_keeps_no_parameters(cluster, devices, cli, tmp_path):
    devices.publish("b", *gpus(3))
    cluster.start(limited_to(1), AS_GPUS)
    for n in range(5):
        devices.ask(f"p{n}", None, "root.ml", config=opaque({"token": "SECRET"}))
    cluster.settles_at("p", 1)
    cli.use(cluster)
    snapshot, file = tmp_path / "snapshot.json", tmp_path / "new.yaml"
    snapshot.write_text(cli("snapshot"))
    assert "SECRET" not in snapshot.read_text()
    file.write_text(limited_to(4))
    plan = json.loads(cli("plan", file, "--snapshot", snapshot, "-o", "json"))
    foretold = {pod["name"] for pod in plan["pods"] if pod["fate"] == "start"}
    assert len(foretold) == 2, "the quota has room for three more, and the node for two"
    before = set(cluster.bound())
    cluster.reload(limited_to(4))
    cluster.settles_at("p", 3)
    assert set(cluster.bound()) - before == foretold
