"""Diagnostics: counts and settings, with no visitor's words, traits or whereabouts."""

from dataclasses import asdict
from typing import Any

from homeassistant.core import HomeAssistant

from .fallback_watch import async_get_watch
from .tablet.credentials import async_get_credentials
from .venue import VenueConfigEntry


async def async_get_config_entry_diagnostics(
    hass: HomeAssistant, entry: VenueConfigEntry
) -> dict[str, Any]:
    """Return the state of the venue."""
    venue, credentials = entry.runtime_data, await async_get_credentials(hass)
    return {
        "settings": asdict(venue.settings),
        "model_absent": venue.adviser.absent,
        "fallback_automations": async_get_watch(hass).listeners,
        "open_decisions": len(venue.director.lanes),
        "refused_percent": venue.director.performer.tally.refused_percent(),
        "diaries": len(venue.diaries),
        "playbooks": {
            name: {"when": playbook.when, "zone": playbook.zone}
            for name, playbook in venue.site.value.playbooks.items()
        },
        "tablets": {
            tablet.id: {
                "vip": tablet.vip,
                "enrolled": credentials.enrolled(tablet.id),
                "connections": tablet.connections,
                "in_use": venue.visits.on(tablet.id) is not None,
            }
            for tablet in venue.tablets.values()
        },
    }
