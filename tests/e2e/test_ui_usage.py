"""The web UI's page of usage agrees with the command line."""

import csv
import io
import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

import test_access
import test_ui
from contract import checked
from kit.cluster import queues
from kit.objects import user
from kit.process import eventually
from test_access import MARK, ui_of
from test_ui import MARKUP, PHONE, button, forgive_failed_requests, link, open_tab, panel, rows

browser, complaints, page, visit = test_ui.browser, test_ui.complaints, test_ui.page, test_ui.visit
authorities, site, leader = test_access.authorities, test_access.site, test_access.leader

QUEUES = queues(
    "[{name: etl}, {name: ml, properties: {alicorn.fairshare.halfLife: 1h},"
    "  queues: [{name: a, resources: {guaranteed: {vcore: 4}}}, {name: b}]}]"
)
FORMULA = "=1+1;@x"


def day(days_from_today):
    return (datetime.now(UTC) + timedelta(days=days_from_today)).date().isoformat()


def usage(cluster, query=""):
    return checked("/api/v1/usage", *cluster.http(f"/api/v1/usage?{query}"))


@pytest.fixture
def used(cluster):
    """Three users' pods have run since before the scheduler's start: for about an hour, or for three days."""
    cluster.add_node("n1", "16")
    for name, queue, who, cpu, hours in (
        ("long", "root.ml.a", "ann", "2", 72),
        ("odd", "root.etl", FORMULA, "4", 1),
        ("markup", "root.etl", MARKUP, "1", 1),
    ):
        cluster.submit(name, name, queue, cpu=cpu, annotations=user(who), nodeName="n1")
        eventually(lambda name=name: cluster.pod(name)["status"]["phase"] == "Running", "it runs")
        bound = (datetime.now(UTC) - timedelta(hours=hours)).strftime("%Y-%m-%dT%H:%M:%SZ")
        condition = {"type": "PodScheduled", "status": "True", "lastTransitionTime": bound}
        cluster.api.patch(cluster.pod_path(name) + "/status", {"status": {"conditions": [condition]}})
    cluster.start(QUEUES)
    eventually(lambda: len(usage(cluster, "by=user")["rows"]) == 3, "all are counted", 90)
    return cluster


def download(page):
    with page.expect_download() as started:
        link(page, "Download CSV").click()
    return started.value.suggested_filename, started.value.path().read_text()


def test_a_period_lives_in_the_address_and_its_csv_is_the_command_lines(used, cli, page, visit):
    first, after = day(-2), day(-1)
    visit()
    open_tab(page, "Usage")
    expect(rows(page, "Usage")).to_have_text([re.compile("^root.etl"), re.compile("^root.ml.a")])
    page.get_by_label("First day").fill(first)
    page.get_by_label("Last day").fill(first)
    expect(page).to_have_url(re.compile(f"#/usage\\?from={first}&to={after}$"))
    page.reload()
    expect(page.get_by_label("Last day")).to_have_value(first)
    expect(rows(page, "Usage").get_by_role("cell")).to_have_text(["root.ml.a", "48.00100%", "1.50100%", "24.00100%"])
    expect(rows(page, "Missing spans")).to_contain_text(["Pods that ended in this span"])

    cli.flags = ["--server", f"127.0.0.1:{used.port}"]
    name, text = download(page)
    assert name == f"usage-by-queue-{first}-{after}.csv"
    assert text == cli("usage", "--from", first, "--to", after, "-o", "csv")
    assert "root.ml.a,vcore,48.000000,core-hours," in text

    page.get_by_label("Period").select_option("All on record")
    expect(page).to_have_url(re.compile("#/usage$"))
    expect(page.get_by_label("First day")).to_have_value("")
    page.go_back()
    expect(page.get_by_label("First day")).to_have_value(first)


