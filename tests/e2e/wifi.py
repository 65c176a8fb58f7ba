"""A tablet's way to Home Assistant, which can go silent as Wi-Fi does."""

import asyncio
from contextlib import asynccontextmanager, suppress

from yarl import URL

ADDRESS = "http://venue.test"
"""Browsers trust loopback as they do HTTPS, and a LAN address gets no such favour."""


class Wifi:
    """An HTTP proxy that leads to one server only."""

    def __init__(self, server):
        self.up = True
        self.proxy = None
        self._server = URL(server)
        self._tasks = set()

    async def accept(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            head = await reader.readuntil(b"\r\n\r\n")
            if self.up:
                back, onward = await asyncio.open_connection(
                    self._server.host, self._server.port
                )
                if head.startswith(b"CONNECT"):
                    writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    onward.write(head)
                await asyncio.gather(
                    self._carry(reader, onward), self._carry(back, writer)
                )
        writer.close()

    async def _carry(self, reader, writer):
        """Once anything is lost, nothing more arrives, and nobody is told."""
        whole = True
        try:
            while data := await reader.read(65536):
                if whole := whole and self.up:
                    writer.write(data)
        finally:
            writer.close()

    async def close(self):
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks)


@asynccontextmanager
async def run_wifi(server):
    wifi = Wifi(server)
    listener = await asyncio.start_server(wifi.accept, "127.0.0.1", 0)
    wifi.proxy = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    try:
        yield wifi
    finally:
        listener.close()
        await wifi.close()
