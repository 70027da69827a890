"""Times each page of the web UI until it is usable, on the small demo and on a large one."""

import argparse
import json
import statistics
import sys
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "e2e"))

from kit.browser import chromium, serving_demo
from kit.process import eventually

# Resolves to the time since navigation began, at the end of the first frame in which the page has all its data.
WATCH = """
window.usable = new Promise((resolve) => {
  const look = () => {
    const complete = document.querySelector(%s) && !document.querySelector("[aria-busy]");
    if (complete) setTimeout(() => resolve(performance.now()));
    else requestAnimationFrame(look);
  };
  look();
});
"""


def get(url: str) -> Any:
    with urllib.request.urlopen(url) as response:
        return json.load(response)


def pages_of(base: str) -> dict[str, tuple[str, str]]:
    """By title: the address, and a selector that matches once the page has begun to show data."""
    application = get(f"{base}api/v1/applications?sort=waiting&limit=1")["items"][0]["id"]
    node = get(f"{base}api/v1/nodes?sort=fullest&limit=1")["items"][0]["name"]
    gpu_node = get(f"{base}api/v1/nodes?search=pool=gpu&limit=1")["items"][0]["name"]
    gang = eventually(lambda: get(f"{base}api/v1/applications?search=llm-")["items"], "the 64-GPU job has come", 300)[
        0
    ]["id"]
    return {
        "Overview": ("", "main:has(canvas) td"),
        "Queues": ("queues", "td"),
        "Queue `root`": ("queues/root", "td"),
        "Applications": ("applications", "td"),
        "Application with most pods waiting": (f"applications/{urllib.parse.quote(application, '')}", ".timeline"),
        "Nodes": ("nodes", "main:has(.heat-map) td"),
        "Nodes, with a gang lit": (f"nodes?application={gang}", "main:has(.heat-map)"),
        "Nodes, searched by a pod": (f"nodes?search=gpu-exporter-{gpu_node}", "main:has(.heat-map) td"),
        "Node": (f"nodes/{node}", ".gauges"),
        "Timeline": ("timeline", ".chart-row"),
        "Timeline by rack": ("timeline?level=rack", ".chart-row"),
        "Timeline by zone": ("timeline?level=topology.kubernetes.io/zone", ".chart-row"),
        "Users and groups": ("users", "td"),
        "Usage": ("usage", "td"),
        "Events": ("events", "td"),
        "Configuration": ("configuration", "textarea"),
    }


def milliseconds_until_usable(browser: Browser, url: str, selector: str) -> float:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.add_init_script(WATCH % json.dumps(selector))
        page.goto(url)
        return float(page.evaluate("window.usable"))


def measure(browser: Browser, binary: str, scale: int, repeat: int) -> dict[str, list[float]]:
    with serving_demo(binary, "--scale", str(scale)) as port:
        base = f"http://127.0.0.1:{port}/"
        overview = get(f"{base}api/v1/overview")
        print(f"Scale {scale}: {overview['nodes']} nodes, {overview['runningPods'] + overview['waitingPods']} pods")
        times: dict[str, list[float]] = {}
        for _ in range(repeat):
            for title, (address, selector) in pages_of(base).items():
                times.setdefault(title, []).append(milliseconds_until_usable(browser, f"{base}#/{address}", selector))
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--scale", type=int, default=500)
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()
    with chromium() as browser:
        small, large = (measure(browser, options.binary, scale, options.repeat) for scale in (1, options.scale))
    print("\n| Page | Small, ms | Large, ms | Slowest large | Ratio |\n|---|--:|--:|--:|--:|")
    for title in small:
        few, many = statistics.median(small[title]), statistics.median(large[title])
        print(f"| {title} | {few:.0f} | {many:.0f} | {max(large[title]):.0f} | {many / few:.1f} |")


if __name__ == "__main__":
    main()
