"""A real `greenlens serve` in a process of its own."""

import json as jsonlib
import os
import re
import subprocess
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path


def wait_for(condition, seconds=120):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)
    return value


class Daemon:
    def __init__(self, home, *, python=(sys.executable, "-m", "greenlens")):
        self.home = Path(home)
        self.extension = self.home / "extension"
        self.port = 0
        self.process = None
        self._python = python

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        """A restart keeps the port."""
        command = [*self._python, "serve", "--port", str(self.port)]
        environment = {**os.environ, "GREENLENS_HOME": str(self.home)}
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8")
        found = re.search(r"http://127\.0\.0\.1:(\d+)", self.process.stdout.readline())
        assert found, "the daemon did not start"
        self.url, self.port = found[0], int(found[1])
        self.token = (self.home / "token").read_text(encoding="utf-8")

    def stop(self, *, kill=False):
        if self.process:
            self.process.kill() if kill else self.process.terminate()
            self.process.communicate(timeout=60)
            self.process = None

    def request(self, method, path, *, json=None, data=None, headers=None):
        """The status and body of the answer."""
        content = data if json is None else jsonlib.dumps(json).encode()
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request(method, path, content, {"Authorization": f"Bearer {self.token}", **(headers or {})})
            response = connection.getresponse()
            return response.status, response.read()

    def get(self, path):
        return jsonlib.loads(self.request("GET", path)[1])

    def post(self, path, *, json=None, data=None):
        return jsonlib.loads(self.request("POST", path, json=json, data=data)[1])

    def finished(self, job):
        """The job once it has ended."""
        while job["state"] in ("queued", "running"):
            time.sleep(0.02)
            job = self.get(f"/v1/jobs/{job['id']}")
        return job
