"""The bridge contract, on stock Iris and on the fork."""

import pytest

from tests.docent_chat.bridge_contract import BridgeContract


@pytest.mark.parametrize("fork", [False, True], ids=["stock", "fork"])
class TestKakao(BridgeContract):
    pass
