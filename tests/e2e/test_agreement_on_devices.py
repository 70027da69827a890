"""Random selectors, claims and preferences lead to the same result as under kube-scheduler.

Both schedulers run at once, and each is given its own copy of every case. No case depends on another, since the two may
choose different devices. A case's name starts with its seed, and AGREEMENT_SEED="21 22" plays other seeds.

The cases keep clear of the intended differences. A selector that may fail sees one device, every pool is complete, and
a placed pod is in the namespace of the pod that it attracts. They also keep clear of kube-scheduler's own faults, each
of which is named where it is avoided.
"""

import json
import os
import random
import shlex
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from kit import objects
from kit.api import ApiError, collection_of
from kit.cluster import queues, stock_command
from kit.control_plane import ControlPlane
from kit.devices import (
    ADMIN_ACCESS,
    DRIVER,
    GATES,
    counters,
    device,
    device_class,
    partitioned,
    resource_claim,
    resource_slice,
    results_of,
    using,
    wanted,
)
from kit.process import Process, eventually, free_port
from kit.random_selectors import OWN, random_expression, random_subject

pytestmark = pytest.mark.beyond

SEEDS = [int(seed) for seed in os.environ.get("AGREEMENT_SEED", "").split()] or range(1, 21)
STOCK, OURS = SIDES = ("stock", "yunikorn")  # Each is a scheduler's name and a namespace.
HOSTNAME = "kubernetes.io/hostname"
PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
# kube-scheduler's own weights, so many times over that its score for free room only breaks ties, as `fair` does here.
WEIGHTS = {"TaintToleration": 3000, "NodeAffinity": 2000, "InterPodAffinity": 2000, "PodTopologySpread": 2000}
SCORING = {
    "disabled": [{"name": "*"}],
    "enabled": [{"name": name, "weight": weight} for name, weight in {**WEIGHTS, "NodeResourcesFit": 1}.items()],
}


class Contest:
    def __init__(self, plane, command):
        port = free_port()
        self.plane, self.api = plane, plane.api
        self.command, self.address = shlex.split(command.format(port=port)), f"http://127.0.0.1:{port}"
        self.schedulers = []
        for side in SIDES:
            self.api.create(
                {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": side, "labels": ADMIN_ACCESS}}
            )
        data = {"queues.yaml": queues("[{name: default}]", "nodesortpolicy: {type: fair}")}
        self.api.create(objects.named("ConfigMap", "yunikorn-configs", namespace="default", data=data))

    def create(self, made):
        """The API server ignores the status of a new claim, so that takes a second write."""
        self.api.create(made)
        if made["kind"] == "ResourceClaim" and "status" in made:
            self.api.patch(f"{collection_of(made)}/{made['metadata']['name']}/status", {"status": made["status"]})

    def create_all(self, made):
        with ThreadPoolExecutor(16) as pool:
            list(pool.map(self.create, made))

    def verdict(self, pod):
        """None while the pod's scheduler has given none."""
        if pod["spec"].get("nodeName"):
            return "fits"
        if pod["metadata"]["namespace"] == STOCK:
            reasons = [condition["reason"] for condition in pod["status"].get("conditions", [])]
            return reasons and {"SchedulerError": "error", "Unschedulable": "does not fit"}[reasons[0]]
        try:
            told = self.rest(f"/api/v1/explain/pods/{OURS}/{pod['metadata']['name']}")
        except OSError:  # It is still starting.
            return None
        if told["cause"] == "device-claim":
            failed = "has the selector" in told["summary"] and "is not supported" not in told["summary"]
            return "error" if failed else told["summary"]
        return "does not fit" if told["cause"] == "nodes" else None

    def rest(self, path):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.address + path) as response:
            return json.load(response)

    def play(self, gates=GATES):
        """Returns each side's cases by name, as their pods with a `verdict`, once all have one that lasts."""
        stock = [*stock_command(self.plane, schedulerName=STOCK, plugins={"score": SCORING}), gates]
        environment = {"KUBECONFIG": str(self.plane.kubeconfig), "NAMESPACE": "default"}
        for side, command in ((STOCK, stock), (OURS, self.command)):
            self.schedulers.append(Process(command, self.plane.folder / f"{side}.log", environment))
        pods = []

        def have_lasted():
            nonlocal pods
            for scheduler in self.schedulers:
                scheduler.assert_alive()
            earlier = [pod["verdict"] for pod in pods]
            pods = [pod | {"verdict": self.verdict(pod)} for pod in self.api.items("/api/v1/pods?labelSelector=case")]
            return all(earlier) and earlier == [pod["verdict"] for pod in pods]

        eventually(have_lasted, "every pod is bound or has been told why not", 120, pause=2)
        return [{pod["metadata"]["name"]: pod for pod in pods if pod["metadata"]["namespace"] == s} for s in SIDES]


