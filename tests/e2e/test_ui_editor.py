"""The queue file's editor in Chromium, and its agreement with `alicorn validate` and `alicorn plan`."""

import json
import re

import pytest
from playwright.sync_api import expect

import test_ui
from contract import checked
from kit.cluster import queues
from kit.process import eventually
from test_ui import TEAMS, button, link, open_tab, panel, rows

browser, complaints, page, visit = test_ui.browser, test_ui.complaints, test_ui.page, test_ui.visit
demo, demo_port = test_ui.demo, test_ui.demo_port

FILE = """\
partitions:
  - name: default
    queues:
      - name: root
        submitacl: "*"
        queues:
          - name: etl
            resources:
              max: {vcore: 4}
          - name: ml
            maxapplications: 2
"""
BROKEN = FILE.replace("{vcore: 4}", "{vcore: 4").replace("maxapplications: 2", "maxapplications: many")


def editor(page):
    return page.get_by_role("textbox", name="The file to check")


def replace_text(page, text):
    editor(page).press("Control+a")
    page.keyboard.insert_text(text)


def expect_text(page, text):
    """For a short text, since CodeMirror draws only the lines in sight."""
    eventually(lambda: editor(page).locator(".cm-line").all_text_contents() == text.split("\n"), f"the text is {text}")


def marked_numbers(page):
    return page.locator(".cm-gutterElement.cm-bad")


def test_a_syntax_error_is_marked_on_its_line_and_hides_no_other(page, demo, cli, tmp_path):
    page.goto(f"{demo}#/configuration/editor")
    replace_text(page, BROKEN)
    expect(marked_numbers(page)).to_have_text(["9", "11"])
    expect(page.locator(".cm-line.cm-bad").first).to_have_text("max: {vcore: 4")
    expect(panel(page, "Check").locator("code")).to_have_text("max: {vcore: 4}")

    (tmp_path / "broken.yaml").write_text(BROKEN)
    errors = json.loads(cli.run("validate", "-o", "json", tmp_path / "broken.yaml")[1])["errors"]
    assert [error["line"] for error in errors] == [9, 11]
    expect(panel(page, "Check").get_by_role("listitem")).to_contain_text([error["cause"] for error in errors])

    button(page, "Line 9").click()
    page.keyboard.press("End")
    page.keyboard.type("}")
    expect(marked_numbers(page)).to_have_text(["11"])
    replace_text(page, FILE.replace("name: etl", "name: a: b"))
    expect(panel(page, "Check")).to_contain_text("The rest of the file is not checked")


def test_it_highlights_in_both_themes_within_the_policy_and_loads_only_on_its_page(page, demo):
    def colour_of(text):
        word = editor(page).get_by_text(text, exact=True).first
        return [int(part) for part in re.findall(r"\d+", word.evaluate("(word) => getComputedStyle(word).color"))]

    asked = []
    page.on("request", lambda request: asked.append(request.url))
    reply = page.goto(f"{demo}#/configuration")
    assert "style-src 'self';" in reply.headers["content-security-policy"]
    expect(page.get_by_role("textbox")).to_have_value(re.compile("partitions:"))
    assert f"{demo}editor.js" not in asked

    link(page, "Try a change").click()
    replace_text(page, FILE)
    light = colour_of("submitacl")
    assert light != colour_of('"*"')
    page.emulate_media(color_scheme="dark")
    assert sum(colour_of("submitacl")) > sum(light)
    assert page.locator("style").count() == 0
    assert "/*! @codemirror/view\n\nMIT License" in page.request.get(f"{demo}editor.js").text()


def test_tab_indents_and_after_escape_leaves(page, demo):
    page.goto(f"{demo}#/configuration/editor")
    replace_text(page, "a: 1")
    page.keyboard.press("Tab")
    expect_text(page, "  a: 1")
    page.keyboard.press("Control+a")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(editor(page)).not_to_be_focused()
    expect_text(page, "  a: 1")


def test_undo_brings_the_draft_back_after_a_reset(page, cluster, visit):
    cluster.start(FILE)
    visit("configuration/editor")
    expect_text(page, FILE)
    replace_text(page, BROKEN)
    button(page, "Back to the file in force").click()
    expect_text(page, FILE)
    page.keyboard.press("Control+z")
    expect_text(page, BROKEN)
    expect(panel(page, "Check")).to_contain_text("2 errors")

    button(page, "Back to the file in force").click()
    open_tab(page, "Configuration")
    link(page, "Try a change").click()
    expect_text(page, FILE)
    button(page, "Undo").click()
    expect_text(page, BROKEN)


def test_a_refused_file_opens_with_its_errors_even_over_a_draft(page, cluster, visit):
    cluster.start(FILE)
    visit("configuration/editor")
    draft = FILE.replace("etl", "draft")
    replace_text(page, draft)
    cluster.configure(BROKEN)
    expect(button(page, "Open the refused text")).to_be_visible()
    expect_text(page, draft)

    open_tab(page, "Configuration")
    link(page.get_by_role("alert"), "editor").click()
    expect_text(page, BROKEN)
    expect(marked_numbers(page)).to_have_text(["9", "11"])
    expect(panel(page, "Check")).to_contain_text("2 errors")
    button(page, "Undo").click()
    expect_text(page, draft)
    button(page, "Back to the file in force").click()
    expect_text(page, FILE)

    cluster.reload(FILE)
    expect(button(page, "Open the refused text")).to_have_count(0)


