"""The command line lets a kubeconfig's exec plugin talk to the user, as kubectl does."""

import json
import os
import pty
import subprocess
import sys

import pytest

from operating import EXEC_V1

# Shows a code, as a device-code login does, and asks for the token if it may.
LOGIN = """
import json, os, sys
told = json.loads(os.environ["KUBERNETES_EXEC_INFO"])
print("Enter the code 1234 in your browser.", file=sys.stderr, flush=True)
token = input() if told["spec"]["interactive"] else open(sys.argv[1]).read()
print(json.dumps({"apiVersion": told["apiVersion"], "kind": "ExecCredential", "status": {"token": token}}))
"""


@pytest.fixture
def log_in(cluster, cli, tmp_path):
    """Starts a command whose plugin has that interactiveMode, and returns it with the token that it needs."""
    config = json.loads(cluster.plane.kubeconfig.read_text())
    token = config["users"][0]["user"]["token"]
    os.mkfifo(tmp_path / "browser")

    def start(mode, stdin):
        plugin = {"apiVersion": EXEC_V1, "command": sys.executable, "args": ["-c", LOGIN, str(tmp_path / "browser")]}
        config["users"][0]["user"] = {"exec": {**plugin, "interactiveMode": mode}}
        (tmp_path / "kubeconfig").write_text(json.dumps(config))
        command = ["setsid", "--wait", *["--ctty"] * os.isatty(stdin), cli.binary, "snapshot"]
        env = {**cli.env, "KUBECONFIG": str(tmp_path / "kubeconfig")}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, stdin=stdin, env=env, text=True, **pipes), token

    return start


@pytest.fixture
def terminal():
    ends = pty.openpty()
    yield ends
    for end in ends:
        os.close(end)


def succeeds(command):
    output, errors = command.communicate(timeout=60)
    assert (command.returncode, errors) == (0, "")
    return "Namespace" in output


@pytest.mark.parametrize("mode", ["IfAvailable", "Always"])
def test_a_plugin_can_prompt_at_a_terminal(log_in, terminal, mode):
    command, token = log_in(mode, terminal[1])
    assert "the code 1234" in command.stderr.readline()
    os.write(terminal[0], f"{token}\n".encode())
    assert succeeds(command)


@pytest.mark.parametrize(("mode", "at_terminal"), [("Never", True), ("IfAvailable", False)])
def test_a_device_code_is_shown_while_the_plugin_waits(log_in, terminal, tmp_path, mode, at_terminal):
    command, token = log_in(mode, terminal[1] if at_terminal else subprocess.DEVNULL)
    assert "the code 1234" in command.stderr.readline()
    (tmp_path / "browser").write_text(token)
    assert succeeds(command)


def test_a_plugin_that_demands_a_terminal_is_not_run_without_one(log_in):
    command, _ = log_in("Always", subprocess.DEVNULL)
    assert "demands a terminal, and has none" in command.communicate(timeout=60)[1]
    assert command.returncode == 1
