"""The web UI in Chromium. The demo keeps changing, so exact figures are checked on clusters that the tests fill."""

import re
import shlex
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from kit import objects
from kit.browser import Ingress, chromium, serving_demo
from kit.cluster import queues
from kit.process import consistently, eventually

expect.set_options(timeout=30_000)

PHONE = {"width": 375, "height": 700}
MARKUP = "<img src=x onerror=alert(1)>"
TEAMS = queues(
    "[{name: etl, resources: {guaranteed: {vcore: 1}, max: {vcore: 2}}, properties: {application.sort.policy: fair}},"
    " {name: ml, limits: [{limit: ann, users: [ann], maxresources: {vcore: 1}}]}]"
)


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def demo_port(request):
    with serving_demo(shlex.split(request.config.getoption("--scheduler"))[0]) as port:
        yield port


@pytest.fixture
def demo(demo_port):
    return f"http://127.0.0.1:{demo_port}/"


@pytest.fixture
def complaints():
    """What the console says, which includes each breach of the Content-Security-Policy."""
    return []


@pytest.fixture
def page(browser, complaints):
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        opened = context.new_page()
        opened.on("console", lambda said: said.type in ("error", "warning") and complaints.append(said.text))
        opened.on("pageerror", lambda error: complaints.append(str(error)))
        yield opened
    assert complaints == []


def forgive_failed_requests(page, complaints):
    page.close()
    assert complaints
    complaints[:] = [text for text in complaints if not text.startswith("Failed to load resource")]


@pytest.fixture
def visit(cluster, page):
    """Opens a page of the cluster's scheduler, and closes it before the scheduler stops."""
    yield lambda address="": page.goto(f"http://127.0.0.1:{cluster.port}/#/{address}")
    page.close()


def title(page):
    return page.get_by_role("heading", level=1)


def panel(page, name):
    return page.get_by_role("region", name=name, exact=True)


def rows(page, table, text=None):
    return page.get_by_role("table", name=table, exact=True).locator("tbody tr").filter(has_text=text)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(within, name):
    return within.get_by_role("link", name=name, exact=True)


def open_tab(page, name):
    link(page.get_by_role("navigation", name="Pages", exact=True), name).click()
    expect(title(page)).to_have_text(name)


def walk(page, url):
    """Goes through every page by its links, and stops at each once it shows data."""
    page.goto(url)
    expect(page.get_by_role("list", name="Resources")).to_contain_text("GPUs")
    expect(panel(page, "Pods").locator("canvas")).to_be_visible()
    expect(panel(page, "Why pods wait")).to_contain_text("No node fits")
    expect(panel(page, "Scheduler")).to_contain_text(re.compile(r"All \d+ checks pass"))
    expect(rows(page, "Queues").first).to_contain_text("root")
    yield "overview"

    link(page, "Who waits").click()
    expect(button(page, "Waiting")).to_have_attribute("aria-pressed", "true")
    expect(rows(page, "Applications").first).to_be_visible()
    yield "applications"
    page.get_by_role("searchbox").fill("genome")  # it fits no node, so it never ends
    expect(rows(page, "Applications")).to_have_count(1)
    rows(page, "Applications").get_by_role("link").first.click()
    expect(panel(page, "Why it waits").get_by_role("article").first).to_be_visible()
    expect(panel(page, "Timeline")).to_contain_text("Accepted")
    expect(rows(page, "Pods").first).to_contain_text("Waiting")
    yield "application"

    open_tab(page, "Queues")
    expect(rows(page, "Queues").first).to_be_visible()
    yield "queues"
    link(page.get_by_role("table"), "root").click()
    expect(rows(page, "Applications").first).to_be_visible()
    expect(panel(page, "Queues below").get_by_role("table")).to_be_visible()
    yield "queue"

    open_tab(page, "Nodes")
    expect(rows(page, "Nodes").first).to_be_visible()
    expect(page.get_by_role("figure")).to_be_visible()
    yield "nodes"
    page.get_by_role("figure").get_by_role("link").first.click()
    expect(panel(page, "Labels")).to_contain_text("topology.kubernetes.io/zone")
    yield "node"

    open_tab(page, "Users and groups")
    expect(rows(page, "Users and groups", "root.research").first).to_contain_text("CPU")
    yield "users"

    open_tab(page, "Events")
    expect(rows(page, "Events").first).to_be_visible()
    yield "events"

    open_tab(page, "Configuration")
    expect(page.get_by_role("textbox")).to_have_value(re.compile("partitions:"))
    yield "configuration"
    link(page, "Try a change").click()
    button(page, "Preview the effect").click()
    expect(panel(page, "Effect")).to_contain_text("Nothing would change")
    yield "editor"


