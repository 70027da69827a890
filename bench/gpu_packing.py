"""Repeats the race of Weng et al., "Beware of Fragmentation" (USENIX ATC 2023), on Alibaba's GPU trace of 2023.

The trace's pods are shuffled, and random copies are added until they ask for 130% of the GPUs. They are placed one by
one on the nodes that have GPUs, and none ends. The result is the share of the GPUs that is allocated.
"""

import argparse
import csv
import json
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

Row = dict[str, str]

GPU = "nvidia.com/gpu"
LOAD = 1.3
POD_COLUMNS = ["name", "cpu_milli", "memory_mib", "num_gpu", "gpu_milli", "gpu_spec"]
# What the paper gives for its policy, FGD, as a mean of ten seeds.
FGD = {"with models": 94.55, "any model": 95.39}
POLICIES = {"default": "", "binpacking": "nodesortpolicy: {type: binpacking}, "}


def read(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def write(path: Path, rows: list[Row], columns: list[str]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return path


def gpu_milli(pod: Row) -> int:
    return int(pod["num_gpu"]) * int(pod["gpu_milli"])


def arrivals(pods: list[Row], gpus: int, seed: int) -> list[Row]:
    dice = random.Random(seed)
    chosen = dice.sample(pods, len(pods))
    left = LOAD * gpus * 1000 - sum(map(gpu_milli, chosen))
    while (left := left - gpu_milli(copy := dice.choice(pods))) >= 0:
        chosen.append(copy)
    # Jobs that come together are taken in the order of their names.
    return [{**pod, "name": f"pod-{number:06}"} for number, pod in enumerate(chosen)]


def allocated(alicorn: Path, nodes: Path, pods: Path, queues: Path) -> float:
    # All is decided at time 0, before any pod is old enough to hold a node.
    command = [alicorn, "simulate", "--nodes", nodes, "--pods", pods, "--queues", queues, "--until=1s", "-o", "json"]
    answer = subprocess.run([str(word) for word in command], capture_output=True, check=True, text=True)
    return 100 * float(json.loads(answer.stdout)["runs"][0]["resources"][GPU]["peakUse"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("alicorn", type=Path)
    parser.add_argument("nodes", type=Path, help="openb_node_list_all_node.csv")
    parser.add_argument("pods", type=Path, help="openb_pod_list_gpuspec33.csv")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--policy", choices=POLICIES, default="default")
    options = parser.parse_args()

    nodes = [node for node in read(options.nodes) if int(node["gpu"]) > 0]
    gpus = sum(int(node["gpu"]) for node in nodes)
    pods = read(options.pods)
    print("| Pods | Allocated, mean | Range | FGD, published |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        nodes_file = write(folder / "nodes.csv", nodes, list(nodes[0]))
        queues = folder / "queues.yaml"
        queues.write_text(
            f"partitions: [{{name: default, {POLICIES[options.policy]}"
            "queues: [{name: root, submitacl: '*', queues: [{name: default}]}]}]"
        )
        for variant, published in FGD.items():
            columns = POD_COLUMNS if variant == "with models" else POD_COLUMNS[:-1]
            shares = []
            for seed in range(options.seeds):
                pods_file = write(folder / "pods.csv", arrivals(pods, gpus, seed), columns)
                shares.append(allocated(options.alicorn, nodes_file, pods_file, queues))
            mean = statistics.mean(shares)
            print(f"| {variant} | {mean:.2f}% | {min(shares):.2f} to {max(shares):.2f} | {published}% |", flush=True)


if __name__ == "__main__":
    main()
