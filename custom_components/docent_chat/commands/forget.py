"""Memory resets."""

from ..phrase import Phrase
from ..request import Erasure
from .command import Access, Argument, Command, Invocation
from .wording import BASICS, OPERATION

_MINE = Phrase(
    "이 방에서 나눈 대화 기억을 지웠어요.",
    "I have forgotten what you said in this room.",
)
_ALL = Phrase("모든 대화 기억을 지웠어요.", "I have forgotten every conversation.")
_THEIRS = Phrase(
    "그 사용자의 기억을 모든 방에서 지웠어요.",
    "I have forgotten that user in every room.",
)
_NOT_AN_ID = Phrase(
    "사용자는 이름이 아니라 숫자 ID로 입력해 주세요.",
    "Give a numeric user id, not a name.",
)


async def _forget_me(call: Invocation) -> str:
    message = call.request.message
    await call.bot.async_erase(
        Erasure(user_id=message.user_id, room_id=message.room_id)
    )
    return call.say(_MINE)


async def _forget_all(call: Invocation) -> str:
    await call.bot.async_erase(Erasure())
    return call.say(_ALL)


async def _forget_user(call: Invocation) -> str:
    if not (user_id := call.arguments["user"]).isdecimal():
        return call.say(_NOT_AN_ID)
    await call.bot.async_erase(Erasure(user_id=str(int(user_id))))
    return call.say(_THEIRS)


COMMANDS = (
    Command(
        key="forget_me",
        name=Phrase("내 기억 초기화", "forget me"),
        summary=Phrase("이 방에서 나눈 내 대화 지우기", "erase what you said here"),
        topic=BASICS,
        run=_forget_me,
        # Nobody needs a permission to be forgotten.
        capability=None,
    ),
    Command(
        key="forget_all",
        name=Phrase("전체 기억 초기화", "forget everyone"),
        aliases=["forget all"],
        summary=Phrase("모든 기억 지우기", "erase all memory"),
        topic=OPERATION,
        access=Access.CONTROL,
        run=_forget_all,
    ),
    Command(
        key="forget_user",
        name=Phrase("사용자 기억 초기화", "forget user"),
        summary=Phrase("한 사람의 기억 지우기", "erase one user's memory"),
        topic=OPERATION,
        arguments=[Argument("user", Phrase("ID", "id"), r"[^\s.!?]{1,40}")],
        example=Phrase("12345", "12345"),
        access=Access.CONTROL,
        run=_forget_user,
    ),
)
