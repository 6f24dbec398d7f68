import json
import zipfile

import pytest

from build_release import store_zip
from greenlens import pairing


@pytest.mark.parametrize(("browser", "background"), [("chrome", {"service_worker"}), ("firefox", set())])
def test_a_store_zip_holds_no_token_even_when_built_from_a_paired_copy(browser, background, home, tmp_path):
    source = pairing.write_paired_copy(home, 1234)
    with zipfile.ZipFile(store_zip(browser, tmp_path, source=source)) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    assert not [name for name, content in contents.items() if pairing.token(home).encode() in content]
    assert set(json.loads(contents["manifest.json"])["background"]) == {*background, "scripts", "type"}
    assert "panel/panel.html" in contents
