"""The release: the foundation's folder, carrying the rest of the suite."""

import hashlib
from pathlib import Path
import shutil

from custom_components.docent.install.bundle import BLUEPRINTS, BUNDLE, MARKER

from . import SUITE


def assemble(folder: Path) -> Path:
    """Build the foundation inside a folder, and return it."""
    components = SUITE / "custom_components"
    foundation = _copy(components / "docent", folder / "docent")
    bundle = foundation / BUNDLE.name
    for manifest in components.glob("docent_*/manifest.json"):
        _stamp(_copy(manifest.parent, bundle / "members" / manifest.parent.name))
    _copy(SUITE / BLUEPRINTS, bundle / "blueprints")
    _copy(SUITE / "config" / "docent", bundle / "site")
    _stamp(foundation)
    return foundation


def _copy(source: Path, target: Path) -> Path:
    return shutil.copytree(source, target, ignore=shutil.ignore_patterns("__pycache__"))


def _stamp(folder: Path) -> None:
    """Mark a folder with its content, so that two builds of one version differ."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            digest.update(path.relative_to(folder).as_posix().encode())
            digest.update(path.read_bytes())
    (folder / MARKER).write_text(digest.hexdigest())
