"""Each member imports only what its manifest brings, and that installs everywhere."""

import ast
from importlib import metadata
import json
from pathlib import Path
import subprocess
import sys

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
import pytest

from docent_toolkit import SUITE
import homeassistant
from homeassistant.const import BASE_PLATFORMS

CORE = Path(homeassistant.__file__).parent
MEMBERS = sorted(p.parent for p in SUITE.glob("custom_components/*/manifest.json"))
# Core integrations that need no declaration, since every Home Assistant sets them up.
ALWAYS = {
    *BASE_PLATFORMS,
    *("automation", "backup", "diagnostics", "frontend", "homeassistant", "http"),
    *("media_source", "persistent_notification", "repairs", "websocket_api"),
}
# This file runs on the robot.
ELSEWHERE = "deadman_node.py"


def manifest(domain):
    folder = (
        SUITE / "custom_components"
        if domain.startswith("docent")
        else CORE / "components"
    )
    return json.loads((folder / domain / "manifest.json").read_bytes())


def brought_by(domain):
    """Return the integrations whose requirements core installs for this one."""
    found, waiting = set(), {domain}
    while waiting:
        found.add(current := waiting.pop())
        for key in ("dependencies", "after_dependencies"):
            waiting.update(set(manifest(current).get(key, ())) - found)
    return found


def installed_with(requirements):
    found, waiting = set(), list(requirements)
    while waiting:
        wanted = Requirement(waiting.pop())
        name = canonicalize_name(wanted.name)
        if name not in found and (
            not wanted.marker or wanted.marker.evaluate({"extra": ""})
        ):
            found.add(name)
            waiting += metadata.requires(name) or ()
    return found


def imports(member):
    for file in member.rglob("*.py"):
        for node in (
            ast.walk(ast.parse(file.read_bytes())) if file.name != ELSEWHERE else ()
        ):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield from ([*node.module.split("."), a.name] for a in node.names)


@pytest.fixture(scope="module")
def distributions():
    return metadata.packages_distributions()


@pytest.mark.parametrize("member", MEMBERS, ids=lambda path: path.name)
def test_a_member_imports_only_what_it_brings(member, distributions):
    domains = brought_by(member.name)
    wanted = [r for domain in domains for r in manifest(domain).get("requirements", ())]
    packages = installed_with(["homeassistant", *wanted])
    missing = set()
    for module in imports(member):
        match module:
            case ["custom_components", domain, *_] | [
                "homeassistant",
                "components",
                domain,
                *_,
            ]:
                missing |= {domain} - domains - ALWAYS
            case [top, *_] if top not in sys.stdlib_module_names:
                if packages.isdisjoint(map(canonicalize_name, distributions[top])):
                    missing.add(top)
    assert not missing


def requirements():
    return [r for m in MEMBERS for r in manifest(m.name).get("requirements", ())]


def test_the_wheel_brings_every_members_requirements():
    listed = (SUITE / "requirements" / "toolkit.txt").read_text().splitlines()
    assert {canonicalize_name(Requirement(r).name) for r in requirements()} <= set(
        listed
    )


@pytest.mark.opt_in
@pytest.mark.parametrize("machine", ["x86_64", "aarch64"])
def test_requirements_have_wheels_for_home_assistant_os(machine):
    subprocess.run(
        [
            *("uv", "pip", "compile", "-", "--only-binary", ":all:"),
            *("--python-platform", f"{machine}-unknown-linux-musl"),
            *("--constraint", CORE / "package_constraints.txt"),
        ],
        input="\n".join(requirements()),
        text=True,
        check=True,
    )
