"""What the recorder keeps of a visit."""

from datetime import timedelta

from pytest_homeassistant_custom_component.components.recorder.common import (
    async_wait_purge_done,
    async_wait_recording_done,
)

from homeassistant.components.recorder import get_instance, history
from homeassistant.util import dt as dt_util

TABLETS = ("tablet-01", "tablet-02")


async def test_a_visit_leaves_no_history(recorder_mock, hass, hall):
    async def recorded(tablet):
        await async_wait_recording_done(hass)
        found = await get_instance(hass).async_add_executor_job(
            history.get_significant_states,
            hass,
            dt_util.utcnow() - timedelta(hours=1),
            None,
            [name for name in hass.states.async_entity_ids() if tablet in name],
        )
        return {state.state for states in found.values() for state in states}

    await hall.visit("tablet-02", "park", mood="calm")
    tablet = await hall.visit(zone="cafe", mood="tired", theme="work")
    personal = {"tired", "cafe", "work", tablet.session}
    assert personal <= await recorded("tablet_01")
    await tablet.async_request("erase")
    await async_wait_purge_done(hass)
    assert not personal & await recorded("tablet_01")
    assert {"calm", "park"} <= await recorded("tablet_02")
