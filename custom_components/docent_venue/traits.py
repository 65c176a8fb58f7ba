"""What a visit remembers about its visitor.

Each trait is one of a few fixed values, never free text, so that it can be an
entity's state without carrying anybody's words.
"""

from collections.abc import Mapping
from typing import Any

import probatio

OTHER = "other"

MOODS = ("calm", "excited", "tired", "neutral")
PREFERENCES: Mapping[str, tuple[str, ...]] = {
    "drink": ("coffee", "latte", "tea", "juice", "water", OTHER),
    "music_genre": ("jazz", "classical", "pop", "rock", "electronic", OTHER),
}
TRAITS: Mapping[str, tuple[str, ...]] = {"mood": MOODS, **PREFERENCES}

TRAIT_FIELDS: dict[Any, Any] = {
    probatio.Optional(name): probatio.In(values) for name, values in TRAITS.items()
}


def nearest_preferences(stated: Mapping[str, str]) -> dict[str, str]:
    """Return known preferences as they are, and any other wish as `other`."""
    return {
        name: wish if (wish := stated[name].strip().lower()) in values else OTHER
        for name, values in PREFERENCES.items()
        if name in stated
    }
