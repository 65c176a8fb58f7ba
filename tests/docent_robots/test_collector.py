"""The garbage collector."""

import gc

from custom_components.docent_robots.collector import spare_startup_objects

from .fixtures import ROS


async def test_a_full_collection_skips_what_was_loaded_at_the_start(hass, home):
    spare_startup_objects.cache_clear()
    assert any(found is hass for found in gc.get_objects())
    await home.start(ROS)
    assert not any(found is hass for found in gc.get_objects())