def test_every_page_works_under_a_path_prefix_and_asks_nobody_else(page, demo_port):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    with Ingress(demo_port) as ingress:
        assert len(list(walk(page, ingress.url))) == 11
        page.close()
    assert [url for url in asked if not url.startswith(ingress.url)] == []


def test_every_page_fits_a_phone_in_the_dark(page, demo):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    too_wide = """[...document.querySelectorAll("html, .panel, .table")]
                  .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className)"""
    for name in walk(page, demo):
        assert page.evaluate(too_wide) == [], name


def test_the_theme_follows_the_system_until_one_is_chosen(page, demo):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return max(map(int, re.findall(r"\d+", colour))) < 64

    page.goto(demo)
    expect(button(page, "Use the dark theme")).to_be_visible()
    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    expect(button(page, "Use the light theme")).to_be_visible()
    assert is_dark()
    button(page, "Use the light theme").click()
    page.reload()
    expect(button(page, "Use the dark theme")).to_be_visible()
    assert not is_dark()


@pytest.mark.parametrize("fault", ["502", "hang up"])
def test_a_lost_server_is_announced_and_found_again(page, demo_port, complaints, fault):
    with Ingress(demo_port) as ingress:
        page.goto(f"{ingress.url}#/queues")
        expect(rows(page, "Queues").first).to_be_visible()
        ingress.fault = fault
        expect(page.get_by_role("alert")).to_contain_text("not answering. What you see is from")
        expect(rows(page, "Queues").first).to_be_visible()
        open_tab(page, "Nodes")
        expect(page.get_by_text("Waiting for the scheduler")).to_be_visible()
        ingress.fault = None
        expect(rows(page, "Nodes").first).to_be_visible()
        expect(page.get_by_role("alert")).to_have_count(0)
        forgive_failed_requests(page, complaints)


def test_a_hidden_tab_asks_for_nothing(page, demo):
    become = """(state) => {
        Object.defineProperty(document, "visibilityState", {value: state, configurable: true});
        document.dispatchEvent(new Event("visibilitychange", {bubbles: true}));
        window.requests = 0;
    }"""
    page.add_init_script("const ask = fetch; window.fetch = (...all) => (window.requests++, ask(...all))")
    page.goto(f"{demo}#/queues")
    expect(rows(page, "Queues").first).to_be_visible()
    page.evaluate(become, "hidden")
    consistently(lambda: page.evaluate("requests") == 0, "nothing is asked", 5)
    page.evaluate(become, "visible")
    eventually(lambda: page.evaluate("requests") > 0, "it asks again")


def test_the_keyboard_alone_finds_a_queue(page, demo):
    page.goto(demo)
    expect(title(page)).to_have_text("Overview")
    page.keyboard.press("Tab")
    expect(button(page, "Skip to the content")).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(title(page)).to_have_text("Queues")
    expect(page.get_by_role("main")).to_be_focused()
    page.keyboard.press("/")
    page.keyboard.type("root.etl")
    expect(rows(page, "Queues").first).to_contain_text("root.etl")
    page.keyboard.press("Tab")
    for _ in range(2):  # the focus outlasts updates
        with page.expect_response(re.compile("api/v1/queues")):
            pass
    page.keyboard.press("Enter")
    expect(title(page)).to_have_text("root.etl")


def test_events_pause_page_back_and_resume(page, demo):
    def newest():
        return page.request.get(f"{demo}api/v1/events?limit=1").json()["items"][0]["id"]

    def shown():
        return rows(page, "Events").all_text_contents()

    page.goto(f"{demo}#/events?level=detail")
    with page.expect_response(re.compile("before=")):
        button(page, "Pause").click()
    paused, then = shown(), newest()
    eventually(lambda: newest() > then, "something happens in the demo", 60)
    page.reload()
    expect(rows(page, "Events")).to_have_text(paused)
    button(page, "Older").click()
    eventually(lambda: shown() not in ([], paused), "older events are shown")
    page.go_back()
    expect(rows(page, "Events")).to_have_text(paused)
    button(page, "Resume").click()
    eventually(lambda: shown() not in ([], paused), "new events are shown")
    assert "before" not in page.url