@pytest.fixture
def contest(serves_devices, tmp_path, request):
    # With the gate for device taints, kube-scheduler 1.34 does not start until it has listed the DeviceTaintRules.
    with ControlPlane(tmp_path, (GATES, "--runtime-config=resource.k8s.io/v1alpha3=true")) as plane:
        made = Contest(plane, request.config.getoption("--scheduler"))
        yield made
        for scheduler in made.schedulers:
            scheduler.kill()


def small_pod(side, name, labels, **spec):
    return objects.pod(side, name, name, "root.default", "1m", "1Mi", labels=labels, **{"schedulerName": side, **spec})


def case_on(side, name, node, *claims):
    return small_pod(side, name, {"case": ""}, nodeSelector={HOSTNAME: node}, **using(*claims))


def differences(stock, ours, cases):
    assert stock.keys() == ours.keys()
    return "\n".join(
        f"{name}: {ours[name]}, and under kube-scheduler {stock[name]}: {cases[name]}"
        for name in stock
        if ours[name] != stock[name]
    )


def assert_each_is_common(results, *expected):
    counts = Counter(results)
    assert set(counts) == set(expected)
    assert min(counts.values()) > counts.total() / 10, counts


# Selectors


def test_selectors_are_true_false_or_fail_alike(contest):
    cases = {}
    for seed in SEEDS:
        rng = random.Random(seed)
        subject, node = random_subject(rng), f"s{seed}"
        subject["attributes"]["seed"] = {"int": seed}
        own_class = device_class(node, f"{OWN}.seed == {seed}")
        contest.create_all(
            [objects.node(node), own_class, resource_slice(node, node, nodeName=node, devices=[subject])]
        )
        cases |= {f"s{seed}-{n}": (random_expression(rng), node, subject) for n in range(25)}

    def submit(name):
        """With admin access, all the cases of a node can have its one device."""
        expression, node, _ = cases[name]
        for side in SIDES:
            try:
                contest.create(resource_claim(side, name, wanted(expression, deviceClassName=node, adminAccess=True)))
            except ApiError as error:
                if error.status != 422:
                    raise
                return False
            contest.create(case_on(side, name, node, name))
        return True

    with ThreadPoolExecutor(16) as pool:
        assert sum(pool.map(submit, cases)) > 0.8 * len(cases), "the API server accepts most expressions"
    stock, ours = ({name: pod["verdict"] for name, pod in pods.items()} for pods in contest.play())
    assert_each_is_common(stock.values(), "fits", "does not fit", "error")
    assert not (found := differences(stock, ours, cases)), found


# Claims


def random_device(rng, name, counter_sets, shareable=False):
    made = device(name, rng.choice(["20Gi", "40Gi"]), kind=rng.choice("ggm"), uuid=f"{rng.getrandbits(64):x}")
    if rng.random() < 0.85:
        made["attributes"]["root"] = rng.choice([{"string": "0"}, {"string": "0"}, {"string": "1"}, {"int": 0}])
    if counter_sets and rng.random() < 0.8:
        draw = counters(**{key: rng.choice("112") for key in rng.sample(["left", "right"], rng.randint(1, 2))})
        made["consumesCounters"] = [{"counterSet": rng.choice(counter_sets)["name"], "counters": draw}]
    elif rng.random() < 0.2:
        made["taints"] = [{"key": rng.choice("xy"), "effect": rng.choice(["NoSchedule", "NoExecute"])}]
    if shareable:
        made["allowMultipleAllocations"] = True
        policy = rng.choice(
            [
                None,
                {"default": "10Gi", "validValues": ["5Gi", "10Gi", "20Gi"]},
                {"default": "4Gi", "validRange": {"min": "4Gi", "step": "4Gi", "max": "16Gi"}},
            ]
        )
        made["capacity"]["memory"]["requestPolicy"] = policy
    return made


