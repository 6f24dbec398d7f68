"""A whole check of the shop, from the command line and over HTTP."""

import json
import signal
import subprocess
import sys

import pytest

from daemons import wait_for
from greenlens.cli.fetch import get
from sites import SHOP_MISSED, SHOP_PAGES, text, urlset


def paths(entries, shop):
    return [entry["url"].removeprefix(shop.url).partition("?")[0] for entry in entries]


def assert_is_the_shop(result, shop, elsewhere):
    assert result["complete"]
    assert sorted(paths(result["pages"], shop)) == sorted(SHOP_PAGES)
    assert paths(result["pages"], shop)[:3] == ["/", "/sustainability", "/about/"]
    assert "Café hours" in [page["title"] for page in result["pages"]]
    assert {each["url"].removeprefix(shop.url): each["reason"] for each in result["missed"]} == SHOP_MISSED

    brand = result["brand"]
    ticks = {tick["slug"]: tick for tick in brand["criteria"]}
    met = {slug for slug, tick in ticks.items() if tick["standing"] == "met"}
    assert (brand["trade"], brand["score"], len(ticks)) == ("fashion", 26, 27)
    assert met == {"sustainable-raw-materials", "repair-for-free", "miljofyrtarn"}
    assert set(paths(ticks["sustainable-raw-materials"]["proofs"], shop)) == {"/sustainability", "/shop/jacket"}
    assert (ticks["do-it-yourself"]["standing"], ticks["ecological"]["standing"]) == ("mentioned", "other-trade")

    [repeated] = [each for each in result["claims"] if each["claim"]["text"] == "Our clothes are eco-friendly."]
    assert (repeated["claim"]["verdict"], repeated["pages"]) == ("flagged", [0, 1])
    assert "generic" in [finding["name"] for finding in result["findings"]]

    assert elsewhere.requests == []
    assert {"/members", "/members/list", "/cart", "/report.pdf"}.isdisjoint(shop.paths)
    assert not any(headers["Cookie"] for _, headers in shop.requests)
    assert shop.most_at_once <= 2


def drive(client, rounds=100, **start):
    """Fetch as the extension does, and give the check's path."""
    progress = client.post("/v1/site-checks", json=start).json
    path = f"/v1/site-checks/{progress['id']}"
    for _ in range(rounds):
        for request in progress["requests"]:
            got = get(request["url"])
            query = {"url": request["url"], "status": got.status, "content_type": got.content_type}
            progress = client.post(
                f"{path}/answers", query_string={**query, "location": got.location}, data=got.data
            ).json
    return path


def test_the_command_checks_a_site_and_keeps_the_pages_with_claims(run_cli, shop, elsewhere):
    done = run_cli("scan", "--site", shop.url, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    result = json.loads(done.stdout)
    assert_is_the_shop(result, shop, elsewhere)
    kept = {json.loads(line)["title"] for line in run_cli("history", "--json").stdout.splitlines()}
    assert kept == {page["title"] for page in result["pages"] if page["claims"]}
    assert "Straight jeans" not in kept


def test_the_command_leads_with_the_checklist(run_cli, shop):
    printed = run_cli("scan", "--site", shop.url, "--no-save").stdout
    parts = ["says of itself", "[x] +20 Sustainable raw materials", "Brand score 26", "eco-friendly", "Scripts build"]
    places = [printed.index(part) for part in parts]
    assert places == sorted(places)


@pytest.mark.parametrize("form", ["arguments", "list", "sitemap", "sitemap url"])
def test_the_command_reads_only_what_is_listed(run_cli, shop, tmp_path, form):
    urls = [f"{shop.url}/", f"{shop.url}/repairs"]
    shop.routes["/two.xml"] = urlset(*urls)
    file = tmp_path / "pages"
    file.write_bytes("\n".join(urls).encode() if form == "list" else urlset(*urls)[2])
    targets = {"arguments": urls, "sitemap url": [f"{shop.url}/two.xml"]}.get(form, [file])
    result = json.loads(run_cli("scan", "--site", *targets, "--json", "--trade", "goods").stdout)
    assert [page["url"] for page in result["pages"]] == urls
    assert (result["brand"]["trade"], result["brand"]["trade_guessed"]) == ("goods", False)


def test_a_site_that_cannot_be_read_is_one_line_and_no_score(run_cli, shop):
    shop.routes["/robots.txt"] = text("User-agent: *\nDisallow: /")
    done = run_cli("scan", "--site", shop.url)
    assert (done.returncode, done.stdout, shop.paths) == (1, "", ["/robots.txt"])
    [line] = done.stderr.splitlines()
    assert shop.url in line
    assert "robots.txt" in line


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_prints_what_was_read(home, shop):
    shop.routes["/sustainability"] = shop.stall
    command = [sys.executable, "-m", "greenlens", "scan", "--site", shop.url, "--json"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    ) as process:
        wait_for(lambda: "/sustainability" in shop.paths)
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=20)[0])
    assert (process.returncode, result["complete"], paths(result["pages"], shop)) == (1, False, ["/"])


def test_the_daemon_checks_a_site_without_fetching(client, shop, elsewhere):
    assert client.post("/v1/site-checks", json={"url": shop.url}).status_code == 201
    assert shop.requests == []
    path = drive(client, url=shop.url)
    result = client.get(path).json
    assert_is_the_shop(result, shop, elsewhere)
    assert all(bool(page["saved_as"]) == bool(page["claims"]) for page in result["pages"])
    assert client.get(f"/v1/reports/{result['pages'][0]['saved_as']}").json["title"] == "Fernwick Clothing"

    as_food = client.get(path, query_string={"trade": "food"}).json["brand"]
    assert {tick["slug"] for tick in as_food["criteria"] if tick["points"]} == {"ecological", "miljofyrtarn"}
    client.delete(path)
    assert client.get(path).status_code == 404


def test_a_private_check_writes_nothing(client, home, shop):
    def files():
        return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}

    before = files()
    result = client.get(drive(client, url=shop.url, private=True)).json
    assert result["brand"]["score"] == 26
    assert files() == before


def test_a_damaged_history_does_not_hide_the_result(run_cli, home, shop):
    assert run_cli("scan", "--site", shop.url, "--pages", 1).returncode == 0
    [database] = [path for path in home.rglob("history.*") if "-" not in path.name]
    database.write_bytes(b"not a database" * 100)
    done = run_cli("scan", "--site", shop.url, "--json")
    assert json.loads(done.stdout)["brand"]["score"] == 26
    assert "Not saved to history" in done.stderr


def test_a_stopped_check_says_so(client, shop):
    result = client.get(drive(client, rounds=2, url=shop.url)).json
    assert (result["complete"], len(result["pages"])) == (False, 1)


def test_a_page_at_two_addresses_counts_once(client, shop):
    shop.routes["/repairs"] = shop.routes["/shop/jacket"]
    titles = [page["title"] for page in client.get(drive(client, url=shop.url)).json["pages"]]
    assert len(titles) == len(set(titles)) == len(SHOP_PAGES) - 1


@pytest.mark.parametrize("start", [{"url": "file:///a"}, {"url": "https://shop.test", "pages": 501}, {}])
def test_a_bad_start_is_refused(client, start):
    assert client.post("/v1/site-checks", json=start).json["error"]["code"] == "bad-request"


def test_an_answer_that_was_not_asked_for_is_refused(client, shop):
    path = drive(client, rounds=0, url=shop.url)
    assert client.post(f"{path}/answers", query_string={"url": f"{shop.url}/x", "status": 200}).status_code == 400
