"""`alicorn plan` foretells what a queue file does, from the cluster or from a snapshot of it."""

import json
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest

from kit import objects
from kit.cluster import queues
from kit.control_plane import program
from kit.objects import gang, named, user
from kit.process import consistently, eventually

ROOT = "submitacl: '*', properties: {preemption.delay: 1s}"
BEFORE = queues("[{name: batch}, {name: ml}, {name: etl, resources: {max: {vcore: 1}}}, {name: old}]", root=ROOT)
AFTER = queues(
    "[{name: batch, limits: [{limit: l, users: [ann], maxresources: {vcore: 2}}]},"
    " {name: ml, resources: {guaranteed: {vcore: 3}}}, {name: etl, resources: {max: {vcore: 3}}}]",
    root=ROOT,
)
POOL = {"nodeSelector": {"pool": "etl"}}
KINDS = "nodes,namespaces,pods,configmaps,pvc,pv,storageclasses,csinodes,priorityclasses,pdb"


@pytest.fixture
def crowded(cluster, cli):
    """Ann fills the shared nodes, ml waits for them, and etl waits for quota beside its own free node."""
    cluster.add_node("n1", "4", labels={"pool": "shared"})
    cluster.add_node("n2", "4", labels={"pool": "shared"})
    cluster.add_node("n3", "4", labels={"pool": "etl"})
    shared = {"nodeSelector": {"pool": "shared"}}
    cluster.start(BEFORE)
    cluster.submit("legacy", "legacy", "root.old", **POOL)
    cluster.submit_many("batch", 8, "root.batch", annotations=user("ann"), **shared)
    cluster.settles_at("batch", 8)
    cluster.submit_many("ml", 5, "root.ml", **shared)
    cluster.submit_many("etl", 4, "root.etl", **POOL)
    cluster.await_pending("root.ml", 5)
    cluster.await_pending("root.etl", 3)
    cluster.node_of("etl-0")
    cli.use(cluster)
    return cluster


def saved(folder, text, name="new.yaml"):
    (folder / name).write_text(text)
    return str(folder / name)


def with_fate(plan, fate):
    return {pod["name"] for pod in plan["pods"] if pod["fate"] == fate}


def kubectl(cluster, *arguments):
    command = [program("kubectl"), "--kubeconfig", cluster.plane.kubeconfig, *arguments]
    command += ["--cache-dir", cluster.plane.folder / "kubectl"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_what_is_foretold_happens(crowded, cli, tmp_path):
    file = saved(tmp_path, AFTER)
    plan = json.loads(cli("plan", file, "-o", "json"))
    before = set(crowded.bound())
    assert with_fate(plan, "start") == {"ml-0", "ml-1", "ml-2", "etl-1", "etl-2"}
    assert plan["podCounts"] == {"start": 5, "wait": 0, "preempt": 3, "keep": 0, "fail": 0}
    assert [(queue["queue"], queue["action"]) for queue in plan["queues"]] == [
        ("root.batch", "change"),
        ("root.etl", "change"),
        ("root.ml", "change"),
        ("root.old", "drain"),
    ]
    assert plan["overLimit"] == [
        {"kind": "user", "name": "ann", "queue": "root.batch", "resource": "vcore", "used": 8000, "limit": 2000}
    ]
    assert [(app["application"], app["before"], "after" in app) for app in plan["resubmitted"]] == [
        ("legacy", "root.old", False)
    ]
    text = cli("plan", file)
    assert "~ resources.max.vcore: 1 -> 3" in text
    assert text.endswith("1 limit exceeded, 5 pods to start, 3 pods to preempt, 1 application placed differently.\n")

    crowded.reload(AFTER)

    def as_foretold():
        now = set(crowded.bound())
        return now - before == with_fate(plan, "start") and len(before - now) == len(with_fate(plan, "preempt"))

    eventually(as_foretold, "the foretold pods start, and as many as foretold are preempted", 40)
    consistently(as_foretold, "nothing more happens", 3)
    date, rest = cli("plan", file, "--detailed-exitcode", "--scheduler-namespace", "default").split("\n", 1)
    assert date.startswith("The cluster as of ")
    assert rest == "\nNo changes. Scheduling would go on as it does.\n"


def test_every_kind_of_snapshot_gives_the_live_plan(crowded, cli, tmp_path):
    crowded.api.create(
        named(
            "StorageClass",
            "local",
            "storage.k8s.io/v1",
            provisioner="disks.test",
            volumeBindingMode="WaitForFirstConsumer",
        )
    )
    claim = {
        "storageClassName": "local",
        "accessModes": ["ReadWriteOnce"],
        "resources": {"requests": {"storage": "1Gi"}},
    }
    crowded.api.create(named("PersistentVolumeClaim", "data", namespace=crowded.namespace, spec=claim))
    crowded.delete("etl-1")
    crowded.delete("etl-2")
    submitted = datetime.now(UTC).replace(microsecond=0)
    crowded.submit(
        "keeper",
        "keeper",
        "root.etl",
        annotations={"note": "hunter2"},
        containers=[objects.container(env=[{"name": "PASSWORD", "value": "hunter2"}], args=["hunter2"])],
        volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}],
    )
    file = saved(tmp_path, AFTER)

    def foretold(*flags):
        plan = json.loads(cli("plan", file, "-o", "json", *flags))
        # Each snapshot has a time of its own.
        assert submitted <= datetime.fromisoformat(plan.pop("asOf")) <= datetime.now(UTC)
        for pod in plan["pods"]:
            del pod["afterSeconds"]  # kubectl does not say when it looked.
        return plan

    live = foretold()
    assert "keeper" in with_fate(live, "start")
    ours = cli("snapshot")
    assert "hunter2" not in ours
    joined = "".join(kubectl(crowded, "get", kind, "-A", "-o", "yaml") for kind in KINDS.split(","))
    for snapshot in (ours, joined, *(kubectl(crowded, "get", KINDS, "-A", "-o", form) for form in ("yaml", "json"))):
        assert foretold("--snapshot", saved(tmp_path, snapshot, "snapshot")) == live


