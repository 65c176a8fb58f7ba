"""Hand a message to Discord, and say truthfully what became of it."""

import asyncio
from contextlib import closing
from http import HTTPStatus
import secrets
from typing import Any

import aiohttp
import discord

from custom_components.docent_chat.bridge import Fate, SendError
from custom_components.docent_chat.message import Outgoing
from homeassistant.core import HomeAssistant

BAN_PAUSE = 30
CANNOT_QUOTE = 160002
"""Discord's code for a reply from a bot that may not read the channel's history."""


class Sender:
    """discord.py waits out rate limits. A nonce keeps any retry from showing twice."""

    def __init__(self, hass: HomeAssistant, api: discord.Client) -> None:
        self._hass = hass
        self._api = api
        self._retries: dict[str, tuple[Outgoing, int]] = {}

    async def async_send(self, outgoing: Outgoing) -> str:
        """Return the message's id, or raise SendError."""
        earlier, nonce = self._retries.pop(outgoing.room_id, (None, 0))
        if earlier is not outgoing:
            nonce = secrets.randbits(64)
        try:
            return await self._async_send(outgoing, nonce, quote=True)
        except (discord.HTTPException, aiohttp.ClientError, OSError) as err:
            fate = _fate(err)
            if fate is Fate.NOT_REACHED:
                self._retries[outgoing.room_id] = outgoing, nonce
            if isinstance(err, discord.HTTPException) and fate is Fate.NOT_REACHED:
                # Discord bans an address that keeps making refused requests.
                await asyncio.sleep(BAN_PAUSE)
            raise SendError(fate) from err

    async def _async_send(self, outgoing: Outgoing, nonce: int, quote: bool) -> str:
        if not outgoing.room_id.isdecimal():
            raise SendError(Fate.REFUSED)
        channel = self._api.get_partial_messageable(int(outgoing.room_id))
        how: dict[str, Any] = {"nonce": nonce}
        if quote and outgoing.reply_to:
            how["reference"] = discord.MessageReference(
                message_id=int(outgoing.reply_to),
                channel_id=channel.id,
                fail_if_not_exists=False,
            )
        try:
            if (upload := outgoing.upload) is None:
                return str((await channel.send(outgoing.text, **how)).id)
            with closing(
                await self._hass.async_add_executor_job(
                    discord.File, upload.path, upload.path.name
                )
            ) as file:
                return str((await channel.send(file=file, **how)).id)
        except discord.HTTPException as err:
            if quote and err.code == CANNOT_QUOTE:
                return await self._async_send(outgoing, nonce, quote=False)
            raise


def _fate(err: Exception) -> Fate:
    if isinstance(err, discord.HTTPException):
        if err.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.UNAUTHORIZED):
            return Fate.NOT_REACHED
        return Fate.IN_DOUBT if err.status >= 500 else Fate.REFUSED
    if isinstance(err, (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)):
        return Fate.NOT_REACHED
    unreadable = isinstance(err, (FileNotFoundError, PermissionError))
    return Fate.REFUSED if unreadable else Fate.IN_DOUBT
