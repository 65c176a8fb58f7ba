"""`docent import`: carry another bot's rooms, people and memories over."""

import argparse
import asyncio
from dataclasses import asdict
import os
from pathlib import Path
from typing import Any

import aiohttp
import probatio

from custom_components.docent_chat.admin.moving_in import BUNDLE
from custom_components.docent_chat.admin.view import PATH

from ..cli import CommandError
from ..demo.home import Home
from ..moving import heybot, hina
from ..moving.bundle import ID, Json

SOURCES = {"heybot": heybot, "hina": hina}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("source", choices=SOURCES)
    parser.add_argument(
        "path",
        type=Path,
        help="HeyBot's private folder, or Hina's checkout or database",
    )
    parser.add_argument(
        "--dry-run", action="store_true", help="only say what it would do"
    )
    parser.add_argument(
        "--url", help="Home Assistant's address; set HASS_TOKEN to an admin's token"
    )
    parser.add_argument(
        "--bot", help="the bot's title or id, if the platform has several"
    )
    parser.add_argument(
        "--control-room", help="a room's id, or a reference such as R01"
    )


def run(args: argparse.Namespace) -> int:
    """Read and check everything, and then hand it to Home Assistant."""
    source = SOURCES[args.source]
    if not args.path.exists():
        raise CommandError(f"{args.path} does not exist")
    bundle = source.read(args.path)
    if args.control_room:
        references = {f"R{r['number'] or 0:02}": r["id"] for r in bundle.rooms}
        bundle.control_room = references.get(
            args.control_room.upper(), args.control_room
        )
        if not ID.fullmatch(bundle.control_room or "") or all(
            room["id"] != bundle.control_room for room in bundle.rooms
        ):
            raise CommandError(f"{args.control_room} is none of the rooms")
    else:
        bundle.skip("the control room, which the files do not name: use --control-room")
    body = asdict(bundle) | {"dry_run": args.dry_run}
    del body["skipped"]
    try:
        BUNDLE(body)
    except probatio.Invalid as err:
        raise CommandError(f"{args.path}: {err}") from err
    skipped = [f"{n} {what}" if n > 1 else what for what, n in bundle.skipped.items()]
    if args.url:
        skipped += asyncio.run(_async_hand_over(args, source.PLATFORM, body))
    elif not args.dry_run:
        raise CommandError("give Home Assistant's address with --url, or use --dry-run")
    print("Would carry over:" if args.dry_run else "Carried over:")
    print(*(f"  {line}" for line in bundle.describe()), sep="\n")
    print("Skipped:", *(f"  {line}" for line in skipped), sep="\n")
    return 0


async def _async_hand_over(args: argparse.Namespace, platform: str, body: Json) -> Any:
    if not (token := os.environ.get("HASS_TOKEN", "").strip()):
        raise CommandError("set HASS_TOKEN to an admin's long-lived access token")
    try:
        async with aiohttp.ClientSession() as http:
            home = Home(http, args.url.rstrip("/"), token)
            bots = [
                bot
                for bot in await home.request("GET", PATH)
                if bot["platform"] == platform
                and args.bot in (None, bot["id"], bot["title"])
            ]
            if len(bots) != 1:
                names = ", ".join(f"{bot['title']} ({bot['id']})" for bot in bots)
                raise CommandError(
                    f"choose one with --bot: {names}"
                    if bots
                    else f"no such {platform} bot is running"
                )
            done = await home.request("POST", f"{PATH}/{bots[0]['id']}/import", body)
    except (aiohttp.ClientError, TimeoutError) as err:
        raise CommandError(f"cannot reach {args.url}: {err}") from err
    return done["skipped"]
