"""Look at rooms, and change what they allow with a confirmation code."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
import secrets
import time

from ..capabilities import CAPABILITIES, TEXT, Capability
from ..phrase import Phrase
from ..rooms import Room
from ..text import fold
from .command import Access, Argument, Command, Invocation, one_of
from .wording import BASICS

CODE_LIFE = 120
MAX_LISTED = 60

_REFERENCE = r"(?:[Rr]\s*)?\d{1,20}"
_BY_NAME = {
    fold(name): capability
    for capability in CAPABILITIES.values()
    for name in (capability.key, capability.name.ko, capability.name.en)
}
_CAPABILITY = Argument("capability", Phrase("기능", "capability"), one_of(_BY_NAME))

NO_ROOM = Phrase(
    "그런 방이 없어요. 방 목록에서 R번호를 확인해 주세요.",
    "There is no such room. The room list shows each reference.",
)
_TOPIC = Phrase("방 권한", "Rooms")
_ALLOWED = Phrase("허용", "allowed")
_DENIED = Phrase("불허용", "denied")
_MORE = Phrase("외 {count}개 방", "and {count} more")
_PREVIEW = Phrase(
    "{ref}. {name}\n{capability}: {before} → {after}\n"
    "2분 안에 입력하면 적용돼요: {wake} 방 적용 {code}",
    "{ref}. {name}\n{capability}: {before} → {after}\n"
    "To apply it, say within two minutes: {wake} room apply {code}",
)
_NEEDS = Phrase("먼저 {needed} 권한을 허용해 주세요.", "Allow {needed} first.")
_CONTROL = Phrase(
    "관리 방의 텍스트 권한은 끌 수 없어요.", "The control room always allows text."
)
_BAD_CODE = Phrase(
    "확인 코드가 다르거나 만료됐어요.", "That code is wrong or has expired."
)
_APPLIED = Phrase("적용했어요.", "Applied.")
_CANCELLED = Phrase("변경을 취소했어요.", "The change is cancelled.")
_NOTHING = Phrase("대기 중인 변경이 없어요.", "No change is waiting.")


def room_argument(*, required: bool = True) -> Argument:
    """Return the argument that names a room."""
    return Argument("room", Phrase("R번호", "room"), _REFERENCE, required)


def room_of(call: Invocation, reference: str) -> Room | None:
    """Return the room that `R02`, `r2` or the platform's id names."""
    rooms, typed = call.bot.rooms, fold(reference)
    number = int(typed.removeprefix("r"))
    return rooms.get(typed) or next((r for r in rooms if r.number == number), None)


def _describe(call: Invocation, room: Room) -> str:
    allowed = call.bot.rooms.allowed(room)
    states = (
        f"{call.say(c.name)}: {call.say(_ALLOWED if c in allowed else _DENIED)}"
        for c in CAPABILITIES.values()
        if c in allowed or c in call.bot.capabilities
    )
    return f"{room.ref}. {room.name}\n{' | '.join(states)}"


async def _this_room(call: Invocation) -> str:
    return _describe(call, call.request.room)


async def _room_status(call: Invocation) -> str:
    room = room_of(call, call.arguments["room"])
    return _describe(call, room) if room else call.say(NO_ROOM)


async def _room_list(call: Invocation) -> str:
    rooms, lines = call.bot.rooms, []
    for room in list(rooms)[:MAX_LISTED]:
        names = [
            call.say(c.name) for c in CAPABILITIES.values() if rooms.allows(room, c)
        ]
        lines.append(f"{room.ref}. {room.name}: {', '.join(names) or '-'}")
    if len(rooms) > MAX_LISTED:
        lines.append(call.say(_MORE, count=len(rooms) - MAX_LISTED))
    return "\n".join(lines)


@dataclass(frozen=True, slots=True)
class _Change:
    room: Room
    capability: Capability
    allow: bool
    code: str
    until: float

    def obstacle(self, call: Invocation) -> str | None:
        found = call.bot.rooms.obstacle(self.room, self.capability, self.allow)
        if found is None:
            return None
        return call.say(_NEEDS if self.allow else _CONTROL, needed=found.name)


