"""Usage and guesses outlast the scheduler, in ConfigMaps, and nothing is counted twice."""

import base64
import csv
import gzip
import io
import json
import signal
import time
from datetime import UTC, datetime, timedelta

import pytest

from kit import objects
from kit.cluster import queues
from kit.fault_proxy import FaultProxy, cut, hang, lose_reply, refuse
from kit.process import eventually

MAPS = "/api/v1/namespaces/default/configmaps"
HEAD, HISTORY = "alicorn-usage", "alicorn-usage-history"
ACCOUNT = "system:serviceaccount:default:alicorn-scheduler"
GPU = "nvidia.com/gpu"
DAY = 86400


@pytest.fixture(autouse=True)
def site(cluster):
    while time.time() % DAY > DAY - 120:  # No test may run over midnight.
        time.sleep(1)
    cluster.add_node("n1", "16", extra={GPU: "8"})
    cluster.configure(queues("[{name: a}, {name: b}]"))


@pytest.fixture
def proxy(plane):
    with FaultProxy(plane) as started:
        yield started


def midnight(days_ago=0):
    return datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=days_ago)


def date(days_ago):
    return f"{midnight(days_ago):%Y-%m-%d}"


def seconds(text):
    return datetime.fromisoformat(text).timestamp()


def start(cluster, proxy=None, flags=""):
    cluster.start(flags=flags + (f" --kubeconfig {proxy.kubeconfig(cluster.kubeconfig)}" if proxy else ""))
    eventually(lambda: cluster.http("/readyz")[0] == 200, "it has read the cluster")
    return cluster.schedulers[-1]


def stop(cluster, process=None):
    process = process or cluster.schedulers[-1]
    cluster.schedulers.remove(process)
    process.signal(signal.SIGTERM)
    assert process.wait() == 0


def usage(cluster, query=""):
    return cluster.rest(f"/api/v1/usage?{query}")


def pod_seconds(report, queue):
    return next((row["resourceSeconds"].get("pods", 0) for row in report["rows"] if row["name"] == f"root.{queue}"), 0)


def await_stored(cluster, after=0):
    def is_stored():
        return seconds(usage(cluster).get("storedThrough", "1970-01-01T00:00:00Z")) > after

    eventually(is_stored, "usage is stored", 75, pause=0.5)


def run_job(cluster, name, queue="a"):
    """Returns the queue's pod-seconds once the job has ended."""
    cluster.submit(name, name, f"root.{queue}")
    cluster.node_of(name)
    time.sleep(1)
    cluster.finish(name)
    eventually(lambda: not cluster.queue(f"root.{queue}").get("allocatedResource"), "the job has ended")
    return pod_seconds(usage(cluster), queue)


def run_since(cluster, days_ago, queue="b"):
    """Makes a pod with a GPU that has run since that midnight. No scheduler must be running."""
    cluster.submit("old", "old", f"root.{queue}", extra={GPU: "1"}, nodeName="n1")
    eventually(lambda: cluster.pod("old")["status"]["phase"] == "Running", "it runs")
    bound = {"type": "PodScheduled", "status": "True", "lastTransitionTime": f"{midnight(days_ago):%FT%TZ}"}
    cluster.api.patch(cluster.pod_path("old") + "/status", {"status": {"conditions": [bound]}})


def assert_counted_once(cluster, days_ago):
    report = usage(cluster)
    assert pod_seconds(report, "b") == pytest.approx(seconds(report["to"]) - midnight(days_ago).timestamp(), abs=1e-3)


def store(cluster):
    found = cluster.api.items(MAPS)
    return {item["metadata"]["name"]: item for item in found if item["metadata"]["name"].startswith(HEAD)}


def versions(cluster):
    return {name: item["metadata"]["resourceVersion"] for name, item in store(cluster).items()}


def unpacked(cluster, name, file):
    return json.loads(gzip.decompress(base64.b64decode(store(cluster)[name]["binaryData"][file])))


def week_with(cluster, days_ago):
    file = f"{date(days_ago)}.json.gz"
    return next(name for name, item in store(cluster).items() if file in item.get("binaryData", {})), file


def log_lines(process, words):
    return [line for line in process.log.read_text().splitlines() if words in line]


def spans(report):
    return [(seconds(span["from"]), seconds(span["to"]), span["lacks"]) for span in report["missing"]]


