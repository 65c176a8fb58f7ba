"""Live state for cards, which ask for it at their own pace.

A card asks again only once it has drawn the last answer. So nothing queues up for a
slow display, and a reconnection needs no catching up.
"""

from collections.abc import Callable
from typing import Any
import zlib

import probatio

from homeassistant.components import websocket_api
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.json import json_bytes, json_fragment

from ..access import async_role_of


@callback
def async_add_feed(
    hass: HomeAssistant, name: str, read: Callable[[HomeAssistant], Any]
) -> None:
    """Offer a websocket command to every user. What it reads holds nobody's words."""

    @websocket_api.websocket_command(
        {probatio.Required("type"): name, probatio.Optional("revision"): int}
    )
    @callback
    def answer(
        hass: HomeAssistant,
        connection: websocket_api.ActiveConnection,
        message: dict[str, Any],
    ) -> None:
        revision = zlib.crc32(data := json_bytes(read(hass)))
        role = async_role_of(hass, connection.user).name.lower()
        result: dict[str, Any] = {"role": role, "revision": revision}
        if message.get("revision") != revision:
            result["data"] = json_fragment(data)
        connection.send_result(message["id"], result)

    websocket_api.async_register_command(hass, answer)
