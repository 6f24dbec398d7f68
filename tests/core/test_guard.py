import json
import os
import socket
import stat
import sys

import psutil
import pytest

from daemons import Daemon
from pdfs import make_pdf

EXTENSION = "chrome-extension://abcdefghijklmnopabcdefghijklmnop"


def test_every_route_but_health_wants_the_token(client):
    for rule in client.application.url_map.iter_rules():
        path = rule.build(dict.fromkeys(rule.arguments, 1))[1]
        for method in rule.methods - {"OPTIONS", "HEAD"}:
            response = client.open(path, method=method, headers={"Authorization": "Bearer wrong-é"})
            assert response.status_code == (200 if path == "/v1/health" else 401), path


@pytest.mark.parametrize("path", ["/v1/health", "/v1/history"])
def test_another_host_name_is_refused(client, path):
    response = client.get(path, headers={"Host": "rebound.example:47600"})
    assert (response.status_code, response.json["error"]["code"]) == (400, "forbidden")


@pytest.mark.parametrize("origin", ["https://shop.example", "null", "http://127.0.0.1", f"{EXTENSION}.example/"])
@pytest.mark.parametrize("method", ["GET", "OPTIONS"])
def test_a_web_page_is_refused_even_with_the_token(client, origin, method):
    response = client.open("/v1/history", method=method, headers={"Origin": origin})
    assert response.status_code == 403
    assert "Access-Control-Allow-Origin" not in response.headers


def test_an_extension_gets_cors(client):
    response = client.options("/v1/visits", headers={"Origin": EXTENSION, "Access-Control-Request-Method": "POST"})
    assert response.headers["Access-Control-Allow-Origin"] == EXTENSION


def test_the_daemon_listens_on_loopback_alone(daemon):
    assert [each.laddr for each in psutil.Process(daemon.process.pid).net_connections()] == [("127.0.0.1", daemon.port)]


def test_the_daemon_opens_no_connection(home, tmp_path):
    log = tmp_path / "events"
    watched = (
        "import sys\n"
        "def note(event, _):\n"
        "    if event in ('socket.bind', 'socket.connect', 'socket.sendto', 'socket.gethostbyname'):\n"
        f"        with open({str(log)!r}, 'a') as file: print(event, file=file)\n"
        "sys.addaudithook(note)\n"
        "from greenlens.cli import main; main()"
    )
    with socket.create_server(("127.0.0.1", 0)) as bait, Daemon(home, python=(sys.executable, "-c", watched)) as daemon:
        at_start = log.read_text(encoding="utf-8")
        url = f"http://127.0.0.1:{bait.getsockname()[1]}/x"
        page = f"<html><link rel=stylesheet href={url}><img src={url}><p>Our <a href={url}>bags</a> are eco-friendly."
        for data in (page.encode(), make_pdf("Our bags are eco-friendly.")):
            job = daemon.finished(daemon.post(f"/v1/jobs?url={url}", data=data))
            assert daemon.request("GET", f"/v1/reports/{job['id']}/export?format=html")[0] == 200
        assert log.read_text(encoding="utf-8") == at_start
        assert "socket.bind" in at_start
        bait.setblocking(False)
        with pytest.raises(BlockingIOError):
            bait.accept()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_the_data_folder_and_the_token_are_the_owners_only(daemon):
    for path in (daemon.home, daemon.home / "token", daemon.extension / "pairing.json"):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077


def test_an_oversized_upload_is_refused_from_its_header(daemon):
    status, body = daemon.request("POST", "/v1/jobs", headers={"Content-Length": "200000001"})
    assert (status, json.loads(body)["error"]["code"]) == (413, "too-large")
