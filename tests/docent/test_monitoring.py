"""What `monitoring/` ships, against the metrics that the members declare."""

import json
import re
import subprocess

import pytest

from custom_components.docent.metrics import REGISTRY
from custom_components.docent_robots.capabilities import Capability
from custom_components.docent_robots.reasons import Reason
from docent_toolkit import SUITE
from homeassistant import loader
from homeassistant.util.yaml import load_yaml

FOLDER = SUITE / "monitoring"
SUFFIXES = {"counter": "_total", "histogram": "_bucket", "gauge": ""}


async def test_every_query_names_a_metric(hass):
    for member in SUITE.glob("custom_components/docent*"):
        await (
            await loader.async_get_integration(hass, member.name)
        ).async_get_component()
    declared = {metric.name + SUFFIXES[metric.type] for metric in REGISTRY.collect()}
    (group,) = load_yaml(FOLDER / "rules.yaml")["groups"]
    panels = json.loads((FOLDER / "grafana.json").read_text())["panels"]
    queries = [*group["rules"], *(query for p in panels for query in p["targets"])]
    named = re.findall(r"(?<!:)\b(?:docent|llm)_\w+", str([q["expr"] for q in queries]))
    assert "llm_tool_call_rejected_total" in named
    assert set(named) <= declared


def test_the_console_has_words_for_every_reason_and_capability():
    text = (SUITE / "custom_components/docent_robots/frontend/text.js").read_text()
    assert {*Reason, *Capability} <= set(re.findall(r"(?m)^  (\w+): \[", text))


@pytest.mark.opt_in
def test_promtool_passes_the_rules():
    for words in (
        ("check", "rules", "rules.yaml"),
        ("test", "rules", "rules.test.yaml"),
    ):
        subprocess.run(["promtool", *words], cwd=FOLDER, check=True)
