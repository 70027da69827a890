"""A real Prometheus on loopback."""

import json
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any

from .api import Json
from .control_plane import program
from .process import Process, eventually, free_port


class Prometheus:
    def __init__(self, folder: Path, target_port: int, rules: Path) -> None:
        """Scrapes a scheduler and evaluates the rules, twice a second."""
        self.port = free_port()
        target = {"targets": [f"127.0.0.1:{target_port}"]}
        config = folder / "prometheus.yml"
        config.write_text(
            json.dumps(
                {
                    "global": {"scrape_interval": "500ms", "evaluation_interval": "500ms"},
                    "rule_files": [str(rules)],
                    "scrape_configs": [
                        {"job_name": "alicorn", "metrics_path": "/ws/v1/metrics", "static_configs": [target]}
                    ],
                }
            )
        )
        command = [
            program("prometheus"),
            f"--config.file={config}",
            f"--storage.tsdb.path={folder / 'data'}",
            f"--web.listen-address=127.0.0.1:{self.port}",
        ]
        self.server = Process(command, folder / "prometheus.log")

    def __enter__(self) -> "Prometheus":
        try:
            eventually(self._scraped, "Prometheus has scraped the scheduler", 60)
        except BaseException:
            self.server.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.server.kill()

    def _scraped(self) -> bool:
        self.server.assert_alive()
        try:
            return bool(self.query("up == 1"))
        except OSError:
            return False

    def get(self, path: str, **parameters: str) -> Any:
        url = f"http://127.0.0.1:{self.port}/api/v1/{path}?{urllib.parse.urlencode(parameters)}"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=10) as response:
            return json.load(response)["data"]

    def query(self, expression: str) -> list[Json]:
        return list(self.get("query", query=expression)["result"])

    def values(self, expression: str) -> list[float]:
        return [float(series["value"][1]) for series in self.query(expression)]

    def rules(self) -> list[Json]:
        return [rule for group in self.get("rules")["groups"] for rule in group["rules"]]
