"""The built-in script for image analysis and voice summaries."""

import json

from .script import Prompt, Reply

_LOOKING = "You carry out one fixed task on one picture"
_SUMMARISING = "You summarise a recording"
_SEEN = {
    True: "(대본 응답) 왼쪽에 노란 가방이, 오른쪽에 선인장 두 개가 있어요.",
    False: "(Scripted reply) A yellow bag is on the left, and two plants on the right.",
}


def recognises(prompt: Prompt) -> bool:
    """Return whether a prompt comes from one of the media skills."""
    return _LOOKING in prompt.system or _SUMMARISING in prompt.system


def improvise(prompt: Prompt) -> Reply:
    """Describe the same scene every time, or quote a transcript's first segments."""
    if _LOOKING in prompt.system:
        return Reply(text=_SEEN["Korean" in prompt.text])
    material = json.loads(prompt.text) if prompt.text.startswith("{") else {}
    sections = json.loads(prompt.system.partition(" is one of ")[2].partition(". ")[0])
    label = "(대본 응답)" if "in Korean" in prompt.system else "(Scripted reply)"
    points = material.get("points") or [
        {
            "section": sections[index % len(sections)],
            "text": f"{label} {segment['text'][:120]}",
            "segments": [segment["number"]],
        }
        for index, segment in enumerate(material.get("segments", ())[:5])
    ]
    return Reply(text=json.dumps({"points": points[:5]}, ensure_ascii=False))
