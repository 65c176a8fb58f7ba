"""Constants of the venue."""

from typing import Final

DOMAIN: Final = "docent_venue"
SERVICE: Final = "venue"
"""The name that the venue's CloudEvents carry as their source."""

SUBENTRY_TABLET: Final = "tablet"

CONF_TABLET_ID: Final = "tablet_id"
CONF_VIP: Final = "vip"
