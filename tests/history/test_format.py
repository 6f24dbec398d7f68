"""What a released format wrote must open for good. If this fails, add a default or a migration: never a new sample."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from histories import GENERIC, NEUTRAL, PLAIN, look_up, visit

SAMPLES = sorted(Path(__file__).parent.glob("format-*"))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
@pytest.mark.parametrize("way", ["database", "export"])
def test_a_released_format_still_opens(client, services, home, sample, way):
    if way == "export":
        assert client.post("/v1/history/import", data=(sample / "export.zip").read_bytes()).json["added"] == 3
    else:
        shutil.copyfile(sample / "history.db", home / "history.db")
        with ZipFile(sample / "export.zip") as archive:
            archive.extractall(home, [name for name in archive.namelist() if name.startswith("files/")])
    assert services.store.check().keepsakes == 1

    (pdf,) = look_up(client, q="annual bottles")
    assert services.report(pdf["id"]).scores.scorecard.identity.company == "Acme"
    assert client.get(f"/v1/reports/{pdf['id']}/pages/1/image").status_code == 200
    latest, first = look_up(client, q="eco-friendly", site="shop.example")
    assert services.report(latest["id"]).claims[0].review.note == "Asked legal"
    assert [claim.text for claim in services.store.changes(latest["id"]).dropped] == [NEUTRAL]
    assert client.get(f"/v1/history/compare?before={first['id']}&after={latest['id']}").json["pledges"]
    assert services.store.changes(visit(client, [PLAIN[0], GENERIC])["id"]).since
    assert client.delete("/v1/history?site=shop.example").json["checks"] == 3
