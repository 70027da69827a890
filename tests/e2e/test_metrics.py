"""The metrics as a real Prometheus reads them, the files in deploy/, and the log."""

import json
import re
import subprocess
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from kit import objects
from kit.cluster import queues
from kit.control_plane import program
from kit.groups import KUEUE
from kit.process import eventually
from kit.prometheus import Prometheus

pytestmark = pytest.mark.beyond

HERE = Path(__file__).parent
RULES = HERE.parents[1] / "deploy" / "alert-rules.yaml"
DASHBOARD = HERE.parents[1] / "deploy" / "grafana-dashboard.json"
MANUAL = HERE.parents[1] / "docs" / "metrics.md"
QUEUES = queues("[{name: etl, resources: {guaranteed: {vcore: 1}, max: {vcore: 2}}}, {name: a-b}, {name: a_b}]")
VARIABLES = {"$queue": ".*", "$resource": "vcore", "$__rate_interval": "5m"}


def promtool(*arguments, text=None):
    return subprocess.run([program("promtool"), *arguments], input=text, capture_output=True, text=True)


def scrape(cluster):
    lines = cluster.http("/ws/v1/metrics")[1].split("\n")
    return {series: float(value) for series, _, value in (x.rpartition(" ") for x in lines if x and x[0] != "#")}


def selectors_in(expression):
    """Each metric that an expression reads, with its label matchers."""
    bare = re.sub(r"\b(by|on) \([^)]*\)|\[\w+\]", "", expression)
    words = re.findall(r"\b([a-zA-Z_]\w*)\b(?! ?\()(\{[^}]*\})?", bare)
    return [(name, matchers) for name, matchers in words if name not in ("and", "or", "unless", "sum", "max")]


def set_scene(cluster):
    cluster.submit_many("job", 3, "root.etl", annotations=objects.user("ann"))
    cluster.submit("huge", "huge", "root.a-b", cpu="64")
    cluster.submit("lost", "lost", "root.nowhere")
    eventually(lambda: len(cluster.bound("job")) == 2, "two pods fit in the queue")


def fail_binds(cluster, prometheus):
    errors = 'alicorn_api_errors_total{resource="pods/binding",status="500",verb="create"}'
    with cluster.failing("pods/binding"):
        cluster.submit("unlucky", "unlucky", "root.a_b")
        eventually(lambda: prometheus.query(f"changes({errors}[5m]) > 0"), "the count of failed binds grows")
    cluster.node_of("unlucky", 40)


def test_the_alert_rules_are_valid_and_fire_when_they_should():
    for arguments in (("check", "rules", "--lint-fatal", RULES), ("test", "rules", HERE / "alert_cases.yaml")):
        result = promtool(*arguments)
        assert result.returncode == 0, result.stdout + result.stderr


def degrade_a_group(cluster):
    keys = {"labels": {KUEUE + "pod-group-name": "ring"}, "annotations": {KUEUE + "pod-group-total-count": "2"}}
    for name in ("ring-0", "ring-1"):
        cluster.submit(name, None, "root.a_b", cpu="10m", **keys)
    cluster.settles_at("ring", 2)
    cluster.delete("ring-1")


def test_the_dashboard_and_the_alerts_read_only_what_is_exported(cluster, tmp_path):
    cluster.add_node("n1")
    cluster.start(QUEUES)
    with Prometheus(tmp_path, cluster.port, RULES) as prometheus:
        set_scene(cluster)
        degrade_a_group(cluster)
        fail_binds(cluster, prometheus)

        dashboard = json.loads(DASHBOARD.read_text())
        drawn = [target["expr"] for panel in dashboard["panels"] for target in panel.get("targets", [])]
        drawn = [re.sub(r"\$\w+", lambda found: VARIABLES[found[0]], expression) for expression in drawn]
        assert drawn
        for expression in drawn:
            eventually(lambda e=expression: prometheus.query(e), f"there is data for {expression}")
        for variable in dashboard["templating"]["list"][1:]:
            selector, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            assert prometheus.get(f"label/{label}/values", **{"match[]": selector})

        rules = prometheus.rules()
        assert len(rules) == RULES.read_text().count("- alert:")
        assert {rule["health"] for rule in rules} == {"ok"}
        for expression in drawn + [rule["query"] for rule in rules]:
            assert selectors_in(expression), expression
            for name, matchers in selectors_in(expression):
                # The scene has only one kind of API error.
                selector = name if name == "alicorn_api_errors_total" else name + matchers
                assert prometheus.query(selector), f"nothing matches {selector}"
        for alert in ("AlicornQueueHeldAtItsMaximum", "AlicornBindsFailing", "AlicornPodGroupDegraded"):
            eventually(lambda a=alert: prometheus.query(f'ALERTS{{alertname="{a}"}}'), f"{alert} is on its way")


