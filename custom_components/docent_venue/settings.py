"""What an admin sets in the venue's config flow."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The entry's data, with its defaults."""

    agent_id: str | None = None
    """Without an agent, the playbooks run every visit."""
    persona: str = "docent"
    weather_entity: str | None = None
    answer_seconds: float = 8
    idle_minutes: float = 10
    look_ahead: bool = True
    diary_by_chat: bool = False