def test_yunikorns_links_and_wrong_ones_land_somewhere(page, demo, complaints):
    for address, heading in {
        "dashboard": "Overview",
        "queues-v2": "Queues",
        "status": "Overview",
        "applications?partition=default&queue=root.etl&sort=nonsense&page=-1": "Applications",
        "nowhere": "No such page",
    }.items():
        page.goto(f"{demo}#/{address}")
        expect(title(page)).to_have_text(heading)
    assert complaints == []
    page.goto(f"{demo}#/applications?applicationId=long-gone")
    expect(title(page)).to_have_text("long-gone")
    expect(page.get_by_role("main")).to_contain_text("Finished applications are forgotten")
    expect(page.get_by_role("alert")).to_have_count(0)
    forgive_failed_requests(page, complaints)


def test_an_empty_cluster_says_what_to_do_and_then_fills_by_itself(page, cluster, visit):
    cluster.start(TEAMS, {"event.trackingEnabled": "false"})
    for address, advice in {
        "": "The cluster has no nodes",
        "nodes": "kubectl get nodes",
        "users": "A user appears with their first pod",
        "events": "Set event.trackingEnabled to true",
        "queues?search=nothing": "Search for fewer words",
        "applications": "Submit a pod with schedulerName: yunikorn",
    }.items():
        visit(address)
        expect(page.get_by_role("main")).to_contain_text(advice)
    cluster.add_node("n1")
    cluster.submit("first", "job", "root.etl", cpu="1500m", memory="1536Mi")
    expect(rows(page, "Applications", "job")).to_contain_text("1.5 cores, 1.5Gi")


def test_quotas_limits_and_the_reasons_for_waiting(page, cluster, visit):
    cluster.add_node("n1", "8")
    cluster.start(TEAMS)
    cluster.submit_many("load", 3, "root.etl")
    cluster.submit_many("train", 2, "root.ml", annotations=objects.user("ann"))
    cluster.submit("lost", "lost", "root.nowhere")
    cluster.submit("agent", schedulerName="other", nodeName="n1", cpu="500m")

    visit()
    cpu = "3 cores used, 0.5 cores used by other schedulers, at most 8 cores, 2 cores waiting"
    expect(page.get_by_role("list", name="Resources").get_by_role("img", name=cpu)).to_be_visible()
    expect(panel(page, "Why pods wait")).to_contain_text("User or group is at a limit")
    bar = "2 cores used, 1 core guaranteed, at most 2 cores, 1 core waiting"
    expect(rows(page, "Queues", "etl").get_by_role("img", name=bar)).to_be_visible()
    link(page, "etl").click()
    expect(panel(page, "Properties")).to_contain_text("application.sort.policyfair")
    expect(rows(page, "Applications")).to_have_count(1)

    link(page, "load").click()
    expect(panel(page, "Why it waits")).to_contain_text("Queue root.etl may use 2 cores")
    page.get_by_role("button", name=re.compile("^Why load-")).click()
    page.reload()
    expect(panel(page, "Pods").get_by_role("article")).to_contain_text("Queue is at its maximum")
    link(page, "n1").first.click()
    expect(rows(page, "Pods", "agent")).to_contain_text("foreign")

    open_tab(page, "Users and groups")
    expect(rows(page, "Users and groups").first).to_contain_text("annat a limit")
    link(page, "ann").click()
    expect(rows(page, "Applications")).to_contain_text(["train"])
    page.get_by_role("button", name="User: ann").click()
    expect(rows(page, "Applications")).to_have_count(3)
    button(page, "Rejected").click()
    expect(rows(page, "Applications")).to_have_count(1)
    link(page, "lost").click()
    expect(page.get_by_role("alert")).to_contain_text("It was rejected")
    expect(panel(page, "What the placement rules did")).to_contain_text("provided")


def test_a_gang_shows_its_progress_and_marks_its_placeholders(page, cluster, visit):
    cluster.add_node("n1", "8")
    cluster.start(queues("[{name: spark}]"))
    gang = objects.gang("driver", {"driver": (1, "1"), "executor": (3, "1")})
    cluster.submit("driver", "job", "root.spark", annotations=gang)
    cluster.node_of("driver")
    visit("applications/job")
    expect(rows(page, "Task groups", "executor").get_by_role("cell")).to_have_text(
        [re.compile("^executor"), "0 / 3", "0", "0", "3", "0", "0"]
    )
    expect(rows(page, "Pods").get_by_text("placeholder", exact=True)).to_have_count(3)
    cluster.submit("executor", "job", "root.spark", annotations=objects.member("executor"))
    expect(rows(page, "Task groups", "executor").get_by_role("cell")).to_have_text(
        [re.compile("^executor"), "1 / 3", "0", "0", "2", "1", "0"]
    )
    expect(rows(page, "Pods").get_by_text("placeholder", exact=True)).to_have_count(2)


