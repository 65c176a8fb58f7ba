"""How members that may be absent reach each other."""

from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN


class Contract[T]:
    """A place where one member offers a protocol and others look for it."""

    def __init__(self, name: str) -> None:
        self._key: HassKey[T] = HassKey(f"{DOMAIN}_{name}")

    @callback
    def async_provide(self, hass: HomeAssistant, provider: T) -> CALLBACK_TYPE:
        """Offer the protocol until the returned function is called."""
        hass.data[self._key] = provider

        @callback
        def withdraw() -> None:
            if hass.data.get(self._key) is provider:
                del hass.data[self._key]

        return withdraw

    @callback
    def async_get(self, hass: HomeAssistant) -> T | None:
        """Return the provider. Ask each time: members load and unload at will."""
        return hass.data.get(self._key)
