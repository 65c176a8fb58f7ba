"""The Discord bridge."""

import discord

from custom_components.docent_chat.bridge import async_offer_bridge
from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ConfigEntryAuthFailed, ConfigEntryNotReady

from .account import UNREACHABLE, Account, Client, missing_intents, portal_link
from .bridge import DiscordBridge
from .const import DOMAIN

type DiscordEntry = ConfigEntry[DiscordBridge]


async def async_setup_entry(hass: HomeAssistant, entry: DiscordEntry) -> None:
    """Log in, and offer the account to a bot."""
    account = Account.of(entry.data)
    api = Client(account)
    entry.async_on_unload(api.close)
    try:
        await api.login(account.token)
    except discord.LoginFailure as err:
        raise ConfigEntryAuthFailed(
            translation_domain=DOMAIN, translation_key="invalid_auth"
        ) from err
    except UNREACHABLE as err:
        raise ConfigEntryNotReady(
            translation_domain=DOMAIN, translation_key="cannot_connect"
        ) from err
    if intents := missing_intents(api):
        raise ConfigEntryNotReady(
            translation_domain=DOMAIN,
            translation_key="missing_intent",
            translation_placeholders={"intents": intents, "portal": portal_link(api)},
        )
    entry.runtime_data = DiscordBridge(hass, entry, account, api)
    async_offer_bridge(hass, entry, entry.runtime_data)


async def async_unload_entry(hass: HomeAssistant, entry: DiscordEntry) -> None:
    """Unload the entry. Its bot holds the gateway, and stops with it."""
