"""Constants of the Discord bridge."""

from typing import Final

DOMAIN: Final = "docent_discord"

CONF_ADVANCED: Final = "advanced"
CONF_RELAY: Final = "relay"

DIRECT: Final = "direct"
"""The listed room that covers everyone's direct messages."""
