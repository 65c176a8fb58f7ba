"""A turn's attached pictures."""

from collections.abc import Sequence

from custom_components.docent.ask import Failure, Picture
from custom_components.docent.ask.attachments import MAX_PICTURE_BYTES, MAX_PICTURES
from custom_components.docent.ask.pictures import fit_picture
from homeassistant.components import conversation

from .errors import AgentError, Reason


def read_pictures(attachments: Sequence[conversation.Attachment]) -> list[Picture]:
    """Return the attached images. This blocks."""
    size = sum(item.path.stat().st_size for item in attachments)
    if size > MAX_PICTURE_BYTES or len(attachments) > MAX_PICTURES:
        raise AgentError(Failure.REFUSED, Reason.ATTACHMENT)
    try:
        return [fit_picture(item.path.read_bytes()) for item in attachments]
    except (OSError, ValueError) as err:
        raise AgentError(Failure.REFUSED, Reason.ATTACHMENT) from err
