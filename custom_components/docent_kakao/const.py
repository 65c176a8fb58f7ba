"""Constants of the KakaoTalk bridge."""

from typing import Final

DOMAIN: Final = "docent_kakao"

CONF_ADVANCED: Final = "advanced"
CONF_MEDIA_ORIGIN: Final = "media_origin"

MEDIA_ORIGIN: Final = "https://talk.kakaocdn.net"
