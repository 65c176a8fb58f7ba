"""A Wyoming speech-to-text service that hears only how long the audio is."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStop
from wyoming.error import Error
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.info import AsrModel, AsrProgram, Attribution, Describe, Info

from . import HOST

NAME = "Scripted recogniser"
LONGEST = 30
"""Seconds. GLM's recogniser refuses more, and Whisper's window holds no more."""

_LINES = {
    "ko": "(대본 전사) 말소리 {seconds:.1f}초를 들었어요.",
    "en": "(Scripted transcript) I heard {seconds:.1f} seconds of sound.",
}


def _info() -> Event:
    credit = Attribution("Docent", "")
    model = AsrModel("scripted", credit, True, None, None, list(_LINES))
    return Info(asr=[AsrProgram(NAME, credit, True, None, None, [model])]).event()


class Recogniser:
    """Core's Wyoming integration makes an `stt` entity of it."""

    def __init__(self) -> None:
        self.replies = deque[str | None]()
        """The next transcripts, with None for an error. Then come the built-in ones."""
        self.heard = deque[tuple[str, float]](maxlen=10_000)
        """The language and the seconds of each request."""
        self.answering = asyncio.Event()
        """While this is clear, requests hang."""
        self.answering.set()
        self.port = 0

    @asynccontextmanager
    async def async_running(self, port: int = 0) -> AsyncIterator[None]:
        """Listen on loopback."""
        async with await asyncio.start_server(self._async_serve, HOST, port) as server:
            self.port = server.sockets[0].getsockname()[1]
            try:
                yield
            finally:
                self.answering.set()
                server.close_clients()

    async def _async_serve(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        language, seconds = "en", 0.0
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            while event := await async_read_event(reader):
                if Describe.is_type(event.type):
                    await async_write_event(_info(), writer)
                elif Transcribe.is_type(event.type):
                    language = Transcribe.from_event(event).language or language
                elif AudioChunk.is_type(event.type):
                    seconds += AudioChunk.from_event(event).seconds
                elif AudioStop.is_type(event.type):
                    self.heard.append((language, seconds))
                    await self.answering.wait()
                    await async_write_event(self._reply(language, seconds), writer)
        writer.close()

    def _reply(self, language: str, seconds: float) -> Event:
        line = _LINES[language].format(seconds=seconds)
        text = self.replies.popleft() if self.replies else line
        if text is None or seconds > LONGEST:
            return Error("The audio was not recognised").event()
        return Transcript(text).event()
