"""What the web UI, the REST API, the metrics and the command line say of the cluster as a whole."""

import contextlib
import re
import signal
from datetime import datetime

import pytest
from playwright.sync_api import expect

import test_ui
from contract import checked
from kit import objects
from kit.cluster import queues
from kit.fault_proxy import FaultProxy, refuse
from kit.process import eventually
from test_ui import button, forgive_failed_requests, link, open_tab, panel, rows, title

browser, complaints, page, visit = test_ui.browser, test_ui.complaints, test_ui.page, test_ui.visit

GPU = "nvidia.com/gpu"
HEALTH = "/ws/v1/scheduler/healthcheck"
TEAMS = queues("[{name: etl}, {name: ml}]")
PATIENCE = 90


@pytest.fixture
def direct(cli, cluster):
    """The command line, once the cluster's scheduler has started."""

    def connect():
        cli.flags = ["--server", f"127.0.0.1:{cluster.port}"]
        return cli

    return connect


def overview(cluster):
    return checked("/api/v1/overview", *cluster.http("/api/v1/overview"))


def outage_seconds(cluster):
    return float(re.search(r"^alicorn_api_outage_seconds (\S+)", cluster.http("/ws/v1/metrics")[1], re.M)[1])


def top_bar(page):
    return page.get_by_role("banner")


# An API server that is gone


@contextlib.contextmanager
def refusing(plane):
    plane.apiserver.kill()
    try:
        yield
    finally:
        plane.start_apiserver()


@contextlib.contextmanager
def hanging(plane):
    plane.apiserver.signal(signal.SIGSTOP)
    try:
        yield
    finally:
        plane.apiserver.signal(signal.SIGCONT)


@pytest.mark.parametrize("flags", ["", "--leader-elect"], ids=["alone", "elected"])
@pytest.mark.parametrize("fault", [refusing, hanging])
def test_being_cut_off_shows_everywhere_until_it_ends(page, cluster, visit, direct, fault, flags):
    cluster.add_node("n1")
    cluster.start(TEAMS, flags=flags)
    cluster.submit("before", "job", "root.etl")
    cluster.node_of("before", PATIENCE)
    cli = direct()
    visit()
    expect(top_bar(page)).to_contain_text("Live")
    expect(panel(page, "Scheduler")).to_contain_text("All 9 checks pass")
    assert outage_seconds(cluster) == 0

    with fault(cluster.plane):
        stopped = datetime.fromisoformat(overview(cluster)["now"])
        outage = eventually(lambda: overview(cluster).get("outage"), "the overview has an outage", PATIENCE)
        # It dates from the last contact, and not from when it was noticed.
        assert -30 < (datetime.fromisoformat(outage["since"]) - stopped).total_seconds() < 5
        since = f"cut off from the API server since {outage['since'][:19]}Z"

        health = checked(HEALTH, *cluster.http(HEALTH))
        (failed,) = (check for check in health["HealthChecks"] if not check["Succeeded"])
        assert (health["Healthy"], failed["Name"]) == (False, "API server")
        assert since in failed["DiagnosisMessage"]
        assert outage_seconds(cluster) >= 10
        for command in (["queues"], ["nodes"], ["apps"], ["usage"], ["events"], ["queues", "-o", "json"]):
            _, output, errors = cli.run(*command)
            assert (errors.count(since), since in output) == (1, False), command

        expect(panel(page, "Scheduler")).to_contain_text("1 of 10 checks fails")
        if flags:
            eventually(lambda: overview(cluster)["role"] == "standby", "the Lease lapses", PATIENCE)
            expect(page.get_by_role("alert")).to_contain_text("what you see is incomplete")
        for tab in ("Queues", "Applications", "Nodes", "Events", "Overview"):
            open_tab(page, tab)
            expect(page.get_by_role("alert")).to_contain_text("Cut off from the API server since")
            expect(page.get_by_role("alert").locator("time").first).to_have_attribute("datetime", outage["since"])
            expect(top_bar(page)).not_to_contain_text("Live")
        assert [cluster.http(probe)[0] for probe in ("/healthz", "/readyz")] == [200, 200]

    eventually(lambda: "outage" not in overview(cluster), "the outage ends", PATIENCE)
    cluster.submit("after", "job", "root.etl")
    cluster.node_of("after", PATIENCE)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(top_bar(page)).to_contain_text("Live")
    assert cluster.rest(HEALTH)["Healthy"]
    assert outage_seconds(cluster) == 0
    assert "root" in cli.table("queues")


