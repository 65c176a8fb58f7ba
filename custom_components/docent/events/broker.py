"""Core's MQTT connection, for members that also run without one."""

from collections.abc import Callable
from contextlib import suppress
import socket

from homeassistant.components import mqtt
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError


@callback
def async_broker_configured(hass: HomeAssistant) -> bool:
    """Return whether the site is meant to have a broker."""
    return hass.config_entries.async_has_entries(
        mqtt.DOMAIN, include_ignore=False, include_disabled=False
    )


@callback
def async_broker_connected(hass: HomeAssistant) -> bool:
    """Return whether core is connected to a broker now."""
    return mqtt.DATA_MQTT in hass.data and mqtt.is_connected(hass)


@callback
def async_send_without_delay(hass: HomeAssistant) -> None:
    """Turn Nagle's algorithm off on core's connection, now and after each reconnection.

    With it on, whatever is published just after a QoS 1 message came or went waits
    about 40 ms for the broker's delayed acknowledgement.
    """

    @callback
    def on_status(connected: bool) -> None:
        # Core has no setting for this. If its private client changes, or speaks over
        # a websocket, messages only keep their delay.
        if connected:
            with suppress(AttributeError, KeyError, OSError):
                link = hass.data[mqtt.DATA_MQTT].client._mqttc.socket()  # noqa: SLF001
                if isinstance(link, socket.socket):
                    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    mqtt.async_subscribe_connection_status(hass, on_status)
    on_status(async_broker_connected(hass))


@callback
def async_subscribe_broker(
    hass: HomeAssistant,
    topic: str,
    on_message: Callable[[mqtt.ReceiveMessage], None],
    qos: int = 0,
) -> CALLBACK_TYPE:
    """Receive a topic's raw bytes from now on, or from when a broker is added.

    `on_message` must be a `@callback`. Core keeps the subscription across
    reconnections and reloads.
    """
    unsubscribe: CALLBACK_TYPE | None = None

    async def subscribe() -> None:
        nonlocal unsubscribe
        with suppress(HomeAssistantError):
            unsubscribe = await mqtt.async_subscribe(hass, topic, on_message, qos, None)

    @callback
    def on_status(connected: bool) -> None:
        if connected and unsubscribe is None:
            # The task starts eagerly and never suspends, so it is done on return.
            hass.async_create_task(subscribe())

    stop_waiting = mqtt.async_subscribe_connection_status(hass, on_status)
    on_status(async_broker_connected(hass))

    @callback
    def stop() -> None:
        stop_waiting()
        if unsubscribe:
            unsubscribe()

    return stop
