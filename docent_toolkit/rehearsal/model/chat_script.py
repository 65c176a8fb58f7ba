"""The built-in script for a chat. Every reply says that it is scripted."""

from contextlib import suppress
import json
import re

from custom_components.docent.console.floor_api import VenueNow
from custom_components.docent_chat.phrase import Language, Phrase, language_of

from .script import Prompt, Reply, ToolCall

_ASSIST_CLOCK = re.compile(r"\n\n\(Current time is [^()]*\)$")
_REPLY = Phrase(
    "(대본 응답) “{said}”라고 하셨네요. 실제 모델을 연결하면 제대로 답해 드려요.",
    "(Scripted reply) You said “{said}”. Connect a real model for a real answer.",
)
_ABOUT_THE_FLOOR = re.compile(r"(?i)\b(busy|crowded|where|how many)\b|붐|몇 ?명|어디")
_FLOOR = Phrase(
    "(대본 응답) 구역별 인원: {zones}. 로봇: {robots}.",
    "(Scripted reply) People in each zone: {zones}. Robots: {robots}.",
)


def _about_the_floor(prompt: Prompt, language: Language) -> Reply:
    if not prompt.results:
        return Reply(tools=[ToolCall(VenueNow.name, {})])
    now = json.loads(prompt.results[-1])
    zones = (
        f"{z['name']} {'?' if z['people'] is None else z['people']}"
        for z in now["zones"]
    )
    robots = (f"{robot['name']} ({robot['zone'] or '?'})" for robot in now["robots"])
    return Reply(
        text=_FLOOR(language, zones=", ".join(zones), robots=", ".join(robots))
    )


def improvise(prompt: Prompt) -> Reply:
    """Repeat the message. Unprompted, answer a question and wait on a loose end."""
    said = _ASSIST_CLOCK.sub("", prompt.text)
    with suppress(ValueError, KeyError, TypeError):
        said = str(json.loads(said)["message"])
    text = _REPLY(language_of(said), said=said[:200])
    if '"IGNORE"' not in prompt.system:
        if VenueNow.name in prompt.tools and _ABOUT_THE_FLOOR.search(said):
            return _about_the_floor(prompt, language_of(said))
        return Reply(text=text)
    if said.endswith("?"):
        return Reply(text=json.dumps({"action": "REPLY", "reply": text}))
    action = "WAIT" if said.endswith((",", "...", "…")) else "IGNORE"
    return Reply(text=json.dumps({"action": action}))
