"""Who can see a channel. No prompt holds the list unless the agent asks for it."""

from typing import TYPE_CHECKING, override

import discord
import probatio

from custom_components.docent_chat.bot import Bot
from custom_components.docent_chat.feature import Feature
from custom_components.docent_chat.privacy import Privacy, privacy_for
from custom_components.docent_chat.request import Prompt
from custom_components.docent_chat.text import fold
from homeassistant.core import HomeAssistant
from homeassistant.helpers import llm

from .account import UNREACHABLE
from .const import DOMAIN

if TYPE_CHECKING:
    from .bridge import DiscordBridge

MAX_READ = 10_000
MAX_LISTED = 100


class _MembersTool(llm.Tool):
    name = "get_current_channel_members"
    description = (
        "List who can see this channel. Use it only to identify someone by name, or to"
        " mention them as <@user_id>."
    )
    parameters = probatio.Schema(
        {
            probatio.Optional(
                "name", description="Part of a name, to narrow the list"
            ): str
        }
    )
    annotations = llm.ToolAnnotations(read_only=True)
    integration = DOMAIN

    def __init__(self, channel: discord.abc.GuildChannel | discord.Thread) -> None:
        self._channel = channel

    @override
    async def async_call(
        self,
        hass: HomeAssistant,
        tool_input: llm.ToolInput,
        llm_context: llm.LLMContext,
    ) -> llm.ToolResult:
        try:
            found, whole = await self._async_find(
                fold(tool_input.tool_args.get("name", ""))
            )
        except (*UNREACHABLE, discord.ClientException):
            return llm.ToolResult(
                {"error": "Discord did not give the list"}, error=True
            )
        return llm.ToolResult(
            {
                "members": [
                    {
                        "user_id": str(member.id),
                        "nickname": member.nick,
                        "global_name": member.global_name,
                        "username": member.name,
                    }
                    for member in found
                ],
                "complete": whole,
            }
        )

    async def _async_find(self, wanted: str) -> tuple[list[discord.Member], bool]:
        channel, invited = self._channel, None
        if isinstance(channel, discord.Thread) and channel.is_private():
            invited = {member.id for member in await channel.fetch_members()}
        found: list[discord.Member] = []
        read = 0
        async for member in channel.guild.fetch_members(limit=MAX_READ):
            read += 1
            names = (member.nick, member.global_name, member.name)
            if (
                not member.bot
                and any(wanted in fold(name) for name in names if name)
                and (invited is None or member.id in invited)
                and channel.permissions_for(member).view_channel
            ):
                if len(found) == MAX_LISTED:
                    return found, False
                found.append(member)
        return found, read < MAX_READ


class Members(Feature):
    """Offer the tool in a server's channels."""

    def __init__(self, bridge: DiscordBridge, bot: Bot) -> None:
        super().__init__(bot)
        self._bridge = bridge

    @override
    async def async_prepare(self, prompt: Prompt) -> None:
        request, session = prompt.request, self._bridge.session
        channel = session.get_channel(int(request.message.room_id)) if session else None
        if (
            isinstance(channel, (discord.abc.GuildChannel, discord.Thread))
            and not (prompt.ambient or request.message.from_bot)
            and privacy_for(self.bot, request) is not Privacy.OWN
        ):
            prompt.tools.append(_MembersTool(channel))