def test_a_clean_stop_keeps_finished_jobs_and_counts_running_ones_for_the_gap(cluster):
    run_since(cluster, 9)
    start(cluster)
    used = run_job(cluster, "job")
    assert used > 1
    weeks = {name: version for name, version in versions(cluster).items() if "week" in name}
    assert len(weeks) in (2, 3)
    before = time.time()
    stop(cluster)
    stopped = time.time()
    time.sleep(1)
    start(cluster)
    report = usage(cluster)
    assert pod_seconds(report, "a") == used
    assert_counted_once(cluster, 9)
    since, until, lacks = spans(report)[-1]
    assert before - 1.1 <= since <= stopped < stopped + 1 <= until
    assert lacks == "ended-pods"
    stop(cluster)
    assert weeks.items() <= versions(cluster).items(), "past days are not written again"


def test_the_command_gives_the_gpu_hours_of_whole_days(cluster, cli):
    run_since(cluster, 5)
    start(cluster)
    stop(cluster)
    start(cluster)
    cli.flags = ["--server", f"http://127.0.0.1:{cluster.port}"]
    period = ("usage", "--from", date(7), "--to", date(2))
    text = cli(*period)
    titles, row = text.split("\n\n")[1].splitlines()
    assert row[: titles.index("GPU-HOURS") + len("GPU-HOURS")].endswith(" 72.00")
    assert f"Missing:\n  {date(7)}T00:00:00Z to {date(5)}T00:00:00Z (2d): all usage\n" in text
    rows = list(csv.DictReader(io.StringIO(cli(*period, "--by", "namespace", "-o", "csv"))))
    assert [(row["namespace"], row["amount"]) for row in rows if row["resource"] == GPU] == [
        (cluster.namespace, "72.000000")
    ]
    assert [row["missing"] for row in rows if row["missing"]] == ["everything", "ended-pods"]
    assert len(json.loads(cli(*period, "-o", "json"))["missing"]) == 2
    assert "YYYY-MM-DD" in cli.error("usage", "--from", "November")
    assert f"for one day use to {date(1)}" in cli.error("usage", "--from", date(2), "--to", date(2))


def test_placeholders_have_a_column_of_their_own(cluster, cli):
    start(cluster)
    cluster.submit("driver", "job", "root.a", annotations=objects.gang("all", {"all": (3, "1")}))
    cluster.node_of("driver")
    time.sleep(2)
    stop(cluster)
    start(cluster)
    (row,) = usage(cluster)["rows"]
    assert row["placeholderSeconds"]["pods"] > 2 * row["resourceSeconds"]["pods"] > 4
    assert "PLACEHOLDER CORE-HOURS" in cli("usage", "--server", f"http://127.0.0.1:{cluster.port}")


def test_a_crash_loses_only_what_came_after_the_last_minutes_write(cluster, proxy):
    run_since(cluster, 1)
    start(cluster, proxy)
    await_stored(cluster)
    used = run_job(cluster, "stored")
    writes_before = len(proxy.seen("patch configmaps"))
    await_stored(cluster, after=time.time())
    writes = proxy.seen("patch configmaps")[writes_before:]
    assert {write.name for write in writes} == {HEAD, HISTORY}
    assert sum(len(write.body) for write in writes) < 2000
    stored = seconds(usage(cluster)["storedThrough"])
    assert f"alicorn_usage_stored_timestamp_seconds {int(stored)}"[:-1] in cluster.http("/ws/v1/metrics")[1]
    assert run_job(cluster, "lost") > used
    cluster.kill()
    killed = time.time()
    start(cluster)
    report = usage(cluster)
    assert pod_seconds(report, "a") == used
    assert_counted_once(cluster, 1)
    assert spans(report)[-1][0] == stored
    assert spans(report)[-1][1] > killed


