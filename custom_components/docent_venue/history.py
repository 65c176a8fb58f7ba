"""Take a finished visit out of the recorder."""

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er

RECORDER = "recorder"
PURGE = "purge_entities"


async def async_purge_history(
    hass: HomeAssistant, entry: ConfigEntry, tablet_id: str
) -> None:
    """Delete the past states of a tablet's session, such as its moods and zones."""
    entities = er.async_entries_for_config_entry(er.async_get(hass), entry.entry_id)
    entity_ids = [
        entity.entity_id
        for entity in entities
        if entity.unique_id.startswith(f"{tablet_id}/") and not entity.entity_category
    ]
    if entity_ids and hass.services.has_service(RECORDER, PURGE):
        await hass.services.async_call(
            RECORDER, PURGE, {"entity_id": entity_ids, "keep_days": 0}, blocking=True
        )