def random_pool(rng, minor_version, pool, node, shares):
    selector = {"nodeSelectorTerms": [{"matchExpressions": [{"key": HOSTNAME, "operator": "In", "values": [node]}]}]}
    reach = rng.choice([{"nodeName": node}] * 6 + [{"nodeSelector": selector}] * 3 + [{"nodeName": f"{node}-other"}])
    if shares:
        return [
            resource_slice(pool, pool, devices=[random_device(rng, "d0", [], shareable=rng.random() < 0.75)], **reach)
        ]
    budgets = [{"name": f"c{n}", "counters": counters(left=rng.choice("234"), right="3")} for n in range(2)]
    budgets = budgets if rng.random() < 0.35 else []
    offered = [random_device(rng, f"d{n}", budgets) for n in range(rng.randint(2, 5))]
    if budgets:
        return partitioned(minor_version, pool, budgets, offered, **reach)
    parts = rng.choice([[offered], [offered[:1], offered[1:]]])
    slices = [resource_slice(f"{pool}-{n}", pool, 2, len(parts), devices=part, **reach) for n, part in enumerate(parts)]
    stale = resource_slice(f"{pool}-stale", pool, devices=[random_device(rng, "old", [])], **reach)
    return slices + [stale] * (rng.random() < 0.2)


def earlier_claim(rng, side, name, slices):
    """A claim that holds some of the devices, or a share of them. It takes one that draws on counters at most."""
    results, has_drawn = [], False
    for spec in (made["spec"] for made in slices):
        for offered in spec.get("devices", []):
            result = {"request": "r", "driver": DRIVER, "pool": spec["pool"]["name"], "device": offered["name"]}
            if offered.get("allowMultipleAllocations"):
                result |= {
                    "shareID": f"{len(results):08}-0000-4000-8000-{0:012}",
                    "consumedCapacity": {"memory": "12Gi"},
                }
            draws = "consumesCounters" in offered
            if rng.random() < 0.2 and not (draws and has_drawn):
                results.append(result)
                has_drawn |= draws
    status = {"allocation": {"devices": {"results": results}}}
    return [resource_claim(side, name) | {"status": status}] * bool(results)


def random_alternative(rng, shares, chance_of_all=0.12):
    tests = [f"{OWN}.kind == 'g'", f"has({OWN}.root)", f"device.capacity['{DRIVER}'].memory == quantity('40Gi')"]
    made = wanted(*rng.sample(tests, rng.choice([0, 0, 1])), deviceClassName=rng.choice(["gpu", "gpu", "gpu", "mig"]))
    if not shares:
        made |= {"allocationMode": "All"} if rng.random() < chance_of_all else {"count": rng.choice([1, 1, 1, 2, 3])}
    if rng.random() < 0.3:
        made["tolerations"] = [rng.choice([{"operator": "Exists"}, {"key": "x", "effect": "NoSchedule"}])]
    if shares and rng.random() < 0.8:
        made["capacity"] = {"requests": {"memory": rng.choice(["3Gi", "9Gi", "18Gi", "30Gi"])}}
    return made