def test_a_preemption_shows_on_the_node_and_on_both_sides(page, cluster, visit):
    cluster.add_node("n1", "1")
    owed = "{name: owed, resources: {guaranteed: {vcore: 1}}, properties: {preemption.delay: 1s}}"
    cluster.start(queues(f"[{{name: greedy}}, {owed}]"))
    cluster.submit("victim", "greedy", "root.greedy", labels={"test/slow-exit": "true"})
    cluster.node_of("victim")
    visit("nodes/n1")
    cluster.submit("claimant", "owed", "root.owed")
    expect(rows(page, "Nominated pods", "claimant")).to_contain_text(
        "It is preempting on n1, and waits for 1 pod to go"
    )
    expect(rows(page, "Pods", "/victim")).to_contain_text("Preempted")
    for application in ("greedy", "owed"):
        visit(f"applications/{application}")
        expect(title(page)).to_have_text(application)
        expect(rows(page, "Preemptions").first).to_contain_text(f"Preempted by {cluster.namespace}/claimant")


def test_many_nodes_are_paged_searched_and_mapped(page, cluster, visit):
    for index in range(60):
        cluster.add_node(f"n{index:02}", labels={"rack": "odd" if index % 2 else "even"})
    cluster.start(TEAMS)
    cluster.submit("big", "big", "root.ml", cpu="3", nodeSelector={"kubernetes.io/hostname": "n02"})
    visit("nodes")
    expect(page.get_by_text("1\N{EN DASH}50 of 60")).to_be_visible()
    button(page, "Next").click()
    page.reload()
    expect(rows(page, "Nodes")).to_have_count(10)
    page.get_by_label("Order").select_option("fullest")
    expect(rows(page, "Nodes").first).to_contain_text("n02")

    page.get_by_role("application").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("figure").get_by_role("status")).to_have_text("n02 75%")
    page.keyboard.press("Enter")
    expect(title(page)).to_have_text("n02")
    page.go_back()
    page.get_by_role("application").click(position={"x": 3, "y": 3})
    expect(title(page)).to_have_text("n00")
    page.go_back()

    page.get_by_role("searchbox").fill("rack=odd")
    expect(rows(page, "Nodes")).to_have_count(30)
    expect(page.get_by_role("figure").get_by_role("link")).to_have_count(30)


def test_tenants_names_stay_text(page, cluster, visit):
    application, user = f"a/b?c=%2F&d#{MARKUP}", f"team/a#b:{'c' * 200}"
    cluster.add_node("n1")
    cluster.start(queues(f"[{{name: open, properties: {{note: '{MARKUP}'}}}}]"))
    annotations = {objects.YK + "app-id": application, **objects.user(user, MARKUP)}
    cluster.submit("runs", queue="root.open", annotations=annotations)
    cluster.submit("waits", queue="root.open", annotations=annotations, cpu="64")
    cluster.submit("lost", "lost", annotations={objects.YK + "queue": MARKUP})
    cluster.node_of("runs")

    page.set_viewport_size(PHONE)
    visit("applications")
    link(page, application).click()
    expect(title(page)).to_have_text(application)
    expect(rows(page, "Pods")).to_have_count(2)
    expect(panel(page, "Why it waits").get_by_role("article")).to_be_visible()
    for address, text in {
        f"applications/{quote(application, '')}": user,
        "applications/lost": "<img src=x",
        f"applications?user={quote(user, '')}": application,
        "queues/root.open": "<img src=x",
        "nodes/n1": application,
        "users": user,
        "events": application,
    }.items():
        visit(address)
        expect(page.get_by_role("main")).to_contain_text(text)
        expect(page.locator("main img")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], address


def test_a_refused_configuration_and_a_draining_queue_stand_out(page, cluster, visit):
    cluster.add_node("n1")
    cluster.start(TEAMS)
    cluster.submit("stays", "job", "root.etl")
    cluster.node_of("stays")
    cluster.reload(queues("[{name: ml}]"))
    cluster.configure(queues("[{name: ml, resources: {max: {vcore: lots}}}]"))
    visit()
    expect(rows(page, "Queues", "etl")).to_contain_text("draining")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("refused.*lots", re.S))
    cluster.reload(TEAMS)
    expect(page.get_by_role("alert")).to_have_count(0)
