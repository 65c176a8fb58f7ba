"""Triggers for visits, zones, intents, fallbacks and incidents."""

from collections.abc import Mapping
from typing import Any, ClassVar, override

import probatio

from homeassistant.const import CONF_OPTIONS
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.trigger import (
    Trigger,
    TriggerActionRunner,
    TriggerConfig,
    TriggerNotTriggeredReporter,
)
from homeassistant.helpers.typing import ConfigType

from .director.lanes import FALLBACK_REASONS
from .fallback_watch import async_get_watch
from .signals import HAPPENED, Happening, Intent, Kind
from .venue import Ending

# Each option narrows the trigger to some values of the field of the same name.
FILTERS: Mapping[Kind, Mapping[str, Any]] = {
    Kind.VISIT_STARTED: {},
    Kind.VISIT_ENDED: {"reason": probatio.In([ending.value for ending in Ending])},
    Kind.ZONE_ENTERED: {"zone_id": cv.string, "playbook": cv.string},
    Kind.ZONE_LEFT: {"zone_id": cv.string},
    Kind.INTENT: {
        "zone_id": cv.string,
        "intent": probatio.In([intent.value for intent in Intent]),
        "option_id": cv.string,
    },
    Kind.FALLBACK: {"zone_id": cv.string, "reason": probatio.In(FALLBACK_REASONS)},
    Kind.INCIDENT: {"incident": cv.string},
}


class VenueTrigger(Trigger):
    """Fires on one kind of happening."""

    kind: ClassVar[Kind]

    @override
    @classmethod
    async def async_validate_config(
        cls, hass: HomeAssistant, config: ConfigType
    ) -> ConfigType:
        """Validate the options."""
        options = {
            name: probatio.All(probatio.EnsureList(), [value])
            for name, value in {"tablet_id": cv.string, **FILTERS[cls.kind]}.items()
        }
        schema = probatio.Schema(
            {probatio.Optional(CONF_OPTIONS, default=dict): options}
        )
        return dict(schema(config))

    def __init__(self, hass: HomeAssistant, config: TriggerConfig) -> None:
        super().__init__(hass, config)
        self._wanted = {name: v for name, v in (config.options or {}).items() if v}

    @override
    async def async_attach_runner(
        self,
        run_action: TriggerActionRunner,
        did_not_trigger: TriggerNotTriggeredReporter | None = None,
    ) -> CALLBACK_TYPE:
        """Listen, across reloads of the venue."""

        @callback
        def on_happening(happening: Happening) -> None:
            if happening.kind is self.kind and all(
                happening.data[name] in values for name, values in self._wanted.items()
            ):
                run_action(dict(happening.data), self.kind.replace("_", " "))

        disconnect = async_dispatcher_connect(self._hass, HAPPENED, on_happening)
        if self.kind is not Kind.FALLBACK:
            return disconnect
        watch = async_get_watch(self._hass)
        watch.async_count(1)

        @callback
        def detach() -> None:
            disconnect()
            watch.async_count(-1)

        return detach


TRIGGERS: dict[str, type[Trigger]] = {
    kind.value: type(kind.title(), (VenueTrigger,), {"kind": kind}) for kind in Kind
}


async def async_get_triggers(hass: HomeAssistant) -> dict[str, type[Trigger]]:
    """Return the venue's triggers."""
    return TRIGGERS
