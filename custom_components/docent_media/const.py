"""Constants of the media skills."""

import logging
from typing import Final

DOMAIN: Final = "docent_media"
LOGGER: Final = logging.getLogger(__package__)

CONF_CERTIFICATE: Final = "certificate"
CONF_IMAGE_TASK: Final = "image_task"
CONF_PROXY: Final = "proxy"
CONF_ROOM_JOBS: Final = "room_jobs"
CONF_STT: Final = "stt"
CONF_USER_JOBS: Final = "user_jobs"
CONF_VIDEO_AGENT: Final = "video_agent"
CONF_YOUTUBE: Final = "youtube"

DEFAULT_ROOM_JOBS: Final = 10
DEFAULT_USER_JOBS: Final = 5

MIB: Final = 2**20
MINUTE: Final = 60
HOUR: Final = 3600