def test_a_crash_between_two_config_maps_counts_nothing_twice(cluster, proxy):
    run_since(cluster, 4)
    start(cluster)
    stop(cluster)
    # Turns the store back to noon three days ago.
    noon = int(midnight(3).timestamp() + DAY / 2)
    head = unpacked(cluster, HEAD, "today.json.gz")
    head |= {"day": date(3), "through": noon * 10**9, "missing": []}
    head["rows"][0][4] = {"pods": DAY / 2}
    packed = base64.b64encode(gzip.compress(json.dumps(head).encode())).decode()
    cluster.api.patch(f"{MAPS}/{HEAD}", {"binaryData": {"today.json.gz": packed}})
    for name, file in [week_with(cluster, days_ago) for days_ago in (3, 2, 1)]:
        cluster.api.patch(f"{MAPS}/{name}", {"binaryData": {file: None}})

    proxy.inject(refuse(500), "patch configmaps", when=lambda request: request.name == HEAD)
    start(cluster, proxy)
    eventually(lambda: usage(cluster)["store"] == "failing", "the days are written, and today's totals are not")
    assert week_with(cluster, 1)
    cluster.kill()
    start(cluster)
    assert_counted_once(cluster, 4)


def test_a_write_whose_answer_is_lost_counts_nothing_twice(cluster, proxy):
    run_since(cluster, 1)
    start(cluster)
    used = run_job(cluster, "first")
    stop(cluster)
    proxy.inject(lose_reply(504), "patch configmaps", times=1)
    start(cluster, proxy)
    eventually(lambda: usage(cluster)["store"] == "failing", "the answer is lost")
    assert "alicorn_usage_store_errors_total 1\n" in cluster.http("/ws/v1/metrics")[1]
    more = run_job(cluster, "second")
    assert more > used
    eventually(lambda: usage(cluster)["store"] == "working", "it has tried again")
    stop(cluster)
    start(cluster)
    assert pod_seconds(usage(cluster), "a") == more
    assert_counted_once(cluster, 1)


@pytest.mark.parametrize("end", [signal.SIGTERM, signal.SIGKILL], ids=["stop", "crash"])
def test_a_standby_writes_nothing_and_then_takes_over_with_no_gap(cluster, proxy, end):
    run_since(cluster, 1)
    leader = start(cluster, flags="--leader-elect")
    await_stored(cluster)
    start(cluster, proxy, "--leader-elect")
    standby_ready = time.time()
    used = run_job(cluster, "job")
    assert not proxy.seen("patch configmaps")
    cluster.schedulers.remove(leader)
    leader.signal(end)
    leader.wait()
    eventually(lambda: proxy.seen("patch configmaps"), "the standby takes over", 30)
    report = usage(cluster)
    assert used - 0.5 < pod_seconds(report, "a") < used + 1.5, "a standby counts from the bind's whole second"
    assert_counted_once(cluster, 1)
    assert all(until <= standby_ready for _, until, _ in spans(report))


def test_a_deposed_leaders_late_write_is_refused(cluster, proxy):
    start(cluster, proxy, "--leader-elect")
    await_stored(cluster)
    proxy.inject(cut, "patch configmaps")
    run_job(cluster, "job")
    stop(cluster)
    late = proxy.seen("patch configmaps")[-1]
    assert (late.name, late.status) == (HEAD, None)
    before = versions(cluster)
    start(cluster, flags="--leader-elect")
    eventually(lambda: versions(cluster) != before, "the next leader writes")
    successors = store(cluster)[HEAD]["binaryData"]
    assert proxy.forward(late).status == 409
    assert store(cluster)[HEAD]["binaryData"] == successors


def test_a_damaged_store_is_set_aside_and_what_it_held_is_missing(cluster):
    run_since(cluster, 20)
    start(cluster)
    run_job(cluster, "job")
    stop(cluster)
    week, file = week_with(cluster, 15)
    junk = base64.b64encode(b"junk").decode()
    for name, key in ((HEAD, "today.json.gz"), (HISTORY, "history.json.gz"), (week, file)):
        cluster.api.patch(f"{MAPS}/{name}", {"binaryData": {key: junk}})
    damaged = store(cluster)

    process = start(cluster)
    report = usage(cluster, f"from={date(16)}")
    assert (midnight(15).timestamp(), midnight(14).timestamp(), "everything") in spans(report)
    assert spans(report)[-1][1] > time.time() - 30
    assert pod_seconds(report, "a") == 0
    assert pod_seconds(report, "b") == pytest.approx(seconds(report["to"]) - midnight(15).timestamp(), abs=1e-3)
    used = run_job(cluster, "next")
    stop(cluster)
    assert len(log_lines(process, " is damaged")) == 3
    assert len(log_lines(process, "is set aside as alicorn-usage-damaged-")) == 2
    now = store(cluster)
    for name, kept_as in ((HEAD, f"{HEAD}-damaged-0"), (HISTORY, f"{HEAD}-damaged-1"), (week, week)):
        assert now[kept_as]["binaryData"] == damaged[name]["binaryData"]
    start(cluster)
    assert pod_seconds(usage(cluster), "a") == used


