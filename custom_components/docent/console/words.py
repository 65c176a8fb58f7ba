"""The words for alerts and checks, which the console and chat share."""

from homeassistant.core import HomeAssistant
from homeassistant.helpers.translation import async_get_translations

from ..const import DOMAIN


async def async_words(hass: HomeAssistant, language: str) -> dict[str, str]:
    """Return the `common` translations by their own keys."""
    found = await async_get_translations(hass, language, "common", [DOMAIN])
    return {key.rpartition(".")[2]: text for key, text in found.items()}
