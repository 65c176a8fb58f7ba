"""The venue's part of the console: tablets, checks, closing time and the event tail."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from custom_components.docent.ask import AskError, Urgency
from custom_components.docent.console.checks import Check, Duties, Topic, async_duties
from custom_components.docent.console.feeds import async_add_feed
from custom_components.docent.dashboard import async_add_module
from custom_components.docent.events.tail import Level, async_forget_visit, async_note
from custom_components.docent.site.views import async_site_checks
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from .const import DOMAIN
from .director.model import PROBE
from .fallback_watch import async_get_watch
from .playbooks import reader
from .signals import HAPPENED, Happening, Intent, Kind
from .tablet.credentials import Credentials, async_get_credentials
from .venue import Ending, Venue, async_loaded_venue
from .visit import Visit


async def async_setup_console(hass: HomeAssistant) -> None:
    """Join the console."""
    credentials = await async_get_credentials(hass)
    async_site_checks(hass).readers[reader.FOLDER] = reader.load_journey
    async_duties(hass).append(
        Duties(
            check=partial(_checks, credentials),
            probe=_async_probe,
            end_visits=_async_end_visits,
        )
    )
    async_add_feed(hass, f"{DOMAIN}/tablets", partial(_read, credentials))
    async_dispatcher_connect(hass, HAPPENED, partial(_async_note, hass))
    await async_add_module(hass, DOMAIN, "venue.js")


def _zone_name(venue: Venue, zone_id: str | None) -> str | None:
    zone = venue.site.value.floor.zones.get(zone_id or "")
    return zone.name if zone else zone_id or None


def _visit(venue: Venue, visit: Visit) -> dict[str, Any]:
    return {
        "id": visit.id,
        "zone": _zone_name(venue, visit.zone),
        "started_at": visit.created_at,
        "active_at": visit.active_at,
        "binding": venue.async_binding(visit),
        "incident": visit.incident and visit.incident.playbook,
    }


def _read(credentials: Credentials, hass: HomeAssistant) -> dict[str, Any] | None:
    if (venue := async_loaded_venue(hass)) is None:
        return None
    return {
        "tablets": [
            {
                "id": tablet.id,
                "name": tablet.name,
                "vip": tablet.vip,
                "enrolled": credentials.enrolled(tablet.id),
                "connected": tablet.connections > 0,
                "calling": tablet.staff_called,
                "visit": (visit := venue.visits.on(tablet.id)) and _visit(venue, visit),
            }
            for tablet in venue.tablets.values()
        ],
        "incidents": [
            {"id": scene.id, "title": scene.title}
            for scene in venue.site.value.incidents.values()
        ],
    }


def _checks(credentials: Credentials, hass: HomeAssistant) -> Iterator[Check]:
    if (venue := async_loaded_venue(hass)) is None:
        return
    for tablet in venue.tablets.values():
        problem = None if tablet.connections else "offline"
        enrolled = credentials.enrolled(tablet.id)
        yield Check(Topic.TABLETS, tablet.name, problem if enrolled else "not_enrolled")
    if venue.settings.agent_id:
        problem = "model_down" if venue.adviser.model.down else None
        yield _model_check(venue, "rules_only" if venue.visits.rules_only else problem)
    if not async_get_watch(hass).listeners:
        yield Check(Topic.MODEL, venue.entry.title, "no_fallback")


def _model_check(venue: Venue, problem: str | None) -> Check:
    agent = venue.hass.states.get(agent_id := venue.settings.agent_id or "")
    return Check(Topic.MODEL, agent.name if agent else agent_id, problem)


async def _async_probe(hass: HomeAssistant) -> Check | None:
    venue = async_loaded_venue(hass)
    if venue and venue.settings.agent_id and not venue.visits.rules_only:
        try:
            await venue.adviser.model.async_ask(
                PROBE, PROBE, urgency=Urgency.BACKGROUND
            )
        except AskError:
            return _model_check(venue, "model_down")
    return None


async def _async_end_visits(hass: HomeAssistant) -> None:
    if venue := async_loaded_venue(hass):
        for visit in venue.visits:
            venue.async_end(visit, Ending.STAFF)
        await venue.visits.async_save()


@callback
def _async_note(hass: HomeAssistant, happening: Happening) -> None:
    kind, data, venue = happening.kind, happening.data, async_loaded_venue(hass)
    if venue is None or kind is Kind.ZONE_LEFT:
        return
    tablet, session_id = venue.tablets.get(data["tablet_id"]), data.get("session_id")
    if kind is Kind.VISIT_ENDED:
        async_forget_visit(hass, data["session_id"])
        session_id = None
    event = f"intent_{data['intent']}" if kind is Kind.INTENT else kind
    reason = data.get("reason")
    troubled = kind is Kind.FALLBACK or data.get("intent") == Intent.CALL_STAFF
    async_note(
        hass,
        event,
        Level.WARNING if troubled else Level.INFO,
        session_id,
        tablet=tablet.name if tablet else None,
        zone=_zone_name(venue, data.get("zone_id")),
        incident=data.get("incident"),
        reason="ended_by_staff" if reason == Ending.STAFF else reason,
    )
