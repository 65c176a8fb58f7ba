"""The built-in script for a chat. Every reply says that it is scripted."""

from contextlib import suppress
import json
import re

from custom_components.docent_chat.phrase import Phrase, language_of

from .script import Prompt, Reply

_ASSIST_CLOCK = re.compile(r"\n\n\(Current time is [^()]*\)$")
_REPLY = Phrase(
    "(대본 응답) “{said}”라고 하셨네요. 실제 모델을 연결하면 제대로 답해 드려요.",
    "(Scripted reply) You said “{said}”. Connect a real model for a real answer.",
)


def improvise(prompt: Prompt) -> Reply:
    """Repeat the message. Unprompted, answer a question and wait on a loose end."""
    said = _ASSIST_CLOCK.sub("", prompt.text)
    with suppress(ValueError, KeyError, TypeError):
        said = str(json.loads(said)["message"])
    text = _REPLY(language_of(said), said=said[:200])
    if '"IGNORE"' not in prompt.system:
        return Reply(text=text)
    if said.endswith("?"):
        return Reply(text=json.dumps({"action": "REPLY", "reply": text}))
    action = "WAIT" if said.endswith((",", "...", "…")) else "IGNORE"
    return Reply(text=json.dumps({"action": action}))
