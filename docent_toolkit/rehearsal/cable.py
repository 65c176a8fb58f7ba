"""A network link that can be cut."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from . import HOST


class Cable:
    """Relays a loopback port. While it is cut, bytes wait, and neither end is told."""

    def __init__(self, far_port: int) -> None:
        self.port = 0
        self.far_port = far_port
        self._whole = asyncio.Event()
        self._whole.set()
        self._relays: set[asyncio.Task[None]] = set()

    def set_cut(self, cut: bool) -> None:
        """Cut or mend it. What waited then arrives late, as it does over Wi-Fi."""
        (self._whole.clear if cut else self._whole.set)()

    def hang_up(self) -> None:
        """Close every connection."""
        for relay in self._relays:
            relay.cancel()

    @asynccontextmanager
    async def async_serve(self, port: int = 0) -> AsyncIterator[Cable]:
        """Listen on a port."""
        server = await asyncio.start_server(self._accept, HOST, port)
        self.port = server.sockets[0].getsockname()[1]
        try:
            yield self
        finally:
            server.close()
            self.hang_up()
            await asyncio.gather(*self._relays, return_exceptions=True)

    def _accept(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._relays.add(relay := asyncio.create_task(self._relay(reader, writer)))
        relay.add_done_callback(self._relays.discard)
        relay.add_done_callback(lambda _: writer.close())

    async def _relay(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection(HOST, self.far_port)
            try:
                await asyncio.gather(
                    self._pass_on(reader, far_writer), self._pass_on(far_reader, writer)
                )
            finally:
                far_writer.close()

    async def _pass_on(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        with suppress(OSError):
            while data := await reader.read(65536):
                await self._whole.wait()
                writer.write(data)
                await writer.drain()
        await self._whole.wait()
        writer.close()
