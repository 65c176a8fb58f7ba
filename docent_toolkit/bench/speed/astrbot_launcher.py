"""Start AstrBot, on its own Python, so that it reaches nothing but this machine."""

from importlib import import_module
import os
import socket
from typing import Any

_resolve = socket.getaddrinfo


def _resolve_loopback(host: Any, *args: Any, **kwargs: Any) -> Any:
    if host not in ("127.0.0.1", b"127.0.0.1"):
        raise socket.gaierror(f"the benchmark does not look up {host!r}")
    return _resolve(host, *args, **kwargs)


if __name__ == "__main__":
    os.chdir(os.environ["ASTRBOT_ROOT"])
    socket.getaddrinfo = _resolve_loopback
    # No setting turns off the download of its catalogue of models.
    vars(import_module("astrbot.core.utils.llm_metadata"))["LLM_METADATA_URLS"] = ()
    import_module("astrbot.cli.__main__").cli(["run"])
