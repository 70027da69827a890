"""The timeline in Chromium."""

import re

import pytest
from playwright.sync_api import expect

import test_ui
from contract import checked
from kit import objects
from kit.process import eventually
from test_ui import MARKUP, PHONE, button, link, open_tab, rows, title

browser, complaints, page, visit = test_ui.browser, test_ui.complaints, test_ui.page, test_ui.visit
demo, demo_port = test_ui.demo, test_ui.demo_port


def runs_for(limit):
    return {"annotations": {"alicorn.runtime": limit}}


def chart_row(page, name):
    return page.get_by_role("figure").get_by_role("group", name=name, exact=True)


def timeline(cluster):
    return checked("/api/v1/timeline", *cluster.http("/api/v1/timeline"))


@pytest.fixture
def scene(cluster):
    """On n1, `large` waits for `running` while `short` fills the gap. On n2, `endless` runs beside a foreign pod."""
    cluster.add_node("n1", "4", labels={"rack": "r1"})
    cluster.add_node("n2", "2", labels={"rack": "r1"})
    cluster.submit("agent", schedulerName="other", nodeName="n2")
    cluster.start(test_ui.queues("[{name: default}]"), {"alicorn.topology.levels": "rack"})
    cluster.submit("endless", "endless", nodeSelector={"kubernetes.io/hostname": "n2"})
    cluster.submit("running", "running", cpu="2", **runs_for("4h"))
    cluster.node_of("endless")
    cluster.node_of("running")
    cluster.submit("large", "large", cpu="4", **runs_for("1h"))
    eventually(lambda: any(bar["kind"] == "planned" for bar in timeline(cluster)["items"][0]["bars"]), "it holds", 60)
    cluster.submit("short", "short", **runs_for("2h"))
    cluster.node_of("short")
    return cluster


def test_bars_lie_where_their_times_and_sizes_say(page, scene, visit):
    visit("timeline")
    n1 = chart_row(page, "n1")
    expect(n1.locator(".kind-backfilled")).to_have_text("short 1 core")
    running, short, large, held, plot = (
        n1.locator(part).bounding_box()
        for part in (
            *(f".kind-{kind} .lane-run" for kind in ("running", "backfilled", "planned")),
            *(".lane-wait", ".row-plot"),
        )
    )
    hour = plot["width"] / 8  # six hours ahead, and two back

    def near(value):
        return pytest.approx(value, abs=hour / 10)

    assert [bar["width"] for bar in (running, short, held, large)] == near([4 * hour, 2 * hour, 4 * hour, hour])
    assert [held["x"], large["x"]] == near([plot["x"] + 2 * hour, running["x"] + running["width"]])
    assert [bar["height"] / plot["height"] for bar in (running, short, large)] == pytest.approx([0.5, 0.25, 1], 0.05)
    expect(chart_row(page, "n2").locator(".end-unknown")).to_contain_text(["endless", "Other schedulers"])
    expect(chart_row(page, "large")).to_contain_text("starts in 3h 5")

    page.get_by_label("Grouping").select_option("rack")
    expect(chart_row(page, "r1")).to_contain_text("2 nodes, 6 cores")
    expect(chart_row(page, "r1").locator(".lane")).to_have_count(5)
    page.go_back()
    button(page, "With holds").click()
    expect(page.locator(".of-node")).to_contain_text(["n1"])
    expect(page.locator(".of-node")).to_have_count(1)


def test_the_keyboard_and_the_table_tell_what_the_chart_does(page, scene, visit):
    visit("timeline?application=short")
    expect(page.locator(".lane.lit")).to_have_text(["short 1 core"])
    said = page.get_by_role("figure").get_by_role("status")
    page.get_by_role("application").focus()
    expect(said).to_contain_text("large: Holds room; 4 cores")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowRight")
    expect(said).to_have_text(re.compile("^short on n1: Backfilled; 1 core; started at .*; ends at .*, in 1h 5"))
    page.keyboard.press("Enter")
    expect(title(page)).to_have_text("short")
    page.go_back()
    button(page, "Table").click()
    expect(rows(page, "Jobs")).to_have_count(6)
    expect(rows(page, "Jobs", "short")).to_contain_text("n1Backfilled1 core")
    expect(rows(page, "Jobs", "endless")).to_contain_text("No known end")
    expect(rows(page, "Jobs", "largen1")).to_contain_text(re.compile("Planned to start at .*, in 3h 5"))
    visit("timeline?application=never")
    expect(page.get_by_role("main")).to_contain_text("never does not wait, and has no pods in these rows")


def test_a_tenants_name_stays_text_and_fits_a_phone(page, cluster, visit):
    application = f"a/b?c#{MARKUP}{'x' * 150}"
    cluster.add_node("n1")
    cluster.start()
    for name, cpu in (("runs", "1"), ("waits", "64")):
        cluster.submit(name, annotations={objects.YK + "app-id": application}, cpu=cpu)
    cluster.node_of("runs")
    page.set_viewport_size(PHONE)
    visit("timeline")
    expect(chart_row(page, application)).to_contain_text("no known start")
    expect(page.locator("main img")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    chart_row(page, "n1").locator(".lane-run").click()
    expect(title(page)).to_have_text(application)


def test_the_demo_shows_the_64_gpu_job_on_its_rack(page, demo):
    page.goto(demo)
    open_tab(page, "Timeline")
    page.get_by_label("Grouping").select_option("rack")
    rack = chart_row(page, "zone-1 / rack-1")
    expect(rack.locator(".kind-planned")).to_have_text(re.compile(r"llm-\d+ 64 GPUs"), timeout=200_000)
    expect(rack.locator(".kind-backfilled").first).to_contain_text("eval-", timeout=200_000)
    job = rack.locator(".kind-planned").text_content().split()[0]
    page.goto(f"{demo}#/nodes?application={job}")
    expect(page.get_by_role("figure").locator("a.lit")).to_have_count(4)
    link(page, "See it on the timeline").click()
    expect(page.locator(".of-node .lane.lit")).to_have_count(4)
