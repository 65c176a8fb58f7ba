"""The bridge contract, on Discord."""

from tests.docent_chat.bridge_contract import BridgeContract


class TestDiscord(BridgeContract):
    pass