def test_a_store_that_is_deleted_under_the_leader_is_written_again(cluster):
    run_since(cluster, 9)
    start(cluster)
    used = run_job(cluster, "job")
    cluster.api.delete(f"{MAPS}?labelSelector=alicorn.usage")
    assert not store(cluster)
    stop(cluster)
    cluster.delete("old")
    start(cluster)
    assert pod_seconds(usage(cluster), "a") == used
    assert pod_seconds(usage(cluster), "b") > 9 * DAY


def test_a_store_of_a_newer_version_is_left_alone(cluster):
    cluster.api.create(objects.named("ConfigMap", HEAD, namespace="default", data={"version": "2", "new": "x"}))
    before = versions(cluster)
    process = start(cluster)
    assert run_job(cluster, "job") > 1
    assert usage(cluster)["store"] == "newer"
    stop(cluster)
    assert versions(cluster) == before
    assert len(log_lines(process, "has format 2")) == 1


@pytest.mark.parametrize("verbs", [["list", "watch"], ["get", "list", "watch"]], ids=["reading", "writing"])
def test_a_forbidden_store_costs_the_feature_and_one_line(cluster, cli, verbs):
    role = "/apis/rbac.authorization.k8s.io/v1/namespaces/default/roles/alicorn-scheduler"
    rules = cluster.api.get(role)["rules"]

    def grant(granted, may_write):
        cluster.api.patch(role, {"rules": granted})
        eventually(
            lambda: cluster.plane.allows(ACCOUNT, "patch", "configmaps", "default", name=HEAD) == may_write,
            "the role is in force",
        )

    try:
        grant([{"apiGroups": [""], "resources": ["configmaps"], "verbs": verbs}], may_write=False)
        process = start(cluster)
        assert run_job(cluster, "job") > 1
        text = cli("usage", "--server", f"http://127.0.0.1:{cluster.port}", "--from", date(0))
        assert "pods that ended in this span" in text
        assert "cannot store usage, since it is not allowed to" in text
        stop(cluster)
    finally:
        grant(rules, may_write=True)
    (line,) = log_lines(process, "alicorn-usage")
    assert "Allow get, create and patch" in line
    assert not store(cluster)


def test_a_store_that_does_not_answer_holds_up_no_pod(cluster, proxy):
    proxy.inject(hang, "get configmaps")
    start(cluster, proxy)
    cluster.submit("job", "job", "root.a")
    cluster.node_of("job")
    assert usage(cluster)["store"] == "loading"
    stop(cluster)


def test_guesses_outlast_a_restart(cluster):
    def runs_by_kind():
        return {row[2]: row[3] for row in unpacked(cluster, HISTORY, "history.json.gz")["runs"]}

    start(cluster)
    run_job(cluster, "train-1")
    stop(cluster)
    (first,) = runs_by_kind()["train"]
    assert first > 10**9
    # Only an engine that was given the first run can put the second after it.
    start(cluster)
    run_job(cluster, "train-2")
    stop(cluster)
    assert runs_by_kind()["train"][0] == first
    assert len(runs_by_kind()["train"]) == 2


def test_past_use_outlasts_a_restart(cluster):
    cluster.start(queues("[{name: a}, {name: b}]", root="submitacl: '*', properties: {alicorn.fairshare.halfLife: 1h}"))
    cluster.submit("hog", "hog", "root.a", cpu="16")
    cluster.node_of("hog")
    time.sleep(3)
    cluster.finish("hog")
    cluster.submit("blocker", schedulerName="another", nodeName="n1", cpu="16")
    eventually(lambda: cluster.queue("root.a").get("allocatedResource", {}) == {}, "the hog has gone")
    stop(cluster)
    cluster.start()
    cluster.submit("again", "again", "root.a", cpu="16")
    cluster.submit("modest", "modest", "root.b", cpu="16")
    cluster.stays_pending("modest", "nodes")
    cluster.finish("blocker")
    cluster.node_of("modest")
    cluster.stays_pending("again", "nodes")
