"""What every member must ship, loaded through Home Assistant's own loaders."""

import json
import re

from packaging.requirements import Requirement
import pytest

from docent_toolkit import SUITE
from homeassistant import loader
from homeassistant.helpers import service
from homeassistant.setup import async_setup_component

MEMBERS = sorted(p.parent for p in SUITE.glob("custom_components/*/manifest.json"))

pytestmark = pytest.mark.parametrize("member", MEMBERS, ids=lambda path: path.name)


def flatten(tree, prefix=""):
    if not isinstance(tree, dict):
        return {prefix: tree}
    return {
        path: text
        for key, value in tree.items()
        for path, text in flatten(value, f"{prefix}/{key}").items()
    }


def read(member, name):
    return json.loads((member / name).read_bytes())


async def test_manifest(hass, member):
    integration = await loader.async_get_integration(hass, member.name)
    foundation = await loader.async_get_integration(hass, "docent")
    assert integration.version == foundation.version
    assert "docent" in {member.name, *await integration.resolve_dependencies()}
    for requirement in map(Requirement, integration.requirements):
        # A pin or a ceiling would fight the next core's own.
        assert {spec.operator for spec in requirement.specifier} <= {">="}


def test_korean_is_complete(member):
    def placeholders(language):
        texts = flatten(read(member, f"translations/{language}.json"))
        return {path: set(re.findall(r"{\w+}", text)) for path, text in texts.items()}

    assert placeholders("ko") == placeholders("en")


async def test_actions_are_described(hass, member):
    assert await async_setup_component(hass, member.name, {})
    described = (await service.async_get_all_descriptions(hass)).get(member.name, {})
    texts = read(member, "translations/en.json").get("services", {})
    assert texts.keys() == described.keys()
    for name, action in described.items():
        assert texts[name].get("fields", {}).keys() == action["fields"].keys()
        assert name in read(member, "icons.json")["services"]