def test_a_watch_that_keeps_failing_cuts_off_although_the_server_answers(cluster):
    with FaultProxy(cluster.plane) as proxy:
        cluster.start(TEAMS, flags=f"--kubeconfig {proxy.kubeconfig(cluster.kubeconfig)}")
        eventually(lambda: proxy.watches("pods"), "pods are watched")
        rule = proxy.inject(refuse(403), "watch pods")
        proxy.end_watches("pods", "cut")
        outage = eventually(lambda: overview(cluster).get("outage"), "the overview has an outage", PATIENCE)
        assert outage["cause"] == "cannot watch pods: HTTP 403: an injected fault"
        rule.lift()
        eventually(lambda: "outage" not in overview(cluster), "the outage ends", PATIENCE)
        assert proxy.watches("pods")
        cluster.kill()


# Figures


def test_the_overview_the_queues_and_the_command_line_give_one_figure(page, cluster, visit, direct):
    cluster.add_node("n1", "32")
    cluster.start(TEAMS)
    cluster.submit("ours", "job", "root.etl", cpu="9")
    cluster.submit("theirs", schedulerName="other", nodeName="n1", cpu="18")
    cpu = "9 cores used, 18 cores used by other schedulers, at most 32 cores"
    asked = []
    page.on("request", lambda request: asked.append(request.url))

    for address in ("", "queues/root"):
        visit(address)
        expect(page.get_by_role("list", name="Resources")).to_contain_text("CPU27of 32 cores")
        expect(rows(page, "Queues").first).to_contain_text("27 / 32")
    assert [url for url in asked if re.search(r"api/v1/queues($|\?)", url)] == []  # one reply, so one moment
    visit("queues")
    expect(title(page)).to_have_text("Queues")
    expect(rows(page, "Queues").first.get_by_role("img", name=cpu)).to_be_visible()
    expect(rows(page, "Queues", "etl")).to_contain_text("9 / 32")
    expect(page.get_by_role("main")).to_contain_text("in no queue: 18 cores, 64Mi, 1 pod")

    cli = direct()
    table = cli.table("queues")
    assert (table["root"]["USAGE"], table["root"]["USED"]) == ("[########--] 84% cpu", "27 cores, 128Mi")
    assert table["etl"]["USED"] == "9 cores, 64Mi"
    assert cli("queues").endswith("in no queue: 18 cores, 64Mi, 1 pod.\n")


def test_a_scarce_resource_comes_first_among_five(page, cluster, visit, direct):
    cluster.add_node("n1", "3", extra={"example.com/fpga": "10", "example.com/nic": "10", GPU: "2"})
    cluster.start(TEAMS)
    cluster.submit("train", "job", "root.ml", extra={"example.com/fpga": "1", "example.com/nic": "1", GPU: "2"})
    cluster.node_of("train")
    for address, table in {"": "Queues", "queues": "Queues", "queues/root": "Queues", "nodes": "Nodes"}.items():
        visit(address)
        expect(page.get_by_role("table", name=table, exact=True).locator("th.meter")).to_have_text(
            ["GPUs", "CPU", "Memory", "example.com/fpga"]
        )
    node = direct().table("nodes")["n1"]
    assert list(node)[2:7] == ["GPU", "CPU", "MEMORY", "example.com/fpga", "example.com/nic"]
    assert (node["GPU"], node["CPU"]) == ("[##########] 100%", "[###-------] 33%")


def test_the_command_line_gives_each_nodes_state(cluster, direct):
    for name in ("down", "fine", "lossy"):
        cluster.add_node(name, extra={GPU: "8"})
    cluster.add_node("spare", taints=[{"key": "spare", "effect": "PreferNoSchedule"}], unschedulable=True)
    cluster.api.patch("/api/v1/nodes/down/status", {"status": {"conditions": [{"type": "Ready", "status": "False"}]}})
    cluster.api.patch("/api/v1/nodes/lossy/status", {"status": {"allocatable": {GPU: "6"}}})
    cluster.start(TEAMS)
    eventually(lambda: overview(cluster)["synced"], "the cluster is listed")
    assert {name: row["STATUS"] for name, row in direct().table("nodes").items()} == {
        "down": "NotReady",
        "fine": "Schedulable",
        "lossy": "2 GPUs lost",
        "spare": "Cordoned,PreferNoSchedule",
    }


