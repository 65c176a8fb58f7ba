"""Chat's skills: a scripted studio, a scripted recogniser and a local video site."""

import asyncio
from collections.abc import Iterable, Mapping
import json
from typing import Any, override

from aiohttp import web
import probatio

from ...rehearsal import HOST
from ...rehearsal.model.dialect import MEDIA_MODEL
from ...rehearsal.model.glm_api import GlmApi
from ...rehearsal.recogniser import Recogniser
from ...rehearsal.stage import read_body
from ...rehearsal.video_site import VideoSite
from ..scene import Part

STUDIO, SPEECH = "Docent Agents, for images and video", "Wyoming Protocol"
SKILLS = "Docent Media"

_SPEECH = probatio.Schema(
    {
        probatio.Optional("replies", default=list): [probatio.Maybe(str)],
        probatio.Optional("hang", default=False): bool,
    }
)
_SITE = probatio.Schema({probatio.Required("hang"): bool})


def _set(event: asyncio.Event, value: bool) -> None:
    (event.set if value else event.clear)()


class Media(Part):
    """Images and video come from the rehearsal model, spoken to as GLM."""

    @override
    async def async_start(self) -> None:
        state, stack = self.scene.state, self.scene.stack
        self._recogniser = Recogniser()
        self._site = VideoSite(state.folder / "videos")
        for name, server in (("speech", self._recogniser), ("videos", self._site)):
            await stack.enter_async_context(server.async_running(state.port(name)))
        self._keep_media_inside()

    def _keep_media_inside(self) -> None:
        """In a container, core would put generated pictures in /media."""
        config = self.scene.options.config
        (media := config / "media").mkdir(exist_ok=True)
        core = {"media_dirs": {"local": str(media.resolve())}}
        (self.scene.state.folder / "core.yaml").write_text(json.dumps(core))
        text = (file := config / "configuration.yaml").read_text()
        if "homeassistant:" not in text:
            file.write_text(f"{text}\nhomeassistant: !include rehearsal/core.yaml\n")

    @override
    def routes(self) -> Iterable[web.RouteDef]:
        return [
            web.put("/speech", self._put_speech),
            web.get("/speech", self._get_speech),
            web.put("/youtube", self._put_site),
        ]

    async def _put_speech(self, request: web.Request) -> web.Response:
        body = await read_body(request, _SPEECH)
        self._recogniser.replies.clear()
        self._recogniser.replies.extend(body["replies"])
        _set(self._recogniser.answering, not body["hang"])
        return web.json_response({})

    async def _get_speech(self, request: web.Request) -> web.Response:
        heard = self._recogniser.heard
        return web.json_response([{"language": a, "seconds": b} for a, b in heard])

    async def _put_site(self, request: web.Request) -> web.Response:
        _set(self._site.serving, not (await read_body(request, _SITE))["hang"])
        return web.json_response({})

    @override
    def forms(self) -> Mapping[str, Mapping[str, Any]]:
        state = self.scene.state
        return {
            STUDIO: {
                "provider": "glm",
                "name": "Scripted studio",
                "api_key": state.secret("model"),
                "base_url": f"http://{HOST}:{state.port('model')}{GlmApi.base}",
                "image_model": MEDIA_MODEL,
                "video_model": MEDIA_MODEL,
            },
            SPEECH: {"host": HOST, "port": self._recogniser.port},
            SKILLS: {
                "image_task": "ai_task.scripted_studio_ai_task",
                "video_agent": "conversation.scripted_studio",
                "stt": "stt.scripted_recogniser",
                "youtube": {
                    "proxy": self._site.proxy,
                    "certificate": self._site.certificate,
                },
            },
        }

    @override
    async def async_configure(self) -> None:
        flows, forms = self.scene.flows, self.forms()
        studio = await flows.entry("agent/studio", "docent_agents", forms[STUDIO])
        speech = await flows.entry("speech", "wyoming", forms[SPEECH])
        entity = self.scene.home.async_entity
        # With --state, someone may have renamed them.
        answers = {
            **forms[SKILLS],
            "image_task": await entity(studio, "docent_agents", "ai_task"),
            "video_agent": await entity(studio, "docent_agents", "conversation"),
            "stt": await entity(speech, "wyoming", "stt"),
        }
        await flows.entry("media", "docent_media", answers)
