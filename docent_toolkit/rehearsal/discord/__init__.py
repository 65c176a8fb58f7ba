"""Discord as a bot meets it: API version 10, its gateway and its media host."""

from .server import Discord
from .servers import BOT_ID, SERVER_ID

__all__ = ["BOT_ID", "SERVER_ID", "Discord"]
