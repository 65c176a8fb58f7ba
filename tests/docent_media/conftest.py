"""The skills on the rehearsal Iris, as the fork unless a test says otherwise."""

import pytest

from tests.docent_agents.fixtures import agent_id, model
from tests.docent_chat.fixtures import chat
from tests.docent_kakao.fixtures import kakao, platform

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


@pytest.fixture
def fork():
    return True
