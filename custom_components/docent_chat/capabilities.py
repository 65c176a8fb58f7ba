"""What a room can be allowed. Each row is a switch and a pair of chat commands."""

from dataclasses import dataclass

from .phrase import Phrase


@dataclass(frozen=True, slots=True)
class Capability:
    """One permission. It is off in every room until an admin allows it."""

    key: str
    name: Phrase
    needs: tuple[Capability, ...] = ()
    """What must be on first, and takes this one with it when it goes off."""


TEXT = Capability("text", Phrase("텍스트", "text"))
AMBIENT = Capability("ambient", Phrase("일반대화", "ambient"), (TEXT,))
IMAGE = Capability("image", Phrase("이미지", "image"))
VIDEO = Capability("video", Phrase("영상", "video"))
PEN_BRUSH = Capability("pen_brush", Phrase("펜브러쉬", "pen-brush"))
IMAGE_ANALYSIS = Capability("image_analysis", Phrase("이미지분석", "image analysis"))
VOICE = Capability("voice", Phrase("음성", "voice"))
VOICE_AUTO = Capability("voice_auto", Phrase("음성자동", "auto voice"), (TEXT, VOICE))
YOUTUBE = Capability("youtube", Phrase("유튜브", "YouTube"))
FLOOR = Capability("floor", Phrase("현장정보", "floor"), (TEXT,))
ALWAYS_REPLY = Capability("always_reply", Phrase("항상응답", "always reply"), (TEXT,))
MEMORY = Capability("memory", Phrase("장기기억", "long-term memory"))
SHARED_MEMORY = Capability(
    "shared_memory", Phrase("공유기억", "shared memory"), (MEMORY,)
)
NOTES = Capability("notes", Phrase("메모", "notes"))
CHANNEL_LOG = Capability("channel_log", Phrase("채널기록", "channel log"))

REMEMBERING = (MEMORY, SHARED_MEMORY, NOTES, CHANNEL_LOG)
SKILLS = (IMAGE, VIDEO, PEN_BRUSH, IMAGE_ANALYSIS, VOICE, YOUTUBE)

CAPABILITIES = {
    capability.key: capability
    for capability in (
        TEXT,
        AMBIENT,
        *SKILLS,
        VOICE_AUTO,
        FLOOR,
        ALWAYS_REPLY,
        *REMEMBERING,
    )
}
