"""Score the tracker under box noise, dropped events and a dead camera."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
import csv
from pathlib import Path
import random
import time

from custom_components.docent.contracts.people import Presence
from custom_components.docent.site.values import Point
from custom_components.docent_vision.calibration import Site, load_site

from .. import SUITE
from ..rehearsal.frigate.crowd import score_crowd
from ..vision.replay import Message, read_messages, replay
from ..vision.score import Score

NOISE = 0.025
DROPPED = 0.1
# Each is a box noise, a share of events dropped, and whether a camera dies.
TRIALS = {
    "clean": (0.0, 0.0, False),
    "box noise": (NOISE, 0.0, False),
    "dropped events": (0.0, DROPPED, False),
    "dead camera": (0.0, 0.0, True),
    "all three": (NOISE, DROPPED, True),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    parser.add_argument(
        "--recording",
        type=Path,
        help="a folder with site/, events.jsonl.gz and truth.csv (t,person,x,y);"
        " without it, a simulated crowd wanders the example venue",
    )
    parser.add_argument("--people", type=int, default=20, help="the crowd's size")
    parser.add_argument("--seed", type=int, default=1)


def run(args: argparse.Namespace) -> int:
    """Print a table."""
    print("| Trial | IDF1 | Covered | After the first instant | RMS radius | CPU |")
    print("|---|---|---|---|---|---|")
    trials = _recorded if args.recording else _simulated
    began = time.process_time()
    for name, score in trials(args):
        spent, began = time.process_time() - began, time.process_time()
        print(
            f"| {name} | {score.idf1:.3f} | {score.covered:.1%} "
            f"| {score.covered_later:.1%} | {score.rms_radius:.2f} m | {spent:.1f} s |"
        )
    return 0


def _simulated(args: argparse.Namespace) -> Iterator[tuple[str, Score]]:
    site = load_site(SUITE / "config" / "docent")
    for name, (noise, dropped, dies) in TRIALS.items():
        score = score_crowd(
            site,
            people=args.people,
            seconds=120,
            seed=args.seed,
            noise=noise,
            dropped=dropped,
            dead="cafe_cam" if dies else None,
        )
        yield name, score


def _recorded(args: argparse.Namespace) -> Iterator[tuple[str, Score]]:
    site = load_site(args.recording / "site")
    messages = list(read_messages(args.recording / "events.jsonl.gz"))
    truth: defaultdict[float, dict[str, Point]] = defaultdict(dict)
    with (args.recording / "truth.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            truth[float(row["t"])][row["person"]] = float(row["x"]), float(row["y"])
    for name, faults in TRIALS.items():
        spoilt = _spoil(messages, random.Random(args.seed), *faults)
        yield name, _score(site, spoilt, truth)


def _score(
    site: Site, messages: Iterator[Message], truth: dict[float, dict[str, Point]]
) -> Score:
    score, crowds = Score(), {crowd.t: crowd.people for crowd in replay(site, messages)}
    for t, places in sorted(truth.items()):
        score.add(places, [p for p in crowds.get(t, ()) if p.presence is Presence.SEEN])
    return score


def _spoil(
    messages: Sequence[Message],
    chance: random.Random,
    noise: float,
    dropped: float,
    dies: bool,
) -> Iterator[Message]:
    """Damage a recording. Its busiest camera dies a third of the way in."""
    cameras = Counter(message.payload["after"]["camera"] for message in messages)
    ((busiest, _),) = cameras.most_common(1)
    for n, message in enumerate(messages):
        after = message.payload["after"]
        dead = dies and after["camera"] == busiest and n > len(messages) / 3
        if dead or chance.random() < dropped:
            continue
        jitter = noise * (after["box"][3] - after["box"][1])
        x1, y1, x2, y2 = (chance.gauss(edge, jitter) for edge in after["box"])
        after = {**after, "box": [min(x1, x2), y1, max(x1, x2), y2]}
        yield message._replace(payload={**message.payload, "after": after})
