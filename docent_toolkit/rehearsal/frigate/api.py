"""Frigate's HTTP API, as far as Docent uses it."""

from collections.abc import Callable
from functools import lru_cache
import io
import secrets
import time
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from PIL import Image

from .cameras import Cameras
from .scenery import draw_scenery

VERSION = "0.18.0-rehearsal"
COOKIE = "frigate_token"
# For this long, Frigate keeps serving a dead camera's last frame.
RETRY_INTERVAL = 10.0
SHADES = 64
THUMBNAIL = 240
"""A frame up to this tall is only looked at for change, so it is a cheap blank."""


@lru_cache(maxsize=512)
def _picture(width: int, height: int, shade: int) -> bytes:
    encoded = io.BytesIO()
    Image.new("L", (width, height), shade).save(encoded, "JPEG", quality=95)
    return encoded.getvalue()


class FrigateApi:
    """Serves a configuration and each camera's latest frame."""

    def __init__(
        self,
        cameras: Cameras,
        login: tuple[str, str] | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        """Ask for `login`, a user and password, as Frigate's port 8971 does."""
        self.login = login
        self.tokens: set[str] = set()
        self.version = VERSION
        self.down = False
        self.photos: dict[str, bytes] = {}
        """JPEG files to serve in place of a camera's blank picture."""
        self.config: dict[str, Any] = {
            "mqtt": {"topic_prefix": cameras.prefix},
            "cameras": {
                camera.frigate_name: {
                    "detect": {"width": camera.size[0], "height": camera.size[1]},
                    "objects": {"track": ["person"]},
                    **{
                        part: {"enabled": False}
                        for part in ("record", "snapshots", "mqtt", "face_recognition")
                    },
                }
                for camera in cameras.site.cameras.values()
            },
        }
        self._cameras = {c.camera.frigate_name: c for c in cameras.all.values()}
        self._floor = cameras.site.floor
        self._clock = clock
        self.app = web.Application(middlewares=[self._guard])
        self.app.add_routes(
            [
                web.post("/api/login", self._log_in),
                web.get("/api/version", self._version),
                web.get("/api/config", self._config),
                web.get("/api/{camera}/latest.jpg", self._latest),
            ]
        )

    @web.middleware
    async def _guard(
        self, request: web.Request, handler: Handler
    ) -> web.StreamResponse:
        if self.down:
            # Frigate's nginx outlives it.
            raise web.HTTPBadGateway
        known = request.cookies.get(COOKIE) in self.tokens
        if self.login and not known and request.path != "/api/login":
            raise web.HTTPUnauthorized
        return await handler(request)

    async def _log_in(self, request: web.Request) -> web.Response:
        body = await request.json()
        if (body.get("user"), body.get("password")) != self.login:
            return web.json_response({"message": "Login failed"}, status=401)
        self.tokens.add(token := secrets.token_hex())
        response = web.Response()
        response.set_cookie(COOKIE, token, httponly=True)
        return response

    async def _version(self, request: web.Request) -> web.Response:
        return web.Response(text=self.version)

    async def _config(self, request: web.Request) -> web.Response:
        return web.json_response(self.config)

    async def _latest(self, request: web.Request) -> web.Response:
        name = request.match_info["camera"]
        if (seen := self._cameras.get(name)) is None:
            refusal = {"success": False, "message": "Camera not found"}
            return web.json_response(refusal, status=404)
        width, full = seen.camera.size
        height = min(int(request.query.get("height", full)), full)
        # Then it turns to an error picture, with no header and still as a success.
        failed = self._clock() - seen.frame_time > RETRY_INTERVAL
        shade = 0 if failed else 96 + seen.pictures % SHADES
        body = self.photos.get(name) or _picture(width * height // full, height, shade)
        if height > THUMBNAIL and not failed and name not in self.photos:
            body = draw_scenery(seen, self._floor, height)
        return web.Response(body=body, content_type="image/jpeg")
