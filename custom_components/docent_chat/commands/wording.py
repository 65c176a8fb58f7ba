"""Words that several commands share."""

from ..phrase import Phrase

BASICS = Phrase("기본", "Basics")
OPERATION = Phrase("운영", "Running the bot")

_ON = Phrase("켜짐", "on")
_OFF = Phrase("꺼짐", "off")


def on_or_off(value: object) -> Phrase:
    """Return the word for a switch's state."""
    return _ON if value else _OFF
