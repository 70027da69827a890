"""Random CEL expressions about one device. They are well typed as far as the API server can tell, but may fail."""

import random
import re

from .api import Json
from .devices import DRIVER

TEXTS = ["A100", "h100-80GB", " t4 ", "", "a,b,a", "1g.5gb", "\N{LATIN SMALL LETTER E WITH ACUTE}t"]
VERSIONS = ["8.0.0", "8.6.0", "10.0.0", "9.0.0-rc.1", "9.0.0-rc.10", "9.0.0+build"]
QUANTITIES = ["40Gi", "40960Mi", "80G", "500m", "1.5", "1e3", "0"]
LARGEST = str(2**63 - 1)

OWN = f"device.attributes['{DRIVER}']"

# For each type, the expressions that have no parts, and the forms of those that do. In a form, a word in angle brackets
# stands for an expression of that type.
LEAVES = {
    "bool": [
        "true",
        "false",
        f"{OWN}.healthy",
        f"has({OWN}.rare)",
        f"'model' in {OWN}",
        "has(device.attributes['x'].y)",
    ],
    "int": ["0", "1", "2", "-3", "0x10", LARGEST, *[f"{OWN}.index"] * 3, f"{OWN}.?absent.orValue(1)"],
    "string": [
        *(f"'{text}'" for text in TEXTS),
        *[f"{OWN}.model"] * 4,
        "device.driver",
        "device.attributes['pci.test'].root",
        f"{OWN}.rare",
        r"'\x41100'",
    ],
    "double": ["0.5", "2.0", "-1e3", f"double({OWN}.index)"],
    "quantity": [*(f"quantity('{text}')" for text in QUANTITIES), *[f"device.capacity['{DRIVER}'].memory"] * 5],
    "semver": [*(f"semver('{text}')" for text in VERSIONS), *[f"{OWN}.cuda"] * 4, "semver('v8.6', true)"],
    "ints": ["[1, 2, 3]", "[2, 0]"],
    "strings": ["['A100', 'a']", "['b']"],
    "any": [f"{OWN}.{name}" for name in ("model", "index", "healthy", "cuda", "absent")],
    "pattern": ["'^[Aa]'", "'[0-9]+'", r"r'\d{3}'", "'(?i)H100'", "'a|b$'"],
    "order": ["<", "<=", ">", ">=", "==", "!="],
}
LEAVES["amount"] = LEAVES["quantity"]
FORMS = {
    "bool": [
        *["(<bool> && <bool>)", "(<bool> || <bool>)", "(<int> <order> <int>)", "(<string> <order> <string>)"] * 3,
        "!(<bool>)",
        "(<bool> ? <bool> : <bool>)",
        "(<double> <order> <double>)",
        "(<any> == <any>)",
        "(<any> != <string>)",
        "(<any> < <int>)",
        "(<int> in <ints>)",
        "(<string> in <strings>)",
        "(<ints> == <ints>)",
        "<string>.contains(<string>)",
        "<string>.startsWith(<string>)",
        "<string>.endsWith(<string>)",
        "<string>.matches(<pattern>)",
        "<quantity>.isGreaterThan(<quantity>)",
        "<quantity>.isLessThan(<quantity>)",
        "<quantity>.isInteger()",
        "(<quantity> == <amount>)",  # Kubernetes 1.34 fails if the right side is the result of add or sub.
        "<semver>.isGreaterThan(<semver>)",
        "<semver>.isLessThan(<semver>)",
        "(<semver> == <semver>)",
        "isQuantity(<string>)",
        "isSemver(<string>)",
        "<ints>.all(i, 6 / i <order> <int>)",
        "<ints>.exists(i, i <order> <int>)",
        "<ints>.exists_one(i, i <order> <int>)",
        "<ints>.all(k, v, k <order> v)",
        "<ints>.isSorted()",
        "sets.intersects(<ints>, <ints>)",
        "sets.contains(<strings>, <strings>)",
        "cel.bind(n, <int>, n * n <order> <int>)",
        "{'a': <bool>}[?<string>].orValue(<bool>)",
    ],
    "int": [
        *(f"(<int> {operator} <int>)" for operator in "+-*/%"),
        "-(<int>)",
        "(<bool> ? <int> : <int>)",
        "size(<string>)",
        "<strings>.size()",
        "int(<double>)",
        "<string>.indexOf(<string>)",
        "<string>.lastIndexOf(<string>)",
        "<quantity>.compareTo(<quantity>)",
        "<quantity>.asInteger()",
        "<semver>.compareTo(<semver>)",
        "<semver>.major()",
        "<semver>.minor()",
        "<ints>[<int>]",
        "<ints>.sum()",
        "<ints>.max()",
        "<ints>.indexOf(<int>)",
    ],
    "string": [
        "(<string> + <string>)",
        "string(<int>)",
        "<string>.lowerAscii()",
        "<string>.upperAscii()",
        "<string>.trim()",
        "<string>.charAt(<int>)",
        "<string>.substring(<int>)",
        "<string>.replace('a', 'bb')",
        "<string>.find(<pattern>)",
        "<strings>.join('-')",
    ],
    "double": ["(<double> * <double>)", "(<double> / <double>)", "double(<int>)", "<quantity>.asApproximateFloat()"],
    "quantity": ["<quantity>.add(<quantity>)", "<quantity>.sub(<quantity>)"],
    "ints": ["[<int>, <int>]", "(<ints> + <ints>)", "<ints>.map(i, i * <int>)", "<ints>.filter(i, i <order> <int>)"],
    "strings": ["[<string>, <string>]", "<string>.split(',')", "<string>.findAll(<pattern>)"],
}


def random_expression(rng: random.Random, kind: str = "bool", depth: int = 3) -> str:
    goes_on = kind in FORMS and rng.random() < depth / 3
    form = rng.choice(FORMS[kind] if goes_on else LEAVES[kind])
    return re.sub(r"<([a-z]+)>", lambda slot: random_expression(rng, slot[1], depth - 1), form)


def random_subject(rng: random.Random) -> Json:
    """A device for such expressions to be about."""
    attributes = {
        "model": {"string": rng.choice(TEXTS)},
        "index": {"int": rng.randint(-1, 3)},
        "healthy": {"bool": rng.random() < 0.5},
        "cuda": {"version": rng.choice(VERSIONS)},
        "pci.test/root": {"string": rng.choice(TEXTS)},
    }
    if rng.random() < 0.5:
        attributes["rare"] = {"string": rng.choice(TEXTS)}
    return {"name": "g0", "attributes": attributes, "capacity": {"memory": {"value": rng.choice(QUANTITIES)}}}
