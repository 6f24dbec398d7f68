"""The manual cannot fall behind the product."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest

import greenlens
from greenlens import limits
from greenlens.cli import main
from greenlens.records.claims import FindingName

ROOT = Path(__file__).parent.parent.parent
PAGES = [ROOT / "README.md", ROOT / "models" / "README.md", *(ROOT / "docs").glob("*.md")]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
MANIFEST = json.loads((ROOT / "extension" / "manifest.json").read_bytes())


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", main.commands)
def test_each_command_has_help_and_is_in_the_manual_with_its_options(name):
    command = main.commands[name]
    assert command.help and f"greenlens {name}" in MANUAL
    assert not [flag for option in command.params for flag in option.opts if flag[:2] == "--" and flag not in MANUAL]


def test_each_route_is_in_the_manual(client):
    def shape(text):
        return re.sub(r"<[^<>\s]+>", "<>", text)

    rules = client.application.url_map.iter_rules()
    routes = [shape(f"{method} {rule}") for rule in rules for method in rule.methods - {"HEAD", "OPTIONS"}]
    assert [route for route in routes if route not in shape(MANUAL)] == []


def test_each_error_code_is_in_the_reference():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "daemon").rglob("*.py"))
    codes = set(re.findall(r'GreenlensError\(\s*"([a-z-]+)"', source))
    assert {code for code in codes if f"`{code}`" not in page("http.md") + page("sites.md")} == set()


def test_each_finding_permission_and_limit_is_explained():
    assert all(f"`{name}`" in page("findings.md") for name in get_args(FindingName))
    assert all(f"`{name}`" in page("privacy.md") for name in (*MANIFEST["permissions"], *MANIFEST["host_permissions"]))
    for figure in (limits.FILE_BYTES // limits.MEGABYTE, limits.PDF_PAGES, limits.TEXT_CHARACTERS):
        assert f"{figure:,} " in page("limits.md")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", path.read_text(encoding="utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_extension_and_the_package_have_one_version():
    assert MANIFEST["version"] == greenlens.__version__
