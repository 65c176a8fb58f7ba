"""Malformed and oversized input at each of the demo's doors, from each caller."""
# ruff: noqa: SIM905

import asyncio
from contextlib import suppress
from itertools import count, product
import json
import random

import aiohttp
from paho.mqtt import publish

from docent_toolkit.cli import CommandError
from docent_toolkit.demo.home import Home
from tests.waiting import eventually

from .console import PASSWORD, add_user

BYTES = [b"", b"\xff\xfe", b"null", b"[]", b"{", b"[" * 20_000, b" " * 2_000_000]
ODD = [
    None,
    True,
    -1,
    1e308,
    10**30,
    "",
    "nan",
    "\ud800",
    "../x",
    "x" * 5000,
    [],
    [[]],
    {},
]
FIELDS = """
    after age before box camera camera_id capability code expires_at frame_time id
    label media mood option options other params posture preferences same session_id
    tablet_id text time_of_day tracks type weather x y zone_id
""".split()
TOPICS = """
    context/environmental/update context/user/{session}/update frigate/available
    frigate/cafe_cam/status/detect frigate/camera_activity frigate/events
    frigate/stats robot/spot-01/ack robot/spot-01/command robot/spot-01/fault
    robot/spot-01/state safety/interlock safety/proximity session/start
    system/heartbeat/estop tablet/tablet-01/ack tablet/tablet-01/intent
    tablet/tablet-01/show_message tablet/tablet-01/show_options
    vision/appearance/update vision/binding/update vision/follow/update
    vision/position/update vision/trigger vision/zone/enter vision/zone/exit
    session/end
""".split()
ADMIN_ROUTES = [
    "/api/docent/site",
    "/api/docent/site/zones.yaml",
    "/api/docent/site/%2e%2e%2fconfiguration.yaml",
    "/api/docent/drawing",
    "/api/docent_chat/admin",
    "/api/docent_chat/admin/x/y",
]
USER_ROUTES = ["/api/docent/metrics", "/api/docent/picture"]
OPEN_ROUTES = [
    "/api/docent_venue/enrol",
    "/api/docent_venue/tablet",
    "/docent_venue/notice",
    "/docent_venue/pictures/%2e%2e%2fcafe.yaml",
    "/docent_venue/tablet?id=%00",
]
FEEDS = """
    docent/console docent/floor docent/plan docent/status docent/tail docent_chat/bots
    docent_venue/tablets
""".split()


def garbled(chance, fields, sound):
    """Return sound data with a few of its values made odd, some of them nested."""
    data = dict(sound)
    for field in chance.sample(fields, min(len(fields), chance.randint(1, 4))):
        nested = {chance.choice(FIELDS): chance.choice(ODD)}
        data[field] = chance.choice([*ODD, nested, [nested]])
    return data


async def read_only_user(demo):
    home, name = demo.home, {"username": "viewer", "password": PASSWORD}
    await add_user(demo, "viewer", "system-read-only")
    client = {"client_id": f"{home.url}/"}
    start = {**client, "handler": ["homeassistant", None], "redirect_uri": home.url}
    flow = await home.request("POST", "/auth/login_flow", start)
    done = await home.request(
        "POST", f"/auth/login_flow/{flow['flow_id']}", client | name
    )
    grant = {**client, "grant_type": "authorization_code", "code": done["result"]}
    async with home.http.post(f"{home.url}/auth/token", data=grant) as granted:
        return Home(home.http, home.url, (await granted.json())["access_token"])


async def knock_on_routes(demo, chance, tokens):
    bodies = [*BYTES, *(json.dumps(garbled(chance, FIELDS, {})) for _ in range(5))]
    routes = [*ADMIN_ROUTES, *USER_ROUTES, *OPEN_ROUTES]
    for (caller, token), path, method in product(
        tokens.items(), routes, ("GET", "POST", "PUT")
    ):
        closed = {"admin": [], "viewer": ADMIN_ROUTES}.get(
            caller, ADMIN_ROUTES + USER_ROUTES
        )
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        for body in bodies if method != "GET" and path not in closed else [None]:
            # A server may hang up on a body that it has refused.
            with suppress(aiohttp.ClientConnectionError):
                async with demo.home.http.request(
                    method, demo.home.url + path, data=body, headers=headers
                ) as response:
                    assert response.status < 500, (caller, method, path)
                    assert path not in closed or not response.ok, (caller, method, path)
                    assert "lovelace:" not in await response.text(errors="replace")


async def call_actions(demo, viewer, chance, session):
    sound = {"robot_id": "spot-01", "session_id": session, "tablet_id": "tablet-01"}
    for domain in await demo.home.request("GET", "/api/services"):
        if not domain["domain"].startswith("docent"):
            continue
        for name, described in domain["services"].items():
            action, fields = f"{domain['domain']}.{name}", list(described["fields"])
            base = {key: value for key, value in sound.items() if key in fields}
            answer = described.get("response") is not None
            with suppress(CommandError):
                await viewer.action(action, answer=answer, **base)
                assert name in ("estop", "check_readiness"), action
            for _ in range(12 if fields else 0):
                data = garbled(chance, fields, base)
                with suppress(CommandError, TypeError):
                    await demo.home.action(action, answer=answer, **data)
    for feed, revision in product(FEEDS, (0, "x", 10**30)):
        with suppress(CommandError):
            assert (await viewer.command(feed, revision=revision))["role"] == "viewer"


async def publish_nonsense(demo, chance, session):
    ids, messages = count(), []
    sound = {
        "session_id": session,
        "zone_id": "cafe",
        "capability": "goto",
        "type": "update",
    }
    for topic in TOPICS:
        payloads = list(BYTES)
        for _ in range(60):
            data = garbled(chance, FIELDS, sound)
            envelope = {"specversion": "1.0", "source": "/test", "id": str(next(ids))}
            plain = topic.startswith("frigate")
            payloads.append(json.dumps(data if plain else {**envelope, "data": data}))
        messages += [(topic.format(session=session), p, 1, False) for p in payloads]
    mqtt = demo.ready["mqtt"]
    login = {"username": mqtt["username"], "password": mqtt["password"]}
    await asyncio.to_thread(
        publish.multiple, messages, "127.0.0.1", mqtt["port"], auth=login
    )


async def test_nothing_breaks(demo):
    chance, viewer = random.Random(7), await read_only_user(demo)
    visit = {"tablet": "tablet-01", "person": "a"}
    session = (await demo.stage("POST", "/visits", visit))["session_id"]
    remembered = json.loads((demo.state / "rehearsal" / "state.json").read_text())
    tokens = {
        "anonymous": None,
        "tablet": remembered["values"]["key/tablet-01"],
        "viewer": viewer.token,
        "admin": demo.home.token,
    }
    zones = (demo.state / "docent" / "zones.yaml").read_bytes()

    await knock_on_routes(demo, chance, tokens)
    await publish_nonsense(demo, chance, session)
    session = (await demo.stage("POST", "/visits", visit))["session_id"]
    await call_actions(demo, viewer, chance, session)

    await demo.stage(
        "POST", "/chat/kakao", {"room": "1002", "user": "2", "text": "docent hi"}
    )

    async def answered():
        return any(m["room"] == "1002" for m in await demo.stage("GET", "/chat/kakao"))

    await eventually(answered)
    assert (demo.state / "docent" / "zones.yaml").read_bytes() == zones
    log = (demo.state / "rehearsal" / "core.log").read_text()
    assert "Traceback" not in log
