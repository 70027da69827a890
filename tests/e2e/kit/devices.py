"""Dynamic resource allocation. The tests play the driver and, unless they start it, the claim controller."""

import contextlib
import json
import threading
from collections import Counter
from typing import Any

from .api import Json
from .cluster import Cluster
from .objects import DRA, named
from .process import eventually

DRIVER = "gpu.test"
FINALIZER = "resource.kubernetes.io/delete-protection"
ADMIN_ACCESS = {"resource.kubernetes.io/admin-access": "true"}
FIRST_VERSION = 34  # The first minor version of Kubernetes that serves resource.k8s.io/v1.
OPTIONAL_FEATURES = ("DeviceTaints", "PartitionableDevices", "ConsumableCapacity", "ExtendedResource")
GATES = "--feature-gates=" + ",".join(f"DRA{feature}=true" for feature in OPTIONAL_FEATURES)


def selectors(*expressions: str) -> list[Json]:
    return [{"cel": {"expression": text}} for text in expressions]


def opaque(parameters: Json) -> list[Json]:
    return [{"opaque": {"driver": DRIVER, "parameters": parameters}}]


def device_class(name: str = "gpu", *expressions: str, **spec: Any) -> Json:
    spec["selectors"] = selectors(f"device.driver == '{DRIVER}'", *expressions)
    return named("DeviceClass", name, DRA, spec=spec)


def device(name: str, memory: str = "40Gi", cuda: str = "8.0.0", **texts: str) -> Json:
    attributes = {"cuda": {"version": cuda}, **{key: {"string": text} for key, text in texts.items()}}
    return {"name": name, "capacity": {"memory": {"value": memory}}, "attributes": attributes}


def gpus(count: int) -> list[Json]:
    return [device(f"g{n}") for n in range(count)]


def resource_slice(name: str, pool: str, generation: int = 1, slices: int = 1, **spec: Any) -> Json:
    spec = {"driver": DRIVER, "pool": {"name": pool, "generation": generation, "resourceSliceCount": slices}, **spec}
    return named("ResourceSlice", name, DRA, spec=spec)


def partitioned(
    minor_version: int, pool: str, counter_sets: list[Json], devices: list[Json], **spec: Any
) -> list[Json]:
    """The slices of a pool with shared counters, which from Kubernetes 1.35 have a slice of their own."""
    if minor_version < 35:
        return [resource_slice(pool, pool, sharedCounters=counter_sets, devices=devices, **spec)]
    return [
        resource_slice(f"{pool}-counters", pool, slices=2, sharedCounters=counter_sets, **spec),
        resource_slice(pool, pool, slices=2, devices=devices, **spec),
    ]


def counters(**amounts: str) -> Json:
    return {name: {"value": amount} for name, amount in amounts.items()}


def wanted(*expressions: str, **fields: Any) -> Json:
    """A request's `exactly`, or with a name one of its alternatives."""
    return {"deviceClassName": "gpu", "selectors": selectors(*expressions), **fields}


def claim_spec(exactly: Json | None = None, **fields: Any) -> Json:
    return {"devices": {"requests": [{"name": "r", "exactly": exactly or wanted()}], **fields}}


def resource_claim(namespace: str, name: str, exactly: Json | None = None, **fields: Any) -> Json:
    return named("ResourceClaim", name, DRA, namespace, spec=claim_spec(exactly, **fields))


def using(*claims: str) -> Json:
    """The field of a pod's spec that names its claims."""
    return {"resourceClaims": [{"name": f"c{n}", "resourceClaimName": name} for n, name in enumerate(claims)]}


def from_template(name: str) -> Json:
    return {"resourceClaims": [{"name": "gpu", "resourceClaimTemplateName": name}]}


def results_of(claim: Json) -> list[Json]:
    return list(claim.get("status", {}).get("allocation", {}).get("devices", {}).get("results", []))


class Devices:
    """The claims of the test's namespace. It sees each change of them, and notices a device that is given twice."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster, self.api = cluster, cluster.api
        self.collection = f"/apis/{DRA}/namespaces/{cluster.namespace}/resourceclaims"
        self._witnessed: dict[str, Json] = {}
        self._given_twice: set[tuple[str, str, str]] = set()
        version = self.api.get(self.collection)["metadata"]["resourceVersion"]
        threading.Thread(target=self._witness, args=(version,), daemon=True).start()

    def _witness(self, version: str) -> None:
        with contextlib.suppress(OSError):  # verify() notices
            for line in self.api.watch(f"{self.collection}?watch=1&resourceVersion={version}&timeoutSeconds=290"):
                event = json.loads(line)
                name = event["object"]["metadata"]["name"]
                claims = {**self._witnessed, name: event["object"]}
                if event["type"] == "DELETED":
                    del claims[name]
                holders = Counter(
                    (result["driver"], result["pool"], result["device"])
                    for claim in claims.values()
                    for result in results_of(claim)
                    if not result.get("adminAccess") and "shareID" not in result
                )
                self._given_twice |= {held for held, count in holders.items() if count > 1}
                self._witnessed = claims

    def verify(self) -> None:
        def versions(claims: dict[str, Json]) -> set[str]:
            return {claim["metadata"]["resourceVersion"] for claim in claims.values()}

        eventually(lambda: versions(self._witnessed) == versions(self.claims()), "the witness has seen every claim")
        assert not self._given_twice

    def publish(self, node: str, *devices: Json, **fields: Any) -> None:
        self.api.create(resource_slice(f"{node}-{devices[0]['name']}", node, nodeName=node, devices=devices, **fields))

    def path(self, name: str) -> str:
        return f"{self.collection}/{name}"

    def get(self, name: str) -> Json:
        return self.api.get(self.path(name))

    def claims(self) -> dict[str, Json]:
        return {claim["metadata"]["name"]: claim for claim in self.api.items(self.collection)}

    def consumers(self, name: str) -> list[str]:
        return sorted(consumer["name"] for consumer in self.get(name)["status"].get("reservedFor", []))

    def claim(self, name: str, exactly: Json | None = None, **fields: Any) -> None:
        self.api.create(resource_claim(self.cluster.namespace, name, exactly, **fields))

    def template(self, name: str, exactly: Json | None = None) -> None:
        spec = {"spec": claim_spec(exactly)}
        self.api.create(named("ResourceClaimTemplate", name, DRA, self.cluster.namespace, spec=spec))

    def ask(self, name: str, exactly: Json | None = None, queue: str | None = None, **fields: Any) -> Json:
        """Creates a claim, and a pod of the same name that uses it."""
        self.claim(name, exactly, **fields)
        return self.cluster.submit(name, name, queue, **using(name))

    def given(self, name: str, field: str = "device") -> tuple[str, list[Any]]:
        """Waits for a pod's bind. Returns its node, and a field of each result of the claim that has its name."""
        node = self.cluster.node_of(name, 60)
        assert name in self.consumers(name)
        values: list[Any] = [result.get(field) for result in results_of(self.get(name))]
        return node, sorted(values)

    def free(self, name: str) -> None:
        """Does what the claim controller does once a claim's last pod has gone."""
        self.api.patch(self.path(name) + "/status", {"status": {"allocation": None, "reservedFor": None}})

    def waits(self, name: str, cause: str, words: str) -> None:
        """Waits until the scheduler explains the pod's wait with this cause and these words, and keeps to it."""
        self.cluster.stays_pending(name, cause)
        summary = self.cluster.explain(name)["summary"]
        assert words in summary, summary