def random_claim(rng, side, name, shares, may_constrain):
    requests, names = [], []
    for request in "ab"[: rng.choice([1, 1, 2])]:
        if rng.random() < 0.3:
            # With `All` in a later alternative, kube-scheduler 1.34 goes on by the rules of the first.
            first, second = random_alternative(rng, shares), random_alternative(rng, shares, chance_of_all=0)
            requests.append({"name": request, "firstAvailable": [first | {"name": "x"}, second | {"name": "y"}]})
            names += [request, f"{request}/x"]
        else:
            requests.append({"name": request, "exactly": random_alternative(rng, shares)})
            names.append(request)
    # kube-scheduler 1.34 takes two devices' equal values for distinct, so that attribute is unique to each device.
    kind, attribute = ("distinctAttribute", "uuid") if shares and rng.random() < 0.5 else ("matchAttribute", "root")
    constraint = {kind: f"{DRIVER}/{attribute}", "requests": rng.sample(names, rng.choice([0, 0, 1]))}
    # If one of `All` devices breaks a constraint, kube-scheduler gives up with an error and tries nothing else.
    constrained = may_constrain and rng.random() < 0.6 and '"All"' not in json.dumps(requests)
    return resource_claim(side, name, requests=requests, constraints=[constraint] * constrained)


def claims_case(rng, minor_version, side, name, shares):
    node = f"{side}-{name}"
    slices = [
        made
        for n in range(rng.randint(1, 2) + shares)
        for made in random_pool(rng, minor_version, f"{node}-{n}", node, shares)
    ]
    # kube-scheduler 1.34 goes on counting a device's draw on counters after a constraint or a taint has ruled it out.
    # So no device that draws on counters meets either.
    may_constrain = not any("sharedCounters" in made["spec"] for made in slices)
    claims = [random_claim(rng, side, f"{name}-{n}", shares, may_constrain) for n in range(rng.choice([1, 1, 1, 2]))]
    pod = case_on(side, name, node, *(claim["metadata"]["name"] for claim in claims))
    return [objects.node(node), pod, *slices, *earlier_claim(rng, side, f"{name}-earlier", slices), *claims]


# With the gate for consumable capacity, kube-scheduler 1.34 crashes on some requests for more than one device. So that
# gate is on only for cases in which each request is for one, and each device has a slice to itself.
@pytest.mark.parametrize("shares", [False, True], ids=["whole-devices", "shares"])
def test_claims_fit_or_not_alike(contest, shares):
    contest.create_all([device_class(), device_class("mig", f"{OWN}.kind == 'm'")])
    minor_version, cases = contest.api.minor_version(), {}
    names = [f"s{seed}-{n}" for seed in SEEDS for n in range(8 if shares else 15)]
    for side in SIDES:
        cases = {name: claims_case(random.Random(name), minor_version, side, name, shares) for name in names}
        contest.create_all(made for case in cases.values() for made in case)
    played = contest.play(GATES if shares else f"{GATES},DRAConsumableCapacity=false")
    claims = contest.api.items(f"/apis/{objects.DRA}/resourceclaims")
    claims = {(claim["metadata"]["namespace"], claim["metadata"]["name"]): claim for claim in claims}

    def outcome(side, pod):
        """A lone request also has just one right alternative. Beside others, that depends on the devices' order."""
        own = [claims[side, entry["resourceClaimName"]] for entry in pod["spec"]["resourceClaims"]]
        is_lone = sum(len(claim["spec"]["devices"]["requests"]) for claim in own) == 1
        return pod["verdict"], is_lone and [result["request"] for result in results_of(own[0])]

    stock, ours = (
        {name: outcome(side, pod) for name, pod in pods.items()} for side, pods in zip(SIDES, played, strict=True)
    )
    assert_each_is_common((fits for fits, _ in stock.values()), "fits", "does not fit")
    shown = {name: [(made["spec"], made.get("status")) for made in case[2:]] for name, case in cases.items()}
    assert not (found := differences(stock, ours, shown)), found


# Preferences

NODES = 6


