"""The `cli` fixture."""

import json
import os
import re
import subprocess


class Cli:
    """Runs the binary with no cluster in its surroundings but the one that a test names."""

    def __init__(self, binary, folder):
        self.binary, self.folder = binary, folder
        self.flags = []
        self.env = {"HOME": str(folder), "PATH": os.environ["PATH"], "TERM": "xterm"}

    def start(self, *arguments, stdout=subprocess.PIPE):
        command = [self.binary, *arguments, *self.flags]
        return subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE, env=self.env, text=True)

    def run(self, *arguments):
        child = self.start(*arguments)
        output, errors = child.communicate(timeout=60)
        return child.returncode, output, errors

    def __call__(self, *arguments):
        code, output, errors = self.run(*arguments)
        assert (code, errors) == (0, ""), f"exit code {code}: {errors}"
        return output

    def error(self, *arguments, code=1):
        result = self.run(*arguments)
        assert result[:2] == (code, "")
        return result[2]

    def table(self, *arguments):
        lines = self(*arguments).partition("\n\n")[0].splitlines()
        titles, *rows = (re.split(r" {3,}", re.sub(r"] +", "] ", line.strip())) for line in lines)
        return {row[0]: dict(zip(titles, row, strict=True)) for row in rows}

    def use(self, cluster, port=None, as_user=None):
        config = json.loads(cluster.plane.kubeconfig.read_text())
        context = config["contexts"][0]["context"]
        config["contexts"].append({"name": "elsewhere", "context": {**context, "namespace": "kube-public"}})
        context["namespace"] = cluster.namespace
        if port:
            config["clusters"][0]["cluster"] = {"server": f"http://127.0.0.1:{port}"}
        if as_user:
            config["users"][0]["user"]["as"] = as_user
        path = self.folder / "kubeconfig"
        path.write_text(json.dumps(config))
        self.env["KUBECONFIG"] = str(path)
