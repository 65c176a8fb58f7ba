"""The rehearsal Iris: KakaoTalk's database behind Iris's HTTP and websocket API."""

from .phone import ACCOUNT_ID, Phone
from .server import Iris

__all__ = ["ACCOUNT_ID", "Iris", "Phone"]
