"""The output filter's rules: what is dropped, what blocks a reply, what is masked."""

from collections.abc import Iterable
from dataclasses import dataclass
import re

from .personal import Finder, Found, Personal, merged

MAX_CHARACTERS = 40_000
# A shorter configured secret would be found in ordinary words.
MIN_SECRET_LENGTH = 8

_TAGS = "think|thinking|thought|reasoning"
_THINKING = re.compile(
    rf"<({_TAGS})(?:\s[^<>]*)?>.*?(?:</\1\s*>|\Z)", re.DOTALL | re.IGNORECASE
)
# Some chat templates open the tag themselves, so that only its end is in the reply.
_THINKING_END = re.compile(rf"</(?:{_TAGS})\s*>", re.IGNORECASE)
# Joiners are not among these, since emoji and some scripts need them.
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
# What a reader does not see inside a detail: Markdown, joiners, directions, keycaps.
_MARKUP = re.compile(
    r"[*`\\\u200c-\u200f\u202a-\u202e\u2066-\u2069\ufe0f\u20e3]+|~~|\|\||__"
)
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
# One character for one, so that places in the plain copy hold in the original.
_PLAIN = {
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
    **dict.fromkeys((*range(0x2010, 0x2016), 0x2212, 0xB7, 0x2027), ord("-")),
    **dict.fromkeys((0xA0, 0x2009, 0x202F, 0x3000), ord(" ")),
}

_KEY_SHAPES = re.compile(
    r"""
    -----BEGIN[ A-Z]{0,20}PRIVATE\ KEY
    | (?<![\w-]) (?:
        (?:sk|xai)-(?=[\w-]{0,200}\d)[\w-]{20}      # Anthropic, OpenAI, xAI and others
      | AIza[\w-]{30}                               # Google
      | [0-9a-f]{32}\.[A-Za-z0-9]{16}               # Z.AI
      | gh[pousr]_\w{30} | github_pat_\w{30} | xox[abpr]-[\w-]{10} | AKIA[A-Z0-9]{16}
      | eyJ[\w-]{8,}\.eyJ[\w-]{8}                   # JWT
      | [MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27}      # Discord
    )
    """,
    re.ASCII | re.VERBOSE,
)
_CREDENTIAL = re.compile(
    r"""
    (?: (?:api[ _-]?key|access[ _-]?key|private[ _-]?key|token|secret|passw(?:or)?d
          |api\ ?키|비밀\ ?번호|패스워드|암호|토큰) ["'`*]{0,2}\ {0,2}(?P<sign>[:=])
      | \bbearer\ | authorization:\ ?basic\  )
    [ "'`*]{0,4} (?P<value>[!#-&(-_a-~]{4,200})
    | ://[^\s/:@]{1,64}:(?P<login>[^\s/@]{1,200})@
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
# What an explanation or a line of code puts where the secret would go.
_PLACEHOLDER = re.compile(
    r"^[<$%{]|[(\[]|your|xxx|\*\*\*|\.\.\.|^(?:\w+\.)+[a-z_]+$|^https?:"
    r"|^[a-z_]*(?:key|token|secret|pass|password)$|^(?:none|null|true|false)$",
    re.IGNORECASE,
)
_HANGUL = re.compile("[가-힣]")
_MASKS = {
    Personal.CARD: ("[card number hidden]", "[카드 번호 가림]"),
    Personal.EMAIL: ("[e-mail hidden]", "[이메일 가림]"),
    Personal.PHONE: ("[phone number hidden]", "[전화번호 가림]"),
    Personal.RESIDENT: ("[resident number hidden]", "[주민등록번호 가림]"),
}


@dataclass(frozen=True, slots=True)
class Screened:
    """A reply after the filter."""

    text: str = ""
    blocked: bool = False
    masked: tuple[Personal, ...] = ()


def strip_thinking(text: str) -> str:
    """Return a reply without the thinking that some models write into it."""
    return _THINKING_END.split(_THINKING.sub("", text))[-1].strip()


class Screen:
    """The rules, for one set of secrets and public contacts."""

    def __init__(
        self,
        secrets: Iterable[str] = (),
        public: Iterable[str] = (),
        country: str | None = None,
    ) -> None:
        self._public = {contact.translate(_PLAIN).strip() for contact in public}
        self._finder = Finder(self._public, country)
        self._secrets = {
            essence if len(essence := _essence(secret)) >= MIN_SECRET_LENGTH else secret
            for secret in secrets
            if len(secret) >= MIN_SECRET_LENGTH and secret not in self._public
        }

    def screen(self, reply: str) -> Screened:
        """Return what may be shown of a reply."""
        if len(reply) > MAX_CHARACTERS:
            return Screened(blocked=True)
        text = strip_thinking(_INVISIBLE.sub("", reply))
        plain = text if text.isascii() else text.translate(_PLAIN)
        # Markup can join digits as well as part them, so both readings count.
        bare = _MARKUP.sub("", plain)
        if any(map(self._holds_secret, {plain, bare})):
            return Screened(blocked=True)
        found = self._finder.find(plain)
        if bare != plain:
            found += _placed(self._finder.find(bare), plain)
        korean = bool(_HANGUL.search(text))
        pieces, masked, position = [], [], 0
        for start, end, kind in merged(found):
            pieces += [text[position:start], _MASKS[kind][korean]]
            masked.append(kind)
            position = end
        return Screened("".join(pieces) + text[position:], masked=tuple(masked))

    def _holds_secret(self, text: str) -> bool:
        if self._secrets:
            essence = _essence(text)
            if any(secret in essence or secret in text for secret in self._secrets):
                return True
        return bool(_KEY_SHAPES.search(text)) or any(
            map(self._is_credential, _CREDENTIAL.finditer(text))
        )

    def _is_credential(self, match: re.Match[str]) -> bool:
        value = (match["value"] or match["login"]).rstrip(",;)*")
        bare = value.rstrip(".!?")
        if bare in self._public or value in self._public:
            return False
        if _PLACEHOLDER.search(bare) or _PLACEHOLDER.search(value):
            return False
        if match["login"] or match["sign"] == "=":
            return True
        # After a colon comes prose as often as a value: "The secret: practice".
        return len(bare) >= 20 or (len(bare) >= 6 and any(map(str.isdigit, bare)))


def _placed(found: list[Found], marked: str) -> list[Found]:
    """Move places in a text without its markup to the text with it."""
    if not found:
        return []
    blanked = _MARKUP.sub(lambda markup: "*" * len(markup[0]), marked)
    places = [index for index, character in enumerate(blanked) if character != "*"]
    return [(places[start], places[end - 1] + 1, kind) for start, end, kind in found]


def _essence(text: str) -> str:
    """Return what stays of a secret that is spaced out, split or put in bold."""
    return _NOT_ALPHANUMERIC.sub("", text).casefold()
