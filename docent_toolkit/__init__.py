"""The `docent` command and the rehearsal simulators."""

from pathlib import Path
import sys

# Core aliases httpx and voluptuous, which only works before either is imported.
import homeassistant  # noqa: F401

_PACKAGE = Path(__file__).resolve().parent
SUITE = _PACKAGE / "suite" if (_PACKAGE / "suite").is_dir() else _PACKAGE.parent
"""The folder with the integrations, blueprints and example configuration.

The wheel carries it as data, because a top-level `custom_components` would hide the
user's own from Home Assistant.
"""

if str(SUITE) not in sys.path:
    sys.path.insert(0, str(SUITE))
