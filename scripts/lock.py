"""Write requirements/packages.lock from the manifests and pyproject.toml.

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
from homeassistant.const import __version__ as core_version

ROOT = Path(__file__).resolve().parent.parent
CORE = Path(bootstrap.__file__).parent


def requirements_of(domains: Iterable[str]) -> set[str]:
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
        waiting.update(manifest.get("after_dependencies", []))
        waiting -= seen
    return found


def main() -> None:
    """Resolve and write the lock. Arguments go to `uv pip compile`."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    members = ROOT.glob("custom_components/*/manifest.json")
    wanted = requirements_of(
        [
            *bootstrap.DEFAULT_INTEGRATIONS,
            *project["tool"]["docent"]["core-integrations"],
            *(manifest.parent.name for manifest in members),
        ]
    )
    wanted.update(project["project"]["dependencies"])
    wanted.update(*project["project"]["optional-dependencies"].values())
    wanted.update(project["dependency-groups"]["dev"])
    constraints = (CORE / "package_constraints.txt").read_text(encoding="utf-8")
    pins = {
        canonicalize_name(Requirement(line).name): line
        for line in constraints.splitlines()
        if line and not line.startswith("#")
    }
    with tempfile.NamedTemporaryFile("w", suffix=".txt") as overrides:
        overrides.write("\n".join([f"homeassistant=={core_version}", *pins.values()]))
        overrides.flush()
        subprocess.run(
            [
                *("uv", "pip", "compile", "-", "--quiet", "--no-header"),
                *("--no-annotate", "--override", overrides.name),
                *("--output-file", ROOT / "requirements" / "packages.lock"),
                *sys.argv[1:],
            ],
            input="\n".join(sorted(wanted)),
            text=True,
            check=True,
        )


if __name__ == "__main__":
    main()
