"""The rehearsal Iris as a `platform`, for any member's tests."""

import pytest

from custom_components.docent_kakao import bridge
from docent_toolkit.rehearsal.iris import Iris, Phone

TOKEN = "rehearsal-iris-token"


class KakaoPlatform:
    domain = "docent_kakao"

    def __init__(self, iris):
        self.iris = iris
        self.phone = iris.phone
        self.sent = iris.phone.sent

    @property
    def answers(self):
        url = self.iris.url
        token = {"token": self.iris.token} if self.iris.token else {}
        return {"url": url, "advanced": {"media_origin": url}, **token}

    async def say(self, room, user, text, **how):
        return self.phone.say(room, user, text, **how)

    async def share(self, room, user, name, data, **claims):
        return self.phone.share(room, user, name, data, **claims)

    async def disconnect(self):
        self.iris.accepts_sockets = False
        await self.iris.async_disconnect()

    async def reconnect(self):
        self.iris.accepts_sockets = True


@pytest.fixture
def fork():
    """Override this with True for the fork, which sends video and has no `/query`."""
    return False


@pytest.fixture
async def kakao(loopback, tmp_path, monkeypatch, fork):
    """Run an Iris that takes no time."""
    monkeypatch.setattr(bridge, "UPLOAD_PAUSE", 0)
    monkeypatch.setattr(bridge, "FIRST_PAUSE", 0.01)
    monkeypatch.setattr(bridge, "LONGEST_PAUSE", 0.05)
    phone = Phone(tmp_path / "phone")
    iris = Iris(phone, token=TOKEN if fork else None)
    iris.poll_interval = iris.send_interval = 0
    async with iris.async_running():
        yield KakaoPlatform(iris)
    phone.close()


@pytest.fixture
def platform(kakao):
    return kakao
