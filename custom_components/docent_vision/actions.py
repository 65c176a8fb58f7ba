"""Actions for operators: bind a visit, and clear obstacles."""

import probatio

from custom_components.docent.access import Role, async_register_action
from custom_components.docent.contracts.people import Binding
from homeassistant.core import HomeAssistant, ServiceCall, callback
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import config_validation as cv

from .const import DOMAIN
from .tracking.watch import Watch

BIND_SCHEMA = probatio.Schema(
    {
        probatio.Required("session_id"): cv.string,
        probatio.Optional("person_id"): cv.string,
    }
)
CLEAR_SCHEMA = probatio.Schema({probatio.Optional("zone_id"): cv.string})


def _refusal(key: str) -> ServiceValidationError:
    return ServiceValidationError(translation_domain=DOMAIN, translation_key=key)


def _watch(hass: HomeAssistant) -> Watch:
    if not (entries := hass.config_entries.async_loaded_entries(DOMAIN)):
        raise _refusal("not_loaded")
    watch: Watch = entries[0].runtime_data.watch
    return watch


async def _async_bind(call: ServiceCall) -> None:
    watch, person_id = _watch(call.hass), call.data.get("person_id")
    # A visitor who did not agree to be followed is not followed on anyone's say-so.
    if watch.binding(call.data["session_id"]) is Binding.UNTRACKED:
        raise _refusal("unknown_session")
    if person_id is not None and person_id not in watch.tracker.figures:
        raise _refusal("unknown_person")
    watch.track(call.data["session_id"], person_id)


async def _async_clear(call: ServiceCall) -> None:
    watch, zone_id = _watch(call.hass), call.data.get("zone_id")
    if zone_id is not None and zone_id not in watch.site.floor.zones:
        raise _refusal("unknown_zone")
    watch.clear(zone_id)


@callback
def async_setup_actions(hass: HomeAssistant) -> None:
    """Register the actions."""
    for name, handler, schema in (
        ("bind", _async_bind, BIND_SCHEMA),
        ("clear", _async_clear, CLEAR_SCHEMA),
    ):
        async_register_action(
            hass, DOMAIN, name, handler, role=Role.OPERATOR, schema=schema
        )
