"""Commands with which people see and erase what is remembered."""

from homeassistant.util import dt as dt_util

from ..capabilities import CHANNEL_LOG, MEMORY
from ..commands.command import Access, Argument, Command, Invocation
from ..message import Message
from ..phrase import Phrase
from ..request import Erasure
from .channel_log import ChannelLog
from .long_memory import LongMemory
from .memory import Shelf

MAX_SHOWN = 5000

TOPIC = Phrase("기억", "Memory")
SERVER = Phrase("서버", "server")
WHERE = Argument.choice(
    "where", Phrase("범위", "where"), Phrase("여기", "here"), SERVER
)

_HEADINGS = {
    Shelf.OWN: Phrase("[나에 대한 기억]", "[What I remember of you]"),
    Shelf.SHARED: Phrase("[다른 사람과 공유되는 기억]", "[What others may be told]"),
}
_NOTHING = Phrase("여기서 기억하는 내용이 없어요.", "I remember nothing of you here.")
_MORE = Phrase("…그리고 더 오래된 {count}건", "…and {count} older ones")
_ERASED = Phrase(
    "여기서 나눈 대화와 요약, 내 메모를 모두 지웠어요.",
    "I have erased your conversations, summaries and note here.",
)
_PURGED = Phrase(
    "모든 사용자의 기억을 지웠어요. 공용 메모와 설정은 그대로예요.",
    "Everyone's memory there is erased. The shared note and the settings stay.",
)
_CLEARED = Phrase("이 채널의 최근 대화를 비웠어요.", "This channel's log is empty now.")


def _everything_in(message: Message, user_id: str | None = None) -> Erasure:
    if message.server_id:
        return Erasure(user_id=user_id, server_id=message.server_id)
    return Erasure(user_id=user_id, room_id=message.room_id)


async def _show(call: Invocation) -> str:
    message, store = call.request.message, call.bot.feature(LongMemory).store
    lines, room, left_out = [], MAX_SHOWN, 0
    for shelf, heading in _HEADINGS.items():
        memories = await store.async_near(message, shelf, message.user_id)
        lines += [call.say(heading)] if memories else []
        for memory in memories:
            if (room := room - len(memory.text)) < 0:
                left_out += 1
            else:
                at = dt_util.as_local(dt_util.utc_from_timestamp(memory.at))
                lines.append(f"• {at:%Y-%m-%d} {memory.text}")
    lines += [call.say(_MORE, count=left_out)] if left_out else []
    return "\n".join(lines) or call.say(_NOTHING)


async def _clear(call: Invocation) -> str:
    message = call.request.message
    await call.bot.async_erase(_everything_in(message, message.user_id))
    return call.say(_ERASED)


async def _purge(call: Invocation) -> str:
    message = call.request.message
    whole = WHERE.chosen(call) is SERVER
    await call.bot.async_erase(
        _everything_in(message) if whole else Erasure(room_id=message.room_id)
    )
    return call.say(_PURGED)


async def _clear_log(call: Invocation) -> str:
    call.bot.feature(ChannelLog).clear(call.request.message.room_id)
    return call.say(_CLEARED)


COMMANDS = (
    Command(
        key="memory_show",
        name=Phrase("기억 보기", "memory show"),
        summary=Phrase("나에 대한 기억 보기", "what is remembered of you here"),
        topic=TOPIC,
        run=_show,
        capability=None,
        about=MEMORY,
        private=True,
        slash="memory show",
    ),
    Command(
        key="memory_clear",
        name=Phrase("기억 삭제", "memory clear"),
        summary=Phrase("이 서버에서 내 기억과 메모 지우기", "erase it, and your note"),
        topic=TOPIC,
        run=_clear,
        capability=None,
        about=MEMORY,
        private=True,
        slash="memory clear",
    ),
    Command(
        key="memory_purge",
        name=Phrase("기억 일괄 삭제", "memory purge"),
        summary=Phrase("이 방이나 서버의 모든 기억 지우기", "erase everyone's memory"),
        topic=TOPIC,
        run=_purge,
        arguments=[WHERE],
        example=Phrase("여기", "here"),
        access=Access.ADMIN,
        capability=None,
        about=MEMORY,
        slash="memory purge",
    ),
    Command(
        key="chatlog_clear",
        name=Phrase("채널 기록 삭제", "chatlog clear"),
        summary=Phrase("이 채널의 최근 대화 비우기", "empty this channel's log"),
        topic=TOPIC,
        run=_clear_log,
        access=Access.ADMIN,
        capability=None,
        about=CHANNEL_LOG,
        slash="chatlog clear",
    ),
)
