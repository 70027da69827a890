"""What a pod takes of its node, worked out apart from the scheduler's own code."""

import re
from collections import Counter
from decimal import Decimal
from math import ceil

from .api import Json

QUANTITY = re.compile(r"([-+]?[\d.]+(?:[eE][-+]?\d+)?)(.*)")
SUFFIXES = {suffix: Decimal(1000) ** power for power, suffix in enumerate(["n", "u", "m", "", *"kMGTPE"], -3)} | {
    f"{prefix}i": Decimal(1024) ** power for power, prefix in enumerate("KMGTPE", 1)
}


def amounts(quantities: Json) -> Counter[str]:
    """CPU is in millicores, and all else in whole units."""
    counted = Counter[str]()
    for resource, text in quantities.items():
        parts = QUANTITY.fullmatch(text)
        assert parts, f"{text} is no quantity"
        counted[resource] = ceil(Decimal(parts[1]) * SUFFIXES[parts[2]] * (1000 if resource == "cpu" else 1))
    return counted


def requests_of(pod: Json) -> Counter[str]:
    def asked_by(part: Json) -> Counter[str]:
        return amounts(part.get("resources", {}).get("requests", {}))

    spec = pod["spec"]
    sidecars, starting = Counter[str](), Counter[str]()
    for container in spec.get("initContainers", []):
        starting |= sidecars + asked_by(container)
        if container.get("restartPolicy") == "Always":
            sidecars += asked_by(container)
    needed = starting | sum(map(asked_by, spec["containers"]), sidecars)
    return Counter({**needed, **asked_by(spec), "pods": 1}) + amounts(spec.get("overhead", {}))
