import json
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

import operators
from kit.cluster import Cluster
from kit.control_plane import ControlPlane
from kit.controllers import controllers
from kit.groups import CHART_KEYS, install_crd
from kit.helm import chart_account
from kit.kubelet import Kubelet
from training import EXAMPLES

BINARY = Path(__file__).parents[2] / "build" / "alicorn"


def pytest_addoption(parser):
    default = shlex.quote(str(BINARY)) + " run --listen 127.0.0.1:{port}"
    parser.addoption("--scheduler", default=default, help="the scheduler's command line")


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    interfaces = json.loads(subprocess.check_output(["ip", "-json", "address"]))
    if [each["ifname"] for each in interfaces if each.get("addr_info")] != ["lo"]:
        pytest.exit("The MPI operator listens on every interface. Run `make test-operators`, which isolates it.")


@pytest.fixture
def cluster(tmp_path, request):
    """A control plane of its own, since an operator would revive the jobs of earlier tests."""
    values = yaml.safe_load((EXAMPLES / "values.yaml").read_text())
    with ControlPlane(tmp_path) as plane:
        for api, key in CHART_KEYS.items():
            if values["alicorn"]["podGroupCRDs"][key]:
                install_crd(plane, api)
        operators.install_crds(plane)
        kubelet = Kubelet(plane.api)
        made = Cluster(plane, kubelet, request.config.getoption("--scheduler"), chart_account(plane, "scheduler"), "ml")
        try:
            settings = values["yunikornDefaults"]
            made.start(settings["queues.yaml"], settings)
            with controllers(plane, "job", "garbagecollector"):
                yield made
            made.schedulers[-1].assert_alive()
            kubelet.verify()
        finally:
            made.kill()
            kubelet.stop()
