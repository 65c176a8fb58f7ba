"""Fit the Home Assistant test plugin, which follows an older core, to the pinned one.

Pytest loads this before any other plugin, and the order of the imports matters.
"""

# isort: off
import homeassistant  # noqa: F401
from pytest_homeassistant_custom_component import (  # noqa: F401
    patch_json,
    patch_recorder,
    patch_time,
)
from homeassistant.components import logger
from homeassistant.components.logger import helpers

# Imported now, so that the plugin's own `custom_components` cannot hide the suite.
import custom_components  # noqa: F401

logger._clear_logger_overwrites = helpers._clear_logger_overwrites  # noqa: SLF001
