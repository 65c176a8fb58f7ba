"""The skills on the rehearsal Iris, as the fork unless a test says otherwise."""

from functools import partial
import sys

import pytest

from tests.docent_agents.fixtures import agent_id, model
from tests.docent_chat import fixtures
from tests.docent_chat.fixtures import chat
from tests.docent_kakao.fixtures import kakao, platform
from tests.waiting import eventually

from .fixtures import media, recogniser, video_site

__all__ = [
    "agent_id",
    "chat",
    "kakao",
    "media",
    "model",
    "platform",
    "recogniser",
    "video_site",
]


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.timeout(600))


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """Wait longer, since the skills' processes give way to every other."""
    monkeypatch.setattr(fixtures, "eventually", partial(eventually, timeout=200))


@pytest.fixture(autouse=True)
def short_stacks(monkeypatch):
    """Keep asyncio's debug mode from copying all of pytest's stack for each future."""
    monkeypatch.setattr(sys, "tracebacklimit", 12, raising=False)


@pytest.fixture
def fork():
    return True
