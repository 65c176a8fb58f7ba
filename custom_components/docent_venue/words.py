"""Text that a visitor reads, in both of the tablet's languages."""

from dataclasses import dataclass

LANGUAGES = ("en", "ko")
MAX_LABEL = 80
MAX_MESSAGE = 600
MAX_OPTIONS = 6


@dataclass(frozen=True, slots=True)
class Words:
    """The same thing in English and Korean."""

    en: str
    ko: str

    @classmethod
    def plain(cls, text: str) -> Words:
        """Return text that has no translation."""
        return cls(text, text)

    def say(self, language: str) -> str:
        """Return the text in a language."""
        return self.ko if language == "ko" else self.en
