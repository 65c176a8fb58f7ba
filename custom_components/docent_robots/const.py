"""Constants of the robots integration."""

from typing import Final

DOMAIN: Final = "docent_robots"

CONF_ROBOT_ID: Final = "robot_id"
CONF_CERTIFICATE: Final = "certificate"

SERVICE: Final = "robots"
"""The source of its events."""
