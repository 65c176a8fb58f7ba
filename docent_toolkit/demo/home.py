"""A running Home Assistant, through the APIs that its own frontend uses."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import aiohttp

from ..cli import CommandError

USERNAME = "admin"
TOKEN_DAYS = 3650
PATIENCE = 180


class Home:
    """An administrator's connection."""

    def __init__(self, http: aiohttp.ClientSession, url: str, token: str = "") -> None:
        self.http = http
        self.url = url
        self.token = token

    async def request(self, method: str, path: str, body: Any = None) -> Any:
        """Return a REST call's JSON answer."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        async with self.http.request(
            method, self.url + path, json=body, headers=headers
        ) as response:
            if not response.ok:
                raise CommandError(f"{method} {path}: {await response.text()}")
            return await response.json()

    async def command(self, kind: str, /, **fields: Any) -> Any:
        """Return a websocket command's result."""
        async with self.http.ws_connect(f"{self.url}/api/websocket") as socket:
            await socket.receive_json()
            await socket.send_json({"type": "auth", "access_token": self.token})
            await socket.receive_json()
            await socket.send_json({"id": 1, "type": kind, **fields})
            answer = await socket.receive_json()
        if not answer["success"]:
            raise CommandError(f"{kind}: {answer['error']['message']}")
        return answer["result"]

    async def action(self, name: str, /, *, answer: bool = False, **data: Any) -> Any:
        """Run `domain.action`, and return its response if `answer` asks for it."""
        domain, _, service = name.partition(".")
        result = await self.command(
            "call_service",
            domain=domain,
            service=service,
            service_data=data,
            return_response=answer,
        )
        return result.get("response")

    async def state(self, entity_id: str) -> str:
        """Return an entity's state."""
        return str((await self.request("GET", f"/api/states/{entity_id}"))["state"])

    async def entities(self, platform: str, domain: str) -> list[dict[str, Any]]:
        """Return the registry entries of one integration's entities in a domain."""
        return [
            entry
            for entry in await self.command("config/entity_registry/list")
            if entry["platform"] == platform
            and entry["entity_id"].startswith(f"{domain}.")
        ]

    async def async_entity(self, entry_id: str, platform: str, domain: str) -> str:
        """Return the id of an entry's entity in a domain, once it is available."""
        for _ in range(PATIENCE * 10):
            for entity in await self.entities(platform, domain):
                # An entity has no state while its entry reloads.
                with suppress(CommandError):
                    if (
                        entity["config_entry_id"] == entry_id
                        and await self.state(entity["entity_id"]) != "unavailable"
                    ):
                        return str(entity["entity_id"])
            await asyncio.sleep(0.1)
        raise CommandError(f"{platform} has no working {domain} entity")

    async def async_onboard(self, password: str) -> None:
        """Create the owner and take a long-lived token."""
        await self._async_await("/api/onboarding", lambda _: True)
        client = {"client_id": f"{self.url}/"}
        owner = {"name": "Admin", "username": USERNAME, "password": password}
        created = await self.request(
            "POST", "/api/onboarding/users", {**client, **owner, "language": "en"}
        )
        grant = {"grant_type": "authorization_code", "code": created["auth_code"]}
        async with self.http.post(f"{self.url}/auth/token", data=client | grant) as got:
            self.token = (await got.json())["access_token"]
        self.token = await self.command(
            "auth/long_lived_access_token", client_name="Demo", lifespan=TOKEN_DAYS
        )

    async def async_started(self) -> None:
        """Wait until every integration has been set up."""
        await self._async_await(
            "/api/core/state", lambda answer: answer["state"] == "RUNNING"
        )

    async def _async_await(self, path: str, ready: Callable[[Any], bool]) -> None:
        for _ in range(PATIENCE * 10):
            with suppress(CommandError, aiohttp.ClientError):
                if ready(await self.request("GET", path)):
                    return
            await asyncio.sleep(0.1)
        raise CommandError(f"Home Assistant was not ready within {PATIENCE} s")
