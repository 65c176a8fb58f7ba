"""What the demo remembers between starts."""

import fcntl
import json
from pathlib import Path
import secrets
import socket
from typing import Any

from homeassistant.util.file import write_utf8_file

from ..cli import CommandError
from ..rehearsal import HOST

VERSION = 1


class State:
    """Ports, passwords and entry ids, kept in the configuration folder."""

    def __init__(self, config: Path) -> None:
        self.folder = config / "rehearsal"
        """Where the simulators and the broker keep their files."""
        if (config / ".storage").exists() and not self.folder.exists():
            raise CommandError(f"{config} belongs to another Home Assistant")
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._guard = (self.folder / "lock").open("w")
        try:
            fcntl.flock(self._guard, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as err:
            raise CommandError(f"another demo is running in {config}") from err
        self._file = self.folder / "state.json"
        self._values: dict[str, Any] = (
            json.loads(self._file.read_bytes())["values"] if self._file.exists() else {}
        )
        self._ports: dict[str, int] = {}
        self._markers: list[socket.socket] = []

    def get(self, name: str) -> Any:
        """Return a remembered value, or None."""
        return self._values.get(name)

    def set(self, name: str, value: Any) -> None:
        """Remember a JSON value."""
        self._values[name] = value
        stored = json.dumps({"version": VERSION, "values": self._values}, indent=2)
        write_utf8_file(str(self._file), stored, private=True)

    def secret(self, name: str) -> str:
        """Return a password that is generated once."""
        if self.get(key := f"secret/{name}") is None:
            self.set(key, secrets.token_hex(12))
        return str(self.get(key))

    def port(self, name: str, usual: int = 0) -> int:
        """Return a free loopback port: last time's, else the usual one, else any."""
        if name not in self._ports:
            wanted = (self.get(f"port/{name}") or usual, usual, 0, 0, 0)
            self._ports[name] = next(filter(None, map(self._reserve, wanted)))
            self.set(f"port/{name}", self._ports[name])
        return self._ports[name]

    def _reserve(self, port: int) -> int | None:
        # Its server binds the port only later. Until then, and while that server is
        # down, the UDP port of the same number tells other demos that it is spoken for.
        marker = socket.socket(type=socket.SOCK_DGRAM)
        try:
            with socket.create_server((HOST, port)) as probe:
                marker.bind(probe.getsockname())
        except OSError:
            marker.close()
            return None
        self._markers.append(marker)
        return int(marker.getsockname()[1])
