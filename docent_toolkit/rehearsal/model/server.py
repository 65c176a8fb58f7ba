"""The rehearsal model's server."""

from aiohttp import web

from .anthropic_api import AnthropicApi
from .completions_api import CompletionsApi
from .dialect import Catalogue, Dialect
from .director import Director
from .gemini_api import GeminiApi
from .glm_api import GlmApi
from .openrouter_api import OpenRouterApi
from .responses_api import GrokApi, ResponsesApi

MAX_REQUEST_BYTES = 32 * 2**20
DIALECTS: dict[str, type[Dialect]] = {
    "claude": AnthropicApi,
    "compatible": CompletionsApi,
    "gemini": GeminiApi,
    "glm": GlmApi,
    "grok": GrokApi,
    "openai": ResponsesApi,
    "openrouter": OpenRouterApi,
}
"""By provider. A base URL is the server's address and the dialect's `base`."""


class RehearsalModel(Director):
    """One script, served in every provider's protocol."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self.catalogue = Catalogue(key)
        self.app = web.Application(client_max_size=MAX_REQUEST_BYTES)
        for dialect in DIALECTS.values():
            self.app.add_routes(dialect(self, self.catalogue).routes())
