"""The rehearsal model's server."""

from aiohttp import web

from .anthropic_api import AnthropicApi
from .dialect import Catalogue
from .director import Director

MAX_REQUEST_BYTES = 32 * 2**20


class RehearsalModel(Director):
    """One script, served in every provider's protocol."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.catalogue = Catalogue(key)
        self.app = web.Application(client_max_size=MAX_REQUEST_BYTES)
        for dialect in (AnthropicApi,):
            self.app.add_routes(dialect(self, self.catalogue).routes())
