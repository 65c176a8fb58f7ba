"""The filter that stands before every tablet and chat room."""

import re

from homeassistant.core import HomeAssistant, callback

_THINKING = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL | re.IGNORECASE)


@callback
def async_filter_output(hass: HomeAssistant, text: str) -> str | None:
    """Return a model's text as it may be shown, or None when none of it may be."""
    return _THINKING.sub("", text).strip() or None
