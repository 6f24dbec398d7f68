import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from daemons import Daemon
from greenlens import pairing
from greenlens.infer.model import Model
from greenlens.server import create_app
from greenlens.server.services import Services

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir(mode=0o700)
    monkeypatch.setenv("GREENLENS_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def model():
    return Model()


@pytest.fixture
def services(home, model):
    with closing(Services(home, model)) as parts:
        yield parts


@pytest.fixture
def client(home, services):
    client = create_app(services, pairing.token(home)).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {pairing.token(home)}"
    return client


@pytest.fixture
def run_cli(home):
    """Runs the real command in a process of its own, and returns it with .returncode, .stdout and .stderr."""

    def run(*args, input=None):
        command = [sys.executable, "-m", "greenlens", *map(str, args)]
        return subprocess.run(command, input=input or "", capture_output=True, encoding="utf-8", timeout=300)

    return run


@pytest.fixture
def daemon(home):
    with Daemon(home) as running:
        yield running
