"""Robots among walking people, whom they see only through Frigate's events."""

import argparse
from pathlib import Path

from ... import SUITE
from .scenes import SCENES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("scenes", nargs="*", choices=list(SCENES), help="default: all")
    parser.add_argument("--site", type=Path, default=SUITE / "config" / "docent")
    parser.add_argument("--scale", type=float, default=1, help="0.1 runs a tenth")
    parser.add_argument("--seed", type=int, default=0)


def run(args: argparse.Namespace) -> int:
    """Print each scene's figures, and fail if one misses its goal."""
    missed = False
    for name in args.scenes or SCENES:
        figures, met = SCENES[name](args.site, args.seed, args.scale)
        print(name, {True: "(goal met)", False: "(GOAL MISSED)", None: ""}[met])
        for label, value in figures.items():
            print(f"  {label:52} {value:g}", flush=True)
        missed |= met is False
    return int(missed)
