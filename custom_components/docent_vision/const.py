"""Constants of the vision integration."""

from typing import Final

DOMAIN: Final = "docent_vision"

CONF_RELAY: Final = "relay"
CONF_TOPIC_PREFIX: Final = "topic_prefix"
SUBENTRY_SERVER: Final = "server"
