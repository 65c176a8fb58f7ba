"""`docent search`: what a bot would retrieve from a lore file."""

import argparse
import json
from pathlib import Path
import sys

from custom_components.docent_chat.knowledge.index import Index
from custom_components.docent_chat.knowledge.lore import MAX_BYTES, LoreError, read_lore

from ..cli import CommandError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("--lore", type=Path, required=True, help="{id, text} lines")


def run(args: argparse.Namespace) -> int:
    """Print a JSON list of ids for each line of standard input."""
    try:
        with args.lore.open("rb") as file:
            index = Index(read_lore(file.read(MAX_BYTES + 1)).entries)
    except LoreError as err:
        raise CommandError(f"{args.lore}: {err}") from err
    except OSError as err:
        raise CommandError(f"{args.lore}: {err.strerror}") from err
    for number, line in enumerate(sys.stdin.buffer, 1):
        try:
            query = line.decode("utf-8-sig")
        except UnicodeDecodeError as err:
            raise CommandError(f"query {number} is not UTF-8 text") from err
        ids = [found.entry.id for found in index.search(query.strip())]
        print(json.dumps(ids), flush=True)
    return 0