def test_a_refused_setting_opens_as_its_manifest(page, cluster, visit):
    cluster.start(FILE)
    cluster.configure(FILE, {"service.volumeBindTimeout": "soon"})
    eventually(lambda: "refusedText" in cluster.rest("/api/v1/configuration"), "the refusal is known")
    checked("/api/v1/configuration", *cluster.http("/api/v1/configuration"))
    visit("configuration/editor")
    expect(panel(page, "The refused text").locator(".cm-line.cm-bad")).to_have_text('service.volumeBindTimeout: "soon"')
    expect(panel(page, "Check")).to_contain_text("1 error")


def preview(page, text):
    replace_text(page, text)
    expect(panel(page, "Effect")).to_contain_text("See what this file would do")
    button(page, "Preview the effect").click()


@pytest.fixture
def crowded(cluster):
    """The pods of root.a come first by name, and are more than a preview lists."""
    cluster.add_node("n1", "300", memory="64Gi", extra={"pods": "300"})
    cluster.start(queues("[{name: a}, {name: z}]"))
    cluster.submit_many("a", 212, "root.a")
    cluster.submit_many("z", 4, "root.z")
    cluster.settles_at("", 216, 120)
    return cluster


def test_a_preview_of_many_victims_shows_every_queue_and_is_dated(page, crowded, visit, cli, tmp_path):
    capped = "resources: {max: {vcore: 2}}, properties: {quota.preemption.delay: 1s}"
    file = queues(f"[{{name: a, {capped}}}, {{name: z, {capped}}}]", "preemption: {quotapreemptionenabled: true}")
    visit("configuration/editor")
    preview(page, file)
    expect(rows(page, "Queues whose pods would be preempted")).to_contain_text(["root.a210210 cores", "root.z22 cores"])
    expect(rows(page, "Pods that would be preempted")).to_have_count(200)
    expect(rows(page, "Pods that would be preempted", "root.z")).to_have_count(2)
    expect(panel(page, "Effect")).to_contain_text(
        re.compile(r"For the cluster as it was at .*\d\d:\d\d:\d\d, \d+s ago")
    )

    (tmp_path / "new.yaml").write_text(file)
    cli.use(crowded)
    report = cli("plan", tmp_path / "new.yaml")
    assert re.match(r"The cluster as of \d{4}-", report)
    assert re.findall(r"(root\.\w) +(\d+) to preempt", report) == [("root.a", "210"), ("root.z", "2")]
    assert report.count(f"{crowded.namespace}/z-") == 2


def test_a_preview_says_that_nobody_is_affected_and_what_the_nodes_lack(page, cluster, visit, cli, tmp_path):
    cluster.add_node("n1", "8")
    cluster.start(FILE)
    file = FILE.replace("max: {vcore: 4}", "guaranteed: {vcore: 12250m, example.com/fpga: 1}")
    said = ["No pod is affected now", "No node has example.com/fpga", "12.25 cores in all, but the nodes have 8 cores"]
    (tmp_path / "new.yaml").write_text(file)
    cli.use(cluster)
    report = cli("plan", tmp_path / "new.yaml")
    visit("configuration/editor")
    preview(page, file)
    for words in said:
        assert words in report
        expect(panel(page, "Effect")).to_contain_text(words)


def test_the_editor_finds_errors_previews_and_changes_nothing(page, cluster, visit):
    cluster.add_node("n1", "8")
    cluster.start(TEAMS)
    cluster.submit_many("load", 3, "root.etl")
    cluster.await_pending("root.etl", 1)
    visit("configuration/editor")
    text = page.get_by_role("textbox")
    expect(text).to_have_text(TEAMS)
    file = FILE[: FILE.index("          - name: ml")].replace("vcore: 4", "vcore: lots")
    replace_text(page, "\N{BYTE ORDER MARK}" + file.replace("\n", "\r\n"))
    expect(panel(page, "Check")).to_contain_text("1 error")
    expect(button(page, "Preview the effect")).to_be_disabled()
    button(page, "Line 9").click()
    selected = text.evaluate("(content) => content.getRootNode().getSelection().toString()")
    assert selected.strip() == "max: {vcore: lots}"

    page.keyboard.insert_text("              max: {vcore: 3}")
    button(page, "Preview the effect").click()
    expect(panel(page, "Queues")).to_contain_text("resources.max.vcore: 2 3")
    expect(panel(page, "Queues")).to_contain_text("root.mlremoved")
    expect(rows(page, "Pods that would start")).to_contain_text(["load-"])
    cluster.settles_at("load", 2)

    open_tab(page, "Configuration")
    expect(text).to_have_value(TEAMS)
    link(page, "Try a change").click()
    expect(text).to_contain_text("vcore: 3")
    button(page, "Back to the file in force").click()
    expect(text).to_have_text(TEAMS)