def preference_nodes(rng, seed):
    """Each has a pod that takes a tenth more of it than of the one before, so the first is the emptiest."""
    for index in range(NODES):
        name = f"s{seed}-n{index}"
        labels = {"seed": str(seed), "size": rng.choice("1248")}
        labels |= {f"zone{seed}": rng.choice("abc")} if rng.random() < 0.85 else {}
        keys = rng.sample("xyz", rng.choice([0, 0, 0, 1, 2, 3]) if seed % 2 else 0)
        yield objects.node(
            name, "100", "100Gi", labels, taints=[{"key": k, "effect": "PreferNoSchedule"} for k in keys]
        )
        load = 10 * (index + 1)
        yield objects.pod("default", name, cpu=str(load), memory=f"{load}Gi", nodeName=name, schedulerName="other")


def preference_case(rng, side, seed, name):
    def term():
        selector = {"matchLabels": {name: rng.choice("pq")}}
        return {"topologyKey": rng.choice([HOSTNAME, f"zone{seed}"]), "labelSelector": selector}

    def weighted(key, make, chance):
        count = rng.randint(1, 3) * (rng.random() < chance)
        return {PREFERRED: [{"weight": rng.choice([1, 10, 35, 100]), key: make()} for _ in range(count)]}

    def about_pods(chance):
        return {kind: weighted("podAffinityTerm", term, chance) for kind in ("podAffinity", "podAntiAffinity")}

    def about_node():
        in_zone = {"key": f"zone{seed}", "operator": rng.choice(["In", "NotIn"]), "values": [rng.choice("abc")]}
        by_size = {"key": "size", "operator": rng.choice(["Gt", "Lt"]), "values": [rng.choice("24")]}
        return {"matchExpressions": rng.sample([in_zone, by_size], rng.choice([0, 1, 1, 1, 2]))}

    for index in range(rng.randint(1, 4)):
        affinity = about_pods(0.2)
        affinity["podAffinity"][REQUIRED] = [term()] * (rng.random() < 0.15)
        spec = {"nodeName": f"s{seed}-n{rng.randrange(NODES)}", "schedulerName": rng.choice([side, "other"])}
        yield small_pod(side, f"{name}-{index}", {name: rng.choice("pq")}, affinity=affinity, **spec)

    affinity = about_pods(0.35) | {"nodeAffinity": weighted("preference", about_node, 0.5)}
    if rng.random() < 0.3:
        elsewhere = {"key": HOSTNAME, "operator": "NotIn", "values": [f"s{seed}-n{rng.randrange(NODES)}"]}
        affinity["nodeAffinity"][REQUIRED] = {"nodeSelectorTerms": [{"matchExpressions": [elsewhere]}]}
    spread = [
        term()
        | {"topologyKey": key, "maxSkew": rng.choice([1, 1, 3]), "whenUnsatisfiable": "ScheduleAnyway"}
        | {"nodeAffinityPolicy": rng.choice(["Honor", "Ignore"])}
        for key in rng.sample([HOSTNAME, f"zone{seed}"], rng.choice([0, 0, 1, 2]))
    ]
    tolerations = [
        {"key": key, "operator": "Exists", "effect": rng.choice(["", "PreferNoSchedule", "NoSchedule"])}
        for key in rng.sample("xyz", rng.randrange(3))
    ]
    spec = {"affinity": affinity, "topologySpreadConstraints": spread, "tolerations": tolerations}
    yield small_pod(side, name, {"case": "", name: rng.choice("pq")}, nodeSelector={"seed": str(seed)}, **spec)


def test_preferences_choose_the_same_node(contest):
    contest.create_all(made for seed in SEEDS for made in preference_nodes(random.Random(seed), seed))
    seeds = {f"s{seed}-{n}": seed for seed in SEEDS for n in range(12)}
    for side in SIDES:
        cases = {name: list(preference_case(random.Random(name), side, seed, name)) for name, seed in seeds.items()}
        contest.create_all(made for case in cases.values() for made in case)
    stock, ours = ({name: pod["spec"].get("nodeName") for name, pod in pods.items()} for pods in contest.play())
    assert_each_is_common((node.endswith("-n0") for node in stock.values()), True, False)
    shown = {name: [pod["spec"] | {"containers": None} for pod in case] for name, case in cases.items()}
    assert not (found := differences(stock, ours, shown)), found
