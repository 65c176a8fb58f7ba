"""The KakaoTalk bridge, through Iris on a rooted Android device."""

from custom_components.docent_chat.bridge import async_offer_bridge
from homeassistant.config_entries import ConfigEntry
from homeassistant.const import CONF_TOKEN, CONF_URL
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ConfigEntryAuthFailed, ConfigEntryNotReady
from homeassistant.helpers.aiohttp_client import async_get_clientsession

from .bridge import KakaoBridge
from .const import DOMAIN
from .iris import Iris, IrisError, UnauthorizedError

type KakaoEntry = ConfigEntry[KakaoBridge]


async def async_setup_entry(hass: HomeAssistant, entry: KakaoEntry) -> None:
    """Reach Iris, and offer it to a bot."""
    session = async_get_clientsession(hass)
    iris = Iris(session, entry.data[CONF_URL], entry.data[CONF_TOKEN])
    try:
        identity = await iris.async_identify()
    except UnauthorizedError as err:
        raise ConfigEntryAuthFailed(
            translation_domain=DOMAIN, translation_key="invalid_auth"
        ) from err
    except IrisError as err:
        raise ConfigEntryNotReady(
            translation_domain=DOMAIN, translation_key="cannot_connect"
        ) from err
    entry.runtime_data = KakaoBridge(hass, entry, iris, identity)
    async_offer_bridge(hass, entry, entry.runtime_data)


async def async_unload_entry(hass: HomeAssistant, entry: KakaoEntry) -> None:
    """Unload the entry. Its bot holds the connection, and stops with it."""
