"""Personas: Markdown files that tablets and chat share."""

from collections.abc import Mapping
from pathlib import Path

from ..site.document import read_text

FOLDER = "personas"


def load_personas(site: Path) -> Mapping[str, str]:
    """Return each persona's text by its file's stem. This blocks."""
    return {
        path.stem: read_text(path).strip()
        for path in sorted((site / FOLDER).glob("*.md"))
    }


def layered_instructions(
    *, policy: str, persona: str = "", relationship: str = "", admin: str = ""
) -> str:
    """Join a system prompt's layers, the most fixed first so that it caches."""
    layers = {
        "policy": policy,
        "persona": persona,
        "relationship": relationship,
        "admin_instructions": admin,
    }
    return "\n\n".join(
        f"<{name}>\n{text}\n</{name}>" for name, text in layers.items() if text
    )