def test_a_limit_that_refuses_a_pod_is_marked_before_it_is_reached(page, cluster, visit):
    limits = (
        "[{limit: a, users: [ann, dan], maxresources: {vcore: 4}}, {limit: b, users: [bob], maxapplications: 1},"
        " {limit: c, groups: [lab], maxresources: {vcore: 4}}]"
    )
    cluster.add_node("n1", "32")
    cluster.start(queues(f"[{{name: ml, limits: {limits}}}]"))
    users = {name: objects.user(name) for name in ("ann", "bob", "dan")} | {"cat": objects.user("cat", "lab")}
    for name, user in users.items():
        cluster.submit(f"{name}-runs", f"{name}-1", "root.ml", cpu="3", annotations=user)
        cluster.node_of(f"{name}-runs")
    for name in ("ann", "bob", "cat"):
        cluster.submit(f"{name}-waits", f"{name}-2", "root.ml", cpu="2", annotations=users[name])
    cluster.submit("dan-waits", "dan-2", "root.ml", annotations=users["dan"], nodeSelector={"pool": "absent"})
    cluster.await_pending("root.ml", 4)

    def held():
        accounts = checked("/api/v1/accounts", *cluster.http("/api/v1/accounts"))["items"]
        return [(each["name"], [limit.get("heldPods") for limit in each["limits"]]) for each in accounts]

    expected = [
        ("bob", [{"applications": 1}]),
        ("ann", [{"vcore": 1}]),
        ("lab", [{"vcore": 1}]),
        ("dan", [None]),  # as near to his limit, but he waits for a node
        ("cat", []),
    ]
    with contextlib.suppress(AssertionError):  # The next line says more.
        eventually(lambda: held() == expected, "the limits hold pods")
    assert held() == expected
    visit("users")
    expect(rows(page, "Users and groups", "held by a limit")).to_contain_text(["bob", "ann", "lab"])
    expect(rows(page, "Users and groups", "held by a limit")).to_have_count(3)
    expect(rows(page, "Users and groups", "ann")).to_contain_text("1 pod held by the limit on CPU")
    cluster.finish("ann-runs")
    expect(rows(page, "Users and groups", "held by a limit")).to_have_count(2)


# The pages themselves


def test_a_health_result_is_dated_and_an_old_one_is_not_green(page, cluster, visit):
    cluster.start(TEAMS, {"health.checkInterval": "1h"})
    checked_at = eventually(lambda: cluster.rest(HEALTH).get("CheckedAt"), "the checks have run")
    visit()
    expect(panel(page, "Scheduler")).to_contain_text("All 9 checks passScheduling errors")
    expect(panel(page, "Scheduler").locator("time").first).to_have_attribute("datetime", checked_at)

    page.route(
        f"**{HEALTH}", lambda route: route.fulfill(json=cluster.rest(HEALTH) | {"CheckedAt": "2020-01-01T00:00:00Z"})
    )
    page.reload()
    expect(panel(page, "Scheduler")).to_contain_text("Passed earlier")
    expect(panel(page, "Scheduler").locator(".good")).to_have_count(0)


@pytest.mark.parametrize("status", [500, 502, 404, 200])
def test_a_proxys_error_page_leaves_the_page_as_it_was(page, cluster, visit, complaints, status):
    cluster.start(TEAMS)
    visit("queues")
    expect(rows(page, "Queues")).to_have_count(3)
    expect(link(page, "Configuration")).to_be_visible()
    with page.expect_response(lambda reply: "viewer" in reply.url and "html" in reply.headers["content-type"]):
        page.route(
            "**/api/v1/**", lambda route: route.fulfill(status=status, content_type="text/html", body="<p>Sorry")
        )
    expect(page.get_by_role("alert")).to_contain_text(re.compile(f"What you see is from.*HTTP {status}"))
    expect(rows(page, "Queues")).to_have_count(3)
    expect(link(page, "Configuration")).to_be_visible()
    page.unroute("**/api/v1/**")
    expect(page.get_by_role("alert")).to_have_count(0)
    if status != 200:
        forgive_failed_requests(page, complaints)