class RoomCommands:
    """Holds each admin's one change that waits for its code."""

    def __init__(self) -> None:
        self._changes: dict[str, _Change] = {}

    async def _preview(
        self, allow: bool, capability: Capability | None, call: Invocation
    ) -> str:
        capability = capability or _BY_NAME[fold(call.arguments["capability"])]
        if (room := room_of(call, call.arguments["room"])) is None:
            return call.say(NO_ROOM)
        code = f"{secrets.randbelow(10**6):06}"
        change = _Change(room, capability, allow, code, time.monotonic() + CODE_LIFE)
        if obstacle := change.obstacle(call):
            return obstacle
        self._changes[call.request.message.user_id] = change
        return call.say(
            _PREVIEW,
            ref=room.ref,
            name=room.name,
            capability=capability.name,
            before=_ALLOWED if call.bot.rooms.allows(room, capability) else _DENIED,
            after=_ALLOWED if allow else _DENIED,
            wake=call.bot.wake_word(call.request.language),
            code=code,
        )

    async def _apply(self, call: Invocation) -> str:
        bot, user_id = call.bot, call.request.message.user_id
        change = self._changes.get(user_id)
        if not (
            change
            and fold(call.arguments["code"]) == change.code
            and time.monotonic() < change.until
        ):
            return call.say(_BAD_CODE)
        del self._changes[user_id]
        if bot.rooms.get(change.room.id) is None:
            return call.say(NO_ROOM)
        if obstacle := change.obstacle(call):
            return obstacle
        await bot.rooms.async_allow(change.room, change.capability, change.allow)
        # This reply reports the change, so the change must not void it.
        call.request.permits = bot.permits(call.request.room, TEXT)
        return f"{call.say(_APPLIED)}\n{_describe(call, change.room)}"

    async def _cancel(self, call: Invocation) -> str:
        change = self._changes.pop(call.request.message.user_id, None)
        waiting = change and time.monotonic() < change.until
        return call.say(_CANCELLED if waiting else _NOTHING)

    def commands(self) -> Iterator[Command]:
        """Yield the commands."""
        yield Command(
            key="this_room",
            name=Phrase("카톡방", "this room"),
            aliases=["현재 방"],
            summary=Phrase("이 방의 R번호와 권한", "its reference and permissions"),
            topic=BASICS,
            run=_this_room,
        )
        admin = partial(Command, topic=_TOPIC, access=Access.CONTROL)
        yield admin(
            key="room_list",
            name=Phrase("방 목록", "room list"),
            summary=Phrase("등록된 방", "every listed room"),
            run=_room_list,
        )
        yield admin(
            key="room_status",
            name=Phrase("방 상태", "room status"),
            summary=Phrase("한 방의 권한", "one room's permissions"),
            arguments=[room_argument()],
            example=Phrase("R02", "R02"),
            run=_room_status,
        )
        for allow, ko, en in ((True, "허용", "allow"), (False, "불허용", "deny")):
            yield admin(
                key=f"room_{en}",
                name=Phrase(f"방 {ko}", f"room {en}"),
                summary=Phrase("변경 미리보기", "preview the change"),
                arguments=[_CAPABILITY, room_argument()],
                example=Phrase("텍스트 R02", "text R02"),
                run=partial(self._preview, allow, None),
            )
            for capability in CAPABILITIES.values():
                name = capability.name
                yield admin(
                    key=f"room_{en}",
                    name=Phrase(f"방 {name.ko} {ko}", f"room {name.en} {en}"),
                    aliases=[f"{name.ko} {ko}", f"{en} {name.en}"],
                    summary=name,
                    arguments=[room_argument()],
                    run=partial(self._preview, allow, capability),
                    listed=False,
                )
        yield admin(
            key="room_apply",
            name=Phrase("방 적용", "room apply"),
            summary=Phrase("미리 본 변경 적용", "apply the previewed change"),
            arguments=[Argument("code", Phrase("코드", "code"), r"[0-9A-Za-z ]{1,12}")],
            example=Phrase("123456", "123456"),
            run=self._apply,
        )
        yield admin(
            key="room_cancel",
            name=Phrase("방 취소", "room cancel"),
            summary=Phrase("미리 본 변경 취소", "drop the previewed change"),
            run=self._cancel,
        )
