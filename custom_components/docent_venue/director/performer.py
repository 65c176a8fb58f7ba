"""Do things for a visitor, whether a model, a playbook or an admin asked."""

from collections.abc import Mapping, Sequence
from functools import partial
import logging
import time
from typing import Any

from custom_components.docent.ask.output_filter import async_filter_output
from custom_components.docent.contracts.fleet import FLEET, Command, Priority, Status
from custom_components.docent.site.reload import SitePart
from homeassistant.core import HomeAssistant, callback
from homeassistant.util.json import JsonObjectType

from ..playbooks.journey import Journey, Playbook
from ..visit import Card, Message, Option, Visit
from ..visits import Visits
from ..words import Words
from .casting import Casting, Place, public_name
from .refusal import RefusalError, Tally
from .tools import CONTEXT_UPDATE, ROBOT_COMMAND, SHOW_MESSAGE

_LOGGER = logging.getLogger(__name__)


class Performer:
    """The only writer of messages and options, and the only way to the fleet."""

    def __init__(
        self, hass: HomeAssistant, visits: Visits, site: SitePart[Journey]
    ) -> None:
        self._hass = hass
        self._site = site
        self._visits = visits
        self.casting = Casting(partial(FLEET.async_get, hass), time.monotonic)
        self.tally = Tally(hass)

    @callback
    def async_show_message(
        self,
        visit: Visit,
        card: Card,
        text: Words,
        picture: str | None = None,
        *,
        publish: bool = True,
    ) -> None:
        """Add a message to a card."""
        visit.messages.append(message := Message(card.id, text, picture))
        self._visits.async_redraw(visit)
        if publish:
            self._visits.async_publish(
                visit,
                f"tablet/{visit.tablet_id}/show_message",
                {"id": message.id, "text": text.say(visit.language), "media": picture},
            )

    @callback
    def async_show_options(
        self,
        visit: Visit,
        card: Card,
        options: Sequence[Option],
        *,
        publish: bool = True,
    ) -> None:
        """Replace a card's options."""
        card.options, card.thinking = list(options), False
        self._visits.async_redraw(visit)
        if options and publish:
            labels = [option.label.say(visit.language) for option in options]
            self._visits.async_publish(
                visit,
                f"tablet/{visit.tablet_id}/show_options",
                {"id": options[0].id, "options": labels},
            )

    @callback
    def async_offer_defaults(self, visit: Visit, card: Card, scene: Playbook) -> None:
        """Show a playbook's options, except those that were chosen already."""
        chosen = visit.moments.get(scene.id, ())
        left = [key for key in scene.options if key not in chosen]
        options = [Option(scene.options[key].label, key) for key in left]
        self.async_show_options(visit, card, options)

    @callback
    def async_play_steps(
        self, visit: Visit, zone: str, steps: Sequence[Mapping[str, Any]]
    ) -> None:
        """Give the robot that serves a zone those of the steps that it can do."""
        robot = self.casting.serving(Place(visit.id, zone))
        for step in steps:
            if robot and step["capability"] in robot.capabilities:
                try:
                    self.async_command(visit, zone, {"robot_id": robot.id, **step})
                except RefusalError as err:
                    _LOGGER.warning("A playbook's step was refused: %s: %s", step, err)

    @callback
    def async_command(
        self, visit: Visit | None, zone: str, arguments: Mapping[str, Any]
    ) -> JsonObjectType:
        """Put a command through the gate at the lowest priority."""
        if (fleet := FLEET.async_get(self._hass)) is None:
            raise RefusalError("no_robots")
        params = dict(arguments)
        robot_id, capability = params.pop("robot_id"), params.pop("capability")
        if visit:
            robot = self.casting.claim(Place(visit.id, zone), robot_id)
        elif any(r.id == robot_id and r.session_id for r in fleet.robots()):
            raise RefusalError("robot_busy")
        session_id = visit.id if visit else None
        ack = fleet.command(
            Command(robot_id, capability, params, Priority.MODEL, session_id)
        )
        if ack.status not in (Status.ACCEPTED, Status.DONE):
            raise RefusalError(ack.reason or ack.status)
        if visit:
            self.casting.commanded(Place(visit.id, zone), ack.command_id)
            self._visits.async_narrate(
                visit, "robot", name=public_name(robot), does=capability
            )
        return {"command_id": ack.command_id, "status": ack.status}

    @callback
    def async_call(
        self, visit: Visit, card: Card, tool: str, arguments: Mapping[str, Any]
    ) -> JsonObjectType:
        """Carry out a model's validated call on a card, or raise RefusalError."""
        if tool == ROBOT_COMMAND:
            return self.async_command(visit, card.zone, arguments)
        if tool == CONTEXT_UPDATE:
            self._visits.async_remember(visit, arguments)
        elif tool == SHOW_MESSAGE:
            [text] = self._async_filter([arguments["text"]])
            self.async_show_message(visit, card, text, arguments.get("media"))
        else:
            labels = self._async_filter(arguments["options"])
            scene = self._site.value.named(card.playbook, card.zone)
            self.async_show_options(visit, card, [_option(scene, w) for w in labels])
        return {"status": Status.DONE}

    @callback
    def _async_filter(self, texts: Sequence[str]) -> list[Words]:
        passed = dict.fromkeys(async_filter_output(self._hass, text) for text in texts)
        if words := [Words.plain(text) for text in passed if text]:
            return words
        raise RefusalError("filtered")


def _option(scene: Playbook, label: Words) -> Option:
    """Keep the playbook's name for an option that a model took from it."""
    for key, choice in scene.options.items():
        if label.en in (choice.label.en, choice.label.ko):
            return Option(choice.label, key)
    return Option(label)
