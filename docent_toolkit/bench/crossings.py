"""Count the visits that stay with their visitor when Frigate swaps two ids."""

import argparse
from collections import Counter

from custom_components.docent_vision.calibration import load_site

from .. import SUITE
from ..rehearsal.frigate.crossing import cross

PLACE = (5.0, 4.0)
SWAPS: dict[str, list[tuple[str, ...]]] = {
    "none": [()],
    "one camera": [("cafe_cam",), ("hall_cam",)],
    "both cameras": [("cafe_cam", "hall_cam")],
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument("--trials", type=int, default=90, help="for each row")
    parser.add_argument("--seed", type=int, default=1000)


def run(args: argparse.Namespace) -> int:
    """Print a table. In turn both walk, the visitor stands, and the stranger does."""
    site = load_site(SUITE / "config" / "docent")
    standing = None, "visitor", "stranger"
    print("| Ids swapped in | Right | Lost, so the tablet asks | Wrong |")
    print("|---|---|---|---|")
    for name, swaps in SWAPS.items():
        ends = Counter(
            cross(site, PLACE, swaps[n % len(swaps)], standing[n % 3], args.seed + n)
            for n in range(args.trials)
        )
        print(f"| {name} | {ends['right']} | {ends['lost']} | {ends['wrong']} |")
    return 0