def test_the_metrics_count_what_happened(cluster):
    cluster.add_node("n1")
    cluster.add_node("n2", unschedulable=True)
    cluster.start(QUEUES)
    set_scene(cluster)

    def shows(expected):
        eventually(lambda: expected.items() <= scrape(cluster).items(), f"the metrics have {expected}")

    shows(
        {
            "alicorn_synced": 1,
            "alicorn_bind_duration_seconds_count": 2,
            'alicorn_pending_pods{queue="root.etl",reason="queue-quota"}': 1,
            'yunikorn_queue_app{queue="root.a-b",state="accepted"}': 1,
            'yunikorn_queue_resource{queue="root.etl",resource="vcore",state="allocated"}': 2000,
            'yunikorn_queue_resource{queue="root.etl",resource="vcore",state="pending"}': 1000,
            'yunikorn_scheduler_application_submission_total{result="accepted"}': 2,
            'yunikorn_scheduler_application_submission_total{result="rejected"}': 1,
            'yunikorn_scheduler_container_allocation_attempt_total{state="rejected"}': 1,
            'yunikorn_scheduler_node{state="draining"}': 1,
            'yunikorn_scheduler_vcore_node_usage_total{range="(40%,50%]"}': 1,
        }
    )
    cluster.finish(cluster.bound("job")[0])
    shows(
        {
            'alicorn_pod_pending_duration_seconds_count{queue="root.etl",reason="queue-quota"}': 1,
            'yunikorn_queue_resource{queue="root.etl",resource="vcore",state="pending"}': 0,
            'yunikorn_root_etl_queue_container{state="allocated"}': 3,
            'yunikorn_root_etl_queue_container{state="released"}': 1,
        }
    )
    metrics = scrape(cluster)
    for part in ("scheduling_cycle", "scheduling_latency", "trynode_evaluation", "trynode_latency"):
        assert metrics[f"yunikorn_scheduler_{part}_milliseconds_count"] >= 3
    assert metrics['yunikorn_scheduler_node_sorting_latency_milliseconds_count{level="app"}'] >= 3

    names = re.findall(r"^# TYPE (\w+)", cluster.http("/ws/v1/metrics")[1], re.MULTILINE)
    general = [name for name in names if not name.endswith(("_queue_container", "_node_usage_total"))]
    assert not [name for name in general if name.removeprefix("yunikorn_scheduler_") not in MANUAL.read_text()]


def test_odd_names_stay_text_and_spoil_no_scrape(cluster, tmp_path):
    user = 'a"} 1\nforged_total{x="\\ é'
    cluster.add_node("n1", extra={"example.com/a-b": "1", "example.com/a.b": "1"})
    cluster.start(QUEUES)
    cluster.submit("one", "one", "root.a-b", annotations=objects.user(user))
    cluster.submit("two", "two", "root.a_b")
    cluster.node_of("one")
    cluster.node_of("two")
    with Prometheus(tmp_path, cluster.port, RULES) as prometheus:
        usage = eventually(lambda: prometheus.query('alicorn_resource_seconds_total{queue="root.a-b"}'), "usage shows")
        assert {series["metric"]["user"] for series in usage} == {user}
        assert prometheus.values('yunikorn_root_a_b_queue_container{state="allocated"}') == [2]
        assert prometheus.values("sum(yunikorn_scheduler_example_com_a_b_node_usage_total)") == [2]
        assert not prometheus.query("forged_total")
    # Its parser is stricter than a scrape's. The exit code 3 is for style, which YuniKorn's names offend.
    checked = promtool("check", "metrics", text=cluster.http("/ws/v1/metrics")[1])
    assert checked.returncode == 3, checked.stderr
    assert not [line for line in checked.stderr.splitlines() if not line.startswith("yunikorn_")]