def test_a_snapshot_leaves_out_failed_pods(cluster, cli):
    cluster.add_node("n1", "8")
    cluster.start(queues("[{name: a}]"))
    cluster.submit_many("job", 2, "root.a")
    cluster.finish("job-0", "Failed")
    cli.use(cluster)
    snapshot = cli("snapshot")
    assert ('"job-0"' in snapshot, '"job-1"' in snapshot) == (False, True)


def test_a_gang_that_waits_with_its_placeholders_starts_as_foretold(cluster, cli, tmp_path):
    cluster.add_node("n1", "8")
    cluster.start(queues("[{name: a, resources: {max: {vcore: 4}}}]"))
    cluster.submit_many("other", 2, "root.a")
    cluster.settles_at("other", 2)
    cluster.submit("driver", "spark", "root.a", annotations=gang("driver", {"driver": (1, "1"), "executor": (3, "1")}))
    eventually(lambda: len(cluster.pods("tg-")) == 4, "the placeholders exist")
    cli.use(cluster)
    for cores, starting in ((5, set()), (6, {"driver"})):
        file = queues(f"[{{name: a, resources: {{max: {{vcore: {cores}}}}}}}]")
        assert with_fate(json.loads(cli("plan", saved(tmp_path, file), "-o", "json")), "start") == starting
    cluster.reload(file)
    cluster.node_of("driver")


def test_it_needs_only_the_right_to_list_and_reads_every_page(cluster, cli, tmp_path):
    rbac, name = "rbac.authorization.k8s.io", f"lister-{cluster.namespace}"
    cluster.add_node("n1", "1000", memory="64Gi", extra={"pods": "1000"})
    cluster.configure(queues("[{name: a, resources: {max: {vcore: 1}}}]"))
    cluster.submit_many("job", 520, "root.a")
    cli.use(cluster, as_user=name)
    file = saved(tmp_path, queues("[{name: a}]"))
    assert "Ask an administrator" in cli.error("plan", file, "--detailed-exitcode")

    rules = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["list"]}]
    cluster.api.create(named("ClusterRole", name, f"{rbac}/v1", rules=rules))
    role, subject = {"apiGroup": rbac, "kind": "ClusterRole", "name": name}, {"kind": "User", "name": name}
    cluster.api.create(named("ClusterRoleBinding", name, f"{rbac}/v1", roleRef=role, subjects=[subject]))
    eventually(lambda: cli.run("plan", file, "--detailed-exitcode")[0] == 2, "the plan has changes")
    assert "and 499 more, which --all lists" in cli("plan", file)
    assert cli("plan", file, "--all").count("at once") == 519


def test_the_manual_shows_what_the_example_gives(cli):
    project = Path(__file__).parents[2]
    example = project / "examples" / "plan"
    assert (
        cli("plan", example / "queues.yaml", "--snapshot", example / "cluster.json")
        in (project / "docs" / "plan.md").read_text()
    )


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.yaml"], "cannot read missing.yaml"),
        (["{bad}"], "bad.yaml:1:"),
        (["{good}", "--snapshot", "{good}"], "has no nodes"),
        (["{good}"], "--snapshot FILE"),
        (["{good}", "--no-such-flag"], "--no-such-flag"),
        (["{good}", "-o", "xml"], "xml"),
        ([], "FILE is required"),
    ],
)
def test_no_error_exits_as_if_there_were_changes(cli, tmp_path, arguments, words):
    files = {"good": saved(tmp_path, AFTER), "bad": saved(tmp_path, "partitions: 1", "bad.yaml")}
    assert words in cli.error(
        "plan", "--detailed-exitcode", *(argument.format(**files) for argument in arguments), code=1
    )
