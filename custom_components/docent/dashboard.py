"""Serve the members' browser code and load it into Lovelace."""

from pathlib import Path

from homeassistant.components.frontend import add_extra_js_url
from homeassistant.components.http import StaticPathConfig
from homeassistant.components.lovelace.const import LOVELACE_DATA
from homeassistant.components.lovelace.resources import ResourceStorageCollection
from homeassistant.core import HomeAssistant
from homeassistant.loader import async_get_integration
from homeassistant.setup import async_when_setup

from .const import DOMAIN


async def async_setup_dashboard(hass: HomeAssistant) -> None:
    """Offer the `custom:docent` dashboard strategy."""
    await async_add_module(hass, DOMAIN, "strategy.js")


async def async_add_module(hass: HomeAssistant, domain: str, module: str) -> None:
    """Serve a member's `frontend/` folder and load one module of it on every page.

    Call it once, from `async_setup`. The folder appears at `/DOMAIN/frontend/`.
    """
    integration = await async_get_integration(hass, domain)
    prefix = f"/{domain}/frontend"
    folder = Path(integration.file_path, "frontend")
    await hass.http.async_register_static_paths(
        [StaticPathConfig(prefix, str(folder), cache_headers=False)]
    )
    url = f"{prefix}/{module}"

    async def load(hass: HomeAssistant, _component: str) -> None:
        add_extra_js_url(hass, url)
        # A page that opened while Home Assistant was starting misses extra modules,
        # but Lovelace fetches its resources each time.
        resources = hass.data[LOVELACE_DATA].resources
        if isinstance(resources, ResourceStorageCollection):
            await resources.async_get_info()
            if all(item["url"] != url for item in resources.async_items()):
                await resources.async_create_item({"res_type": "module", "url": url})

    async_when_setup(hass, "frontend", load)
