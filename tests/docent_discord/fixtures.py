"""The rehearsal Discord as a `platform`, for any member's tests."""

from io import BytesIO
import json

from PIL import Image
import pytest

from custom_components.docent_discord import account, bridge, sending
from docent_toolkit.rehearsal.discord import Discord
from tests.docent_chat.fixtures import CONTROL, ROOM, SECOND_ROOM, until

TOKEN = "rehearsal-discord-token"


class DiscordPlatform:
    domain = "docent_discord"

    def __init__(self, api):
        self.api = api
        self.gateway = api.gateway
        self.servers = api.servers
        self.sent = api.sent

    @property
    def answers(self):
        return {"token": self.api.token, "advanced": {"relay": self.api.url}}

    async def say(self, room, user, text, *, files=None, **how):
        attachments = [self.servers.attachment(room, *f) for f in (files or {}).items()]
        return self.servers.post(room, user, text, attachments=attachments, **how)["id"]

    async def share(self, room, user, name, data):
        return await self.say(room, user, "", files={name: data})

    async def slash(self, room, user, path, locale="en-US", **values):
        """Use a slash command, and return the interaction once it has an answer."""
        await until(lambda: self.api.interactions.commands)
        used = self.api.interactions.use(room, user, path, values, locale)
        await until(lambda: used.texts)
        return used

    async def disconnect(self):
        self.gateway.accepts = False
        await self.gateway.async_disconnect()

    async def reconnect(self):
        self.gateway.accepts = True


@pytest.fixture
async def discord(loopback, tmp_path, monkeypatch):
    """Run a Discord without rate limits, and a bridge that waits for nothing."""
    monkeypatch.setattr(account, "GUILD_WAIT", 0.02)
    monkeypatch.setattr(bridge, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(bridge, "LONGEST_PAUSE", 0.05)
    monkeypatch.setattr(bridge, "SESSION_PAUSE", 0.001)
    monkeypatch.setattr(sending, "BAN_PAUSE", 0)
    api = Discord(tmp_path / "discord", TOKEN)
    api.limited = False
    for room in (CONTROL, ROOM, SECOND_ROOM):
        api.servers.add_channel(room, f"room-{room}")
    async with api.async_running():
        yield DiscordPlatform(api)


@pytest.fixture
def platform(discord):
    return discord


def picture(color="teal", kind="PNG", size=(8, 8), **options):
    Image.new("RGB", size, color).save(data := BytesIO(), kind, **options)
    return data.getvalue()


def context(model):
    """Return the context of the latest prompt."""
    return json.loads(model.prompts[-1].text)["context"]
