"""`docent frigate`: keep Frigate's and go2rtc's configuration in step with the site."""

import argparse
from pathlib import Path

import probatio

from custom_components.docent.site.document import SiteError

from ..cli import CommandError
from ..vision.frigate_config import FrigateFiles


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("folder", type=Path, help="where Frigate's config.yml is kept")
    parser.add_argument("--site", type=Path, required=True, help="the site folder")
    parser.add_argument("--prefix", help="this Frigate's topic prefix, among several")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help="write nothing; exit 1 on any drift")
    add(
        "--import",
        dest="imports",
        nargs="*",
        metavar="NEW_ZONE",
        help="first bring edits from Frigate's zone editor into zones.yaml",
    )
    add("--force", action="store_true", help="overwrite such edits")


def run(args: argparse.Namespace) -> int:
    """Generate, check or import."""
    try:
        return _run(args)
    except (SiteError, probatio.Invalid) as err:
        raise CommandError(str(err)) from err


def _run(args: argparse.Namespace) -> int:
    files = FrigateFiles(args.site, args.folder, args.prefix)
    edited = [f"{key} on {camera.frigate_name}" for camera, key in files.edited()]
    if args.imports is not None:
        plan = files.import_edits(args.imports)
        plan.save()
        for change in plan.changes:
            print(f"{plan.path}: imported {change}")
        files = FrigateFiles(args.site, args.folder, args.prefix)
    elif edited and not (args.check or args.force):
        raise CommandError(
            f"edited in Frigate: {', '.join(edited)}; keep that with --import, or "
            "discard it with --force"
        )
    files.generate()
    drifted = [draft for draft in (files.config, files.relay) if draft.changes]
    if args.check:
        for draft in drifted:
            print("\n".join(f"{draft.path}: {key} differs" for key in draft.changes))
        for zone in edited:
            print(f"{files.config.path}: {zone} was edited in Frigate")
    else:
        for draft in (*drifted, files.ledger):
            draft.save()
        for draft in drifted:
            print(f"Wrote {draft.path}")
    if not drifted:
        print(f"{args.folder} is in step with {args.site}")
    return int(args.check and bool(drifted))
