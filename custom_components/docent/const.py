"""Constants of the foundation."""

from typing import Final

DOMAIN: Final = "docent"

CONF_OPERATORS: Final = "operators"
CONF_PARTS: Final = "parts"
CONF_PUBLIC_CONTACTS: Final = "public_contacts"
