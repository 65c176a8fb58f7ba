"""Write the lock and the wheel's requirements, from the manifests and pyproject.toml.

Core's own constraints override every other pin, as they do on a real Home
Assistant. That includes the test plugin's, which follow an older core.
"""

from collections.abc import Iterable
import json
from pathlib import Path
import subprocess
import sys
import tempfile
import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from homeassistant import bootstrap

ROOT = Path(__file__).resolve().parent.parent
FOLDER = ROOT / "requirements"
CORE = Path(bootstrap.__file__).parent


def requirements_of(domains: Iterable[str], optional: bool = True) -> set[str]:
    """Return what these integrations need, with all that core loads for them."""
    found: set[str] = set()
    seen: set[str] = set()
    waiting = set(domains)
    while waiting:
        seen.add(domain := waiting.pop())
        ours = ROOT / "custom_components" / domain
        folder = ours if ours.exists() else CORE / "components" / domain
        manifest = json.loads((folder / "manifest.json").read_bytes())
        found.update(manifest.get("requirements", []))
        waiting.update(manifest.get("dependencies", []))
        if optional:
            waiting.update(manifest.get("after_dependencies", []))
        waiting -= seen
    return found


def write(name: str, requirements: Iterable[str]) -> None:
    """Write one of the wheel's requirement files."""
    lines = ["# Written by scripts/lock.py.", *sorted(requirements, key=str.lower), ""]
    (FOLDER / name).write_text("\n".join(lines), encoding="utf-8")


def resolve(wanted: set[str], core: str, *arguments: str | Path) -> list[str]:
    """Return the pins of everything that these requirements lead to."""
    constraints = CORE / "package_constraints.txt"
    lines = constraints.read_text(encoding="utf-8").splitlines()
    # Only exact pins override: a range would also lift other packages' ceilings.
    pins = [line for line in lines if "==" in line and not line.startswith("#")]
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as overrides:
        overrides.write("\n".join([core, *pins]))
        overrides.flush()
        return subprocess.check_output(
            [
                *("uv", "pip", "compile", "-", "--no-header", "--no-annotate"),
                *("--override", overrides.name, "--constraint", constraints),
                *arguments,
            ],
            input="\n".join(sorted({core, *wanted})),
            text=True,
        ).splitlines()


def main() -> None:
    """Write every file. Arguments go to `uv pip compile`."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    table = project["tool"]["docent"]
    core = f"homeassistant=={table['home-assistant']}"
    manifests = ROOT.glob("custom_components/*/manifest.json")
    members = [path.parent.name for path in manifests]
    imported = [*members, *table["toolkit-integrations"]]
    toolkit = requirements_of(imported, optional=False) | set(table["toolkit"])
    loaded = [*imported, *bootstrap.DEFAULT_INTEGRATIONS, *table["demo-integrations"]]
    demo = toolkit | requirements_of(loaded) | set(table["demo"])
    tests = requirements_of(table["test-integrations"])
    tests.update(table["vision"], project["dependency-groups"]["dev"])

    lock = FOLDER / "packages.lock"
    resolve(demo | tests, core, "--output-file", lock, *sys.argv[1:])
    write("demo.txt", resolve(demo, core, "--constraint", lock))
    # Unpinned, so that the toolkit installs beside a newer core too.
    names = {Requirement(requirement).name for requirement in toolkit}
    write("toolkit.txt", {core.replace("==", ">="), *map(canonicalize_name, names)})
    write("vision.txt", table["vision"])


if __name__ == "__main__":
    main()