def test_users_are_sorted_and_searched_and_their_names_stay_text(used, page, visit):
    visit("usage")
    button(page, "Users").click()
    page.get_by_label("Order").select_option("By Core-hours")
    expect(rows(page, "Usage").get_by_role("link")).to_have_text(["ann", FORMULA, MARKUP])
    assert {row["user"] for row in csv.DictReader(io.StringIO(download(page)[1]))} - {""} == {
        "ann",
        "'=1+1;'@x",
        MARKUP,
    }
    page.get_by_role("searchbox").fill("ANN")
    expect(rows(page, "Usage")).to_have_count(1)
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_queues_that_go_by_their_past_use_show_their_share(used, cli, page, visit):
    def shares():
        return {each["queue"]: each["share"] for each in usage(used)["shares"]}

    eventually(lambda: shares()["root.ml.a"] > 0, "root.ml.a has a past")
    assert shares().keys() == {"root.ml.a", "root.ml.b"}
    visit("usage")
    expect(rows(page, "Decayed shares")).to_have_text([re.compile(r"^root.ml.a\d+\.\d%1h$"), "root.ml.b0.0%1h"])
    cli.flags = ["--server", f"127.0.0.1:{used.port}"]
    assert re.search(r"DECAYED SHARE.*\nroot.ml.a +\d+\.\d% +1h\nroot.ml.b +0.0% +1h\n", cli("usage"))


def test_a_queue_that_is_gone_has_no_link(used, page, visit):
    for name in ("odd", "markup"):
        used.delete(name)
    used.configure(queues("[{name: ml, queues: [{name: a}]}]"))
    visit("usage")
    expect(link(rows(page, "Usage"), "root.ml.a")).to_be_visible()
    eventually(lambda: usage(used)["rows"][0].get("queueIsAbsent"), "root.etl is gone", 90)
    page.reload()
    expect(rows(page, "Usage", "root.etl")).to_be_visible()
    expect(link(page, "root.etl")).to_have_count(0)


def test_a_bad_day_is_named_with_its_fix(cluster, cli, page, visit, complaints):
    cluster.start(queues())
    cli.flags = ["--server", f"127.0.0.1:{cluster.port}"]
    assert cli.error("usage", "--from", "2026-13-01").endswith(
        'from "2026-13-01" is not a date: write a day in UTC as YYYY-MM-DD, such as 2026-11-01\n'
    )
    visit("usage?from=soon")
    expect(page.get_by_text('From "soon" is not a date')).to_be_visible()
    expect(link(page, "Download CSV")).to_have_count(0)
    page.get_by_label("Last day").fill(day(-3))
    page.get_by_label("First day").fill(day(-2))
    expect(page.get_by_text("The first day is after the last")).to_be_visible()
    page.get_by_label("Period").select_option("Today")
    expect(page.get_by_text("No usage is on record for this period")).to_be_visible()
    expect(panel(page, "Decayed shares")).to_contain_text("alicorn.fairshare.halfLife")
    forgive_failed_requests(page, complaints)


def test_a_tenant_sees_and_downloads_only_their_own_usage_and_events(cli, site, leader, page):
    eventually(lambda: len(usage(site.cluster, "by=user")["rows"]) == 2, "both tenants are counted", 90)
    with ui_of(cli, site, "ann") as anns:
        page.goto(f"{anns}#/usage?by=user")
        expect(rows(page, "Usage").get_by_role("link")).to_have_text(["ann"])
        expect(page.locator("main")).to_contain_text("the pods of your namespaces")
        text = download(page)[1]
        assert "\nann,vcore," in text
        assert MARK not in text + page.content()
        page.close()

    for flags in (["--queue", "root.shared"], ["--node", "n1"]):
        text = cli("events", *flags)
        assert f"pod {site.anns}/job-0 placed" in text
        assert MARK not in text
    for flags in (["--app", "zq-job-0"], ["-n", site.bobs], ["--pod", "zq-pod-0"], ["--for", "user/zq-bob"]):
        assert cli.run("events", *flags) == (0, "", "No events found.\n")
    assert "root.shared" in cli("explain", "job")
    assert MARK not in cli.error("explain", "zq-job-0").replace("zq-job-0", "")
