"""Z.AI's API, from its SDK and its list of error codes. The model acts as GLM-5.3."""

from collections.abc import Iterable
from typing import Any, override

from aiohttp import web

from .completions_api import CompletionsApi
from .dialect import RefusalError, require
from .script import Prompt
from .studio import picture


class GlmApi(CompletionsApi):
    """Serves `/api/paas/v4`."""

    base = "/api/paas/v4"
    codes = {400: "1214", 401: "1000", 429: "1302"}
    fields = CompletionsApi.fields | {"reasoning_effort", "thinking", "tool_stream"}
    search_tool = "web_search"
    open_list = False

    @override
    def routes(self) -> Iterable[web.RouteDef]:
        return [
            *super().routes(),
            web.post(f"{self.base}/images/generations", self.guarded(self._draw)),
            web.post(f"{self.base}/videos/generations", self.guarded(self._order)),
            web.get(f"{self.base}/async-result/{{job}}", self.guarded(self._poll)),
            web.get("/files/{name}", self._file),
        ]

    @override
    def check_model(self, name: str) -> None:
        if name not in self.catalogue.models:
            raise RefusalError("Unknown Model, please check the code.", code="1211")

    @override
    def read(self, request: web.Request, body: Any) -> Prompt:
        if (
            body.get("thinking", {}).get("type") == "disabled"
            or body.get("reasoning_effort", "max") not in ("low", "high", "max")
            or body.get("tool_choice", "auto") != "auto"
            or body.get("response_format", {}).get("type") == "json_schema"
        ):
            raise RefusalError("Invalid API parameter.", code="1210")
        return super().read(request, body)

    @override
    def check_image(self, url: str) -> None:
        require(url, "The image is empty.")

    @override
    def reports_usage(self, body: Any) -> bool:
        return True

    async def _draw(self, request: web.Request) -> web.Response:
        await self.async_image(await request.json())
        url = str(request.url.with_path("/files/picture.png"))
        return web.json_response({"created": 0, "data": [{"url": url}]})

    async def _order(self, request: web.Request) -> web.Response:
        await self.async_image(await request.json())
        job = {"id": self.studio.order(), "task_status": "PROCESSING"}
        return web.json_response(job)

    async def _poll(self, request: web.Request) -> web.Response:
        if not self.studio.is_done(request.match_info["job"]):
            return web.json_response({"task_status": "PROCESSING"})
        clip = {"url": str(request.url.with_path("/files/clip.mp4"))}
        return web.json_response({"task_status": "SUCCESS", "video_result": [clip]})

    async def _file(self, request: web.Request) -> web.Response:
        is_clip = request.match_info["name"].endswith(".mp4")
        return web.Response(
            body=await self.studio.async_clip() if is_clip else picture()
        )
