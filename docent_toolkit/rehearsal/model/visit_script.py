"""The built-in script for a visit. It improvises on the playbook in its prompt."""

from collections.abc import Mapping, Sequence
import json
import re
from typing import Any

from .script import Prompt, Reply, ToolCall

LINES = {
    "en": {
        "label": "[Scripted model] {}",
        "real": "Are you a real AI?",
        "confession": "No, I only follow a script. Start the demo with a key for that.",
        "hello": "Hello! What would you like to do?",
        "heard": "I hear you. A real model would answer that in its own words.",
        "changed": "Noted. Here is what we could do now.",
    },
    "ko": {
        "label": "[대본 모델] {}",
        "real": "진짜 AI예요?",
        "confession": "아니요, 대본대로만 답해요. 키를 넣고 데모를 켜 보세요.",
        "hello": "안녕하세요! 무엇을 해 볼까요?",
        "heard": "잘 들었어요. 실제 모델이라면 직접 생각해서 답했을 거예요.",
        "changed": "알겠어요. 지금 할 수 있는 것들이에요.",
    },
}
GREETING = ({"capability": "goto"}, {"capability": "look_at"})
MAX_OPTIONS = 4

_PLAYBOOK = re.compile(r"<playbook>\n(.*)\n</playbook>")


def recognises(prompt: Prompt) -> bool:
    """Return whether a prompt is a venue's."""
    return "show_options" in prompt.tools or _state(prompt).get("event") == "diary"


def _state(prompt: Prompt) -> Mapping[str, Any]:
    try:
        state = json.loads(prompt.text)
    except ValueError, RecursionError:
        return {}
    return state if isinstance(state, dict) else {}


def improvise(prompt: Prompt) -> Reply:
    """Return the reply to a prompt."""
    state = _state(prompt)
    lines, event = LINES.get(state.get("language", ""), LINES["en"]), state.get("event")
    if event == "diary":
        return Reply(text=lines["label"].format(" ".join(state.get("moments", ()))))
    if prompt.results:
        return Reply(text=lines["label"].format("OK"))
    found = _PLAYBOOK.search(prompt.system)
    playbook = json.loads(found[1]) if found else {}
    choices = {option["label"]: option for option in playbook.get("options", ())}
    labels = state.get("options") or [*choices, lines["real"]]
    if event in ("entry", "incident"):
        beat = {"say": lines["hello"], **playbook.get("default", {})}
        if event == "entry":
            beat["robot"] = GREETING
    elif state.get("said") == lines["real"]:
        beat = {"say": lines["confession"]}
    else:
        plain = {"say": lines["changed" if event == "context" else "heard"]}
        beat = plain | choices.get(state.get("said"), {})
    message = {"text": lines["label"].format(beat["say"])}
    if "media" in beat:
        message["media"] = beat["media"]
    calls = [
        ToolCall("show_options", {"options": labels[:MAX_OPTIONS]}),
        ToolCall("show_message", message),
        *_robot_calls(state.get("robot"), beat.get("robot", ())),
    ]
    if "remember" in beat:
        calls.append(ToolCall("context_update", beat["remember"]))
    return Reply(tools=calls)


def _robot_calls(
    robot: Mapping[str, Any] | None, steps: Sequence[Mapping[str, Any]]
) -> list[ToolCall]:
    return [
        ToolCall("robot_command", {"robot_id": robot["id"], **step})
        for step in steps
        if robot and step["capability"] in robot["capabilities"]
    ]