def test_a_removed_queue_takes_its_series_but_not_its_totals(cluster):
    def about_etl():
        return {series.partition("{")[0] for series in scrape(cluster) if re.search("root.etl", series)}

    cluster.add_node("n1")
    cluster.start(QUEUES)
    cluster.submit("p", "job", "root.etl")
    eventually(lambda: {"alicorn_pod_pending_duration_seconds_sum", "yunikorn_queue_app"} <= about_etl(), "it shows")
    cluster.finish("p")
    cluster.reload(queues("[{name: other}]"))
    totals = {"alicorn_resource_seconds_total", "yunikorn_queue_app_total"}
    eventually(lambda: about_etl() == totals, "only the usage and the count of finished applications are left", 60)


def test_usage_counts_from_the_bind_after_a_restart(cluster):
    cluster.add_node("n1")
    cluster.start(QUEUES)
    cluster.submit("p", "job", "root.etl", cpu="2", annotations=objects.user("ann"))
    eventually(lambda: cluster.pod("p")["status"]["phase"] == "Running", "p runs")
    cluster.kill()
    bound_at = int(time.time()) - 3600
    stamp = datetime.fromtimestamp(bound_at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    condition = {**cluster.scheduled_condition("p"), "lastTransitionTime": stamp}
    cluster.api.patch(cluster.pod_path("p") + "/status", {"status": {"conditions": [condition]}})
    cluster.start()

    def core_seconds():
        return scrape(cluster).get('alicorn_resource_seconds_total{queue="root.etl",resource="vcore",user="ann"}')

    first = eventually(core_seconds, "usage shows")
    assert 2 * 3600 <= first <= 2 * (time.time() - bound_at)
    eventually(lambda: core_seconds() > first + 2, "it grows while the pod runs")


def test_an_application_that_ran_is_summed_up_in_the_log(cluster):
    def summaries():
        return [line for line in cluster.schedulers[0].log.read_text().splitlines() if "YK_APP_SUMMARY" in line]

    cluster.add_node("n1", labels={"node.kubernetes.io/instance-type": "large"})
    cluster.start(QUEUES, {"service.clusterId": "east"})
    cluster.submit("never", "never", "root.a-b", cpu="64")
    cluster.await_pending("root.a-b", 1)
    cluster.delete("never")
    cluster.submit("p", "job", "root.etl", cpu="2", annotations=objects.user("ann\nlee"))
    held = 'alicorn_resource_seconds_total{queue="root.etl",resource="pods",user="ann\\nlee"}'
    eventually(lambda: scrape(cluster).get(held, 0) >= 2, "p has run for two seconds")
    cluster.finish("p")
    (line,) = eventually(summaries, "the application completes", 60)
    found = re.search(
        r" info +core\.scheduler\.application\.usage: YK_APP_SUMMARY: \{ApplicationID: job, SubmissionTime: (\d{13}), "
        r"StartTime: (\d{13}), FinishTime: (\d{13}), User: ann\\nlee, Queue: root\.etl, State: Completed, RmID: east, "
        r"ResourceUsage: TrackedResource\{large:memory=(\d+),large:pods=(\d+),large:vcore=(\d+)\}, "
        r"PreemptedResource: TrackedResource\{\}, PlaceholderResource: TrackedResource\{\}\}$",
        line,
    )
    assert found, line
    submitted, started, finished, memory, seconds, vcore = map(int, found.groups())
    assert submitted <= started < finished
    assert 2 <= seconds <= (finished - started) / 1000
    assert (memory, vcore) == (seconds * 64 * 2**20, seconds * 2000)


def test_log_levels_change_on_a_reload(cluster):
    def reloads_logged_after(name, settings):
        cluster.configure(queues(f"[{{name: {name}}}]"), settings)
        eventually(lambda: cluster.queue(f"root.{name}"), "the change is in force")
        return cluster.schedulers[0].log.read_text().count("shim.config: Reloaded")

    cluster.start(QUEUES)
    assert reloads_logged_after("a", {}) == 1
    assert reloads_logged_after("b", {"log.level": "WARN"}) == 1
    assert reloads_logged_after("c", {"log.shim.level": "INFO"}) == 2
    assert reloads_logged_after("d", {"log.shim.config.level": "ERROR"}) == 2
    assert reloads_logged_after("e", dict.fromkeys(("log.level", "log.shim.level", "log.shim.config.level"))) == 3
