"""A cluster of one node, with a real kubelet, containerd and controllers."""

import contextlib
import json
import socket
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

from enclose import is_enclosed
from kit.control_plane import ControlPlane, program
from kit.process import Process, eventually

NODE = "real"
# These exist only in the enclosure's network namespace.
NODE_IP, POD_SUBNET, API_SERVICE_IP = "10.244.0.1", "10.244.0.0/24", "10.96.0.1"
PAUSE = "test.local/pause:latest"

API_SERVER_FLAGS = (
    # There is no kube-proxy, so the API server calls a Service's endpoints itself.
    "--enable-aggregator-routing=true",
    "--kubelet-preferred-address-types=InternalIP",
    # Debian's etcd is too old for this feature, and a watch without a resource version would get 500.
    "--feature-gates=WatchList=false",
)
CONTAINERD = """version = 2
root = "{folder}/root"
state = "{folder}/state"
grpc.address = "{folder}/containerd.sock"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{pause}"
disable_cgroup = true
disable_apparmor = true
disable_hugetlb_controller = true
restrict_oom_score_adj = true
containerd.snapshotter = "native"
cni = {{bin_dir = "{cni_plugins}", conf_dir = "{folder}/cni"}}
"""
KUBELET = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "address": NODE_IP,
    "featureGates": {"KubeletInUserNamespace": True},
    # For kubectl port-forward. Nothing outside the enclosure can reach it.
    "authentication": {"anonymous": {"enabled": True}, "webhook": {"enabled": False}},
    "authorization": {"mode": "AlwaysAllow"},
    "cgroupsPerQOS": False,
    "enforceNodeAllocatable": [],
    "failSwapOn": False,
    "oomScoreAdj": 0,
    "makeIPTablesUtilChains": False,
    "localStorageCapacityIsolation": False,
    "resolvConf": "",
    "evictionHard": {"memory.available": "1Mi"},
    "imageGCHighThresholdPercent": 100,
}


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def forward(source: tuple[str, int], port: int) -> None:
    """Passes connections on to a port on loopback, as kube-proxy would for a Service."""
    listener = socket.create_server(source)

    def copy(reader: socket.socket, writer: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while data := reader.recv(65536):
                writer.sendall(data)
        with contextlib.suppress(OSError):
            writer.shutdown(socket.SHUT_WR)

    def accept() -> None:
        while True:
            with contextlib.suppress(ConnectionRefusedError):  # The server has stopped before its clients.
                ends = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=copy, args=pair, daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()


def _make_network(folder: Path) -> None:
    # A bridge without an address of its own takes that of a pod, and the others lose their gateway when that pod goes.
    run("ip", "link", "add", "pods0", "address", "02:00:00:00:00:01", "type", "bridge")
    run("ip", "address", "add", f"{NODE_IP}/24", "dev", "pods0")
    run("ip", "link", "set", "pods0", "up")
    run("ip", "address", "add", f"{API_SERVICE_IP}/32", "dev", "lo")
    addresses = {"type": "host-local", "subnet": POD_SUBNET, "dataDir": str(folder / "addresses")}
    bridge = {"type": "bridge", "bridge": "pods0", "isDefaultGateway": True, "ipam": addresses}
    (folder / "cni").mkdir(parents=True)
    (folder / "cni/10.conflist").write_text(json.dumps({"cniVersion": "0.4.0", "name": "pods", "plugins": [bridge]}))


@contextlib.contextmanager
def real_cluster(logs: Path, images: list[Path]) -> Iterator[ControlPlane]:
    """`images` are OCI archives, and one of them must be PAUSE."""
    assert is_enclosed(), "A kubelet would change this machine. Use `make test-node`, which encloses it."
    folder = Path("/run/node")  # In memory, and with a path short enough for sockets.
    runtime = folder / "containerd.sock"
    _make_network(folder)
    cni_plugins = Path(program("host-local")).resolve().parent
    (folder / "containerd.toml").write_text(CONTAINERD.format(folder=folder, pause=PAUSE, cni_plugins=cni_plugins))
    (folder / "kubelet.json").write_text(json.dumps({**KUBELET, "containerRuntimeEndpoint": f"unix://{runtime}"}))

    with contextlib.ExitStack() as stack:

        def start(name: str, *flags: str) -> None:
            stack.callback(Process([program(name), *flags], logs / f"{name}.log").kill)

        plane = stack.enter_context(ControlPlane(logs, API_SERVER_FLAGS, service_ip=API_SERVICE_IP))
        forward((API_SERVICE_IP, 443), plane.port)
        start("containerd", f"--config={folder}/containerd.toml")
        eventually(runtime.exists, "containerd listens", 30)
        for archive in images:
            run(program("ctr"), "-a", runtime, "-n", "k8s.io", "images", "import", "--snapshotter=native", archive)

        as_admin = f"--kubeconfig={plane.kubeconfig}"
        alone = (as_admin, "--secure-port=0", "--leader-elect=false")
        start("kube-scheduler", *alone)  # It places the chart's own pods.
        start(
            "kube-controller-manager",
            *alone,
            "--use-service-account-credentials",
            f"--root-ca-file={logs}/tls.crt",
            f"--service-account-private-key-file={logs}/tls.key",
        )
        start(
            "kubelet",
            as_admin,
            f"--config={folder}/kubelet.json",
            f"--root-dir={folder}/kubelet",
            f"--cert-dir={folder}/pki",
            f"--node-ip={NODE_IP}",
            f"--hostname-override={NODE}",
        )
        eventually(lambda: plane.api.items("/api/v1/nodes"), "the node registers", 60)
        yield plane
