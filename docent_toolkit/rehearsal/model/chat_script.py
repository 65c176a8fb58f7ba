"""The built-in script for a chat."""

from .script import Prompt, Reply


def improvise(prompt: Prompt) -> Reply:
    """Return the reply to a prompt."""
    return Reply(text="This is a scripted reply.")
