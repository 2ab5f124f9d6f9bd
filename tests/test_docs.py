import re

import pytest
import yaml

from boldsift.study.config import resolve, schema
from boldsift.study.methods import METHODS
from builders import ROOT

PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def keys(rules):
    for name, child in rules.get("properties", {}).items():
        yield name
        yield from keys(child)
    if isinstance(child := rules.get("additionalProperties"), dict):
        yield from keys(child)


def test_every_key_method_and_setting_is_documented():
    text = (ROOT / "docs/config.md").read_text() + (ROOT / "docs/inputs.md").read_text()
    documented = {
        word for code in re.findall(r"`(.*?)`", text) for word in re.findall(r"[\w-]+", code)
    }
    settings = {name for entry in METHODS.values() for name in entry.parameters}
    assert {*keys(schema()), *METHODS, *settings} <= documented


@pytest.mark.parametrize("code", blocks("docs/python.md", "python"))
def test_the_python_examples_run(code):
    exec(code, {})


def test_the_example_configs_are_valid():
    texts = blocks("README.md", "yaml") + [
        path.read_text() for path in ROOT.glob("examples/*.yaml")
    ]
    assert all(resolve(yaml.safe_load(text))["analyses"] for text in texts)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