def test_next_starts_at_the_top_and_going_back_returns_to_the_same_place(page, cluster, visit):
    def returns_to(position, name):
        expect(link(page, name)).to_be_focused()
        page.wait_for_function("(y) => Math.abs(scrollY - y) < 2", arg=position)
        expect(page.get_by_text("51\N{EN DASH}100 of 100")).to_be_visible()

    cluster.start(queues(str([{"name": f"q{index:02}"} for index in range(99)])))
    visit("queues")
    link(page, "q48").scroll_into_view_if_needed()
    button(page, "Next").click()
    expect(link(page, "root.q49")).to_be_in_viewport()
    expect(button(page, "Next")).to_be_disabled()
    expect(button(page, "Next")).to_be_focused()
    expect(button(page, "Next")).to_be_in_viewport()

    for name, go_back in {"root.q80": page.go_back, "root.q95": page.locator(".trail a").first.click}.items():
        link(page, name).scroll_into_view_if_needed()
        position = page.evaluate("scrollY")
        assert position > 500
        link(page, name).click()
        expect(panel(page, "Quota and access")).to_be_visible()
        assert page.evaluate("scrollY") == 0
        go_back()
        returns_to(position, name)


def test_going_back_waits_for_the_data_of_the_page(page, cluster, visit):
    cluster.start(queues(str([{"name": f"q{index:02}"} for index in range(49)])))
    page.clock.install()
    visit("queues")
    link(page, "q45").scroll_into_view_if_needed()
    position = page.evaluate("scrollY")
    link(page, "q45").click()
    expect(panel(page, "Quota and access")).to_be_visible()
    with page.expect_response("**/api/v1/queues/root.q45"):
        pass
    page.clock.fast_forward("01:00")  # The list's last answer is forgotten.
    held = []
    page.route("**/api/v1/queues?*", lambda route: held.append(route), times=1)
    page.go_back()
    expect(page.get_by_text("Waiting for the scheduler")).to_be_visible()
    eventually(lambda: page.evaluate("true") and held, "the list is asked for")  # Routes are handled during a call.
    held[0].continue_()
    expect(link(page, "q45")).to_be_focused()
    page.wait_for_function("(y) => y > 500 && Math.abs(scrollY - y) < 2", arg=position)


def test_the_chart_has_a_line_within_the_first_minute(page, cluster, visit):
    cluster.add_node("n1")
    cluster.submit_many("job", 2, "root.etl", nodeName="n1")
    cluster.start(TEAMS)
    history = eventually(lambda: len(samples := overview(cluster)["history"]) > 3 and samples, "there are samples", 50)
    assert {sample["runningPods"] for sample in history} == {2}
    visit()
    # Only the series of running pods is drawn in a colour with much more blue than red.
    has_a_line = """() => {
          const canvas = document.querySelector(".chart canvas");
          if (!canvas?.width) return false;
          const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
          copy.drawImage(canvas, 0, 0);
          const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
          return data.filter((red, at) => at % 4 === 0 && data[at + 3] > 200 && data[at + 2] - red > 80).length > 80;
        }"""
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 800})
        page.wait_for_function("(most) => document.querySelector('.chart canvas')?.clientWidth < most", arg=width)
        page.wait_for_function(has_a_line)


@pytest.mark.parametrize("width", [390, 1000, 1180])
def test_every_tab_can_be_reached_at_any_width(page, cluster, visit, width):
    cluster.start(TEAMS, {"service.clusterId": "a-cluster-with-a-rather-long-name"})
    page.set_viewport_size({"width": width, "height": 800})
    visit()
    expect(link(page, "Configuration")).to_be_attached()
    for tab in top_bar(page).get_by_role("link").all():
        if width > 390:
            expect(tab).to_be_in_viewport(ratio=0.99)
        tab.click()
        expect(tab).to_be_in_viewport(ratio=0.99)
        expect(button(page, "Use the dark theme")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
