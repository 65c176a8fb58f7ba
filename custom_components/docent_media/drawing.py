"""Have any `ai_task` entity draw a picture."""

from functools import partial
from pathlib import Path
import shutil

from custom_components.docent.ask import AskError
from homeassistant.components import ai_task
from homeassistant.components.ai_task.const import IMAGE_DIR
from homeassistant.components.ai_task.media_source import async_get_media_source
from homeassistant.const import ATTR_SUPPORTED_FEATURES, STATE_UNAVAILABLE
from homeassistant.core import Context, HomeAssistant

from .const import CONF_IMAGE_TASK, DOMAIN, LOGGER
from .files import async_on_disk
from .jobs.job import State
from .jobs.work import Work
from .problems import JobError, Problem
from .workshop import Workshop

DRAWN = "drawn"


def can_draw(workshop: Workshop) -> bool:
    """Return whether the chosen entity makes images right now."""
    state = workshop.hass.states.get(workshop.settings.get(CONF_IMAGE_TASK, ""))
    if state is None or state.state == STATE_UNAVAILABLE:
        return False
    features = state.attributes.get(ATTR_SUPPORTED_FEATURES, 0)
    return bool(features & ai_task.AITaskEntityFeature.GENERATE_IMAGE)


async def async_draw(work: Work, instructions: str) -> None:
    """Put a picture in the job's folder as `DRAWN`, paying for it at most once."""
    hass, job = work.bot.hass, work.job

    async def async_generate() -> None:
        try:
            await ai_task.async_generate_image(
                hass,
                task_name=f"{DOMAIN}_{job.id}",
                entity_id=work.workshop.settings.get(CONF_IMAGE_TASK, ""),
                instructions=instructions,
                context=Context(),
            )
        except AskError, OSError:
            raise
        except Exception as err:  # noqa: BLE001 - Its text may repeat the prompt.
            LOGGER.warning("The image could not be made: %s", type(err).__name__)
            raise JobError(Problem.PROVIDER) from None
        # Every user of Home Assistant can browse the media folder.
        folder = await _async_media_folder(hass)
        await work.async_on_disk(
            lambda: shutil.move(
                next(folder.glob(f"*_{DOMAIN}_{job.id}.*")), work.folder / DRAWN
            )
        )

    await work.async_spend(DRAWN, async_generate)


async def async_sweep(workshop: Workshop) -> None:
    """Delete what core saved for jobs that were cut short just then."""
    if not (hass := workshop.hass).config.media_dirs:
        return
    folder = await _async_media_folder(hass)
    found = await async_on_disk(hass, lambda: list(folder.glob(f"*_{DOMAIN}_*")))
    for path in found:
        job_id = path.stem.rpartition("_")[2]
        jobs = (ledger.get(job_id) for ledger in workshop.ledgers.values())
        if not any(job and job.state is State.WORKING for job in jobs):
            await async_on_disk(hass, partial(path.unlink, missing_ok=True))


async def _async_media_folder(hass: HomeAssistant) -> Path:
    return Path((await async_get_media_source(hass)).media_dirs[IMAGE_DIR])
