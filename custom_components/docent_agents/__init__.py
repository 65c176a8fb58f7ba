"""Claude, GLM, Gemini and OpenAI-compatible models as Home Assistant agents."""

from custom_components.docent.contracts.video import VIDEO_MAKER
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.typing import ConfigType

from .account import Account, AgentsConfigEntry
from .const import DOMAIN
from .issues import async_report_model, async_withdraw_issues
from .providers import async_make_provider
from .usage import usage_store
from .video import Videos

PLATFORMS = (Platform.AI_TASK, Platform.CONVERSATION, Platform.SENSOR)
CONFIG_SCHEMA = cv.config_entry_only_config_schema(DOMAIN)


async def async_setup(hass: HomeAssistant, config: ConfigType) -> bool:
    """Offer video generation to the other members."""
    VIDEO_MAKER.async_provide(hass, Videos(hass))
    return True


async def async_setup_entry(hass: HomeAssistant, entry: AgentsConfigEntry) -> None:
    """Set up an account and its agents."""
    account = Account(hass, entry, await async_make_provider(hass, entry.data))
    await account.async_config_entry_first_refresh()
    await account.usage.async_start()
    entry.async_on_unload(account.usage.async_stop)
    entry.runtime_data = account

    @callback
    def review_models() -> None:
        for model in account.data:
            if model.retiring:
                async_report_model(hass, entry, model.id)

    review_models()
    account.async_review_budget()
    entry.async_on_unload(account.async_add_listener(review_models))
    entry.async_on_unload(
        async_dispatcher_connect(
            hass, account.usage.signal, account.async_review_budget
        )
    )
    entry.async_on_unload(entry.add_update_listener(_async_reload))
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)


async def _async_reload(hass: HomeAssistant, entry: AgentsConfigEntry) -> None:
    await hass.config_entries.async_reload(entry.entry_id)


async def async_unload_entry(hass: HomeAssistant, entry: AgentsConfigEntry) -> None:
    """Unload an account."""
    await hass.config_entries.async_unload_platforms_or_raise(entry, PLATFORMS)
    async_withdraw_issues(hass, entry)


async def async_remove_entry(hass: HomeAssistant, entry: AgentsConfigEntry) -> None:
    """Delete an account's counts."""
    await usage_store(hass, entry.entry_id).async_remove()
