"""Keep every live track's feet in some circle, whoever the track is taken to be.

Two who stand together can each be given one of the other's tracks. When one leaves,
both figures follow, and only silent tracks are left on the one who stayed. So this
rule trusts nothing that fusion decides.
"""

from collections.abc import Iterable, Iterator
import math

from custom_components.docent.contracts.people import Person, Presence

from .estimate import MARGIN, THOROUGH, Estimate
from .figure import Figure
from .track import Track


def traces(
    tracks: Iterable[Track], circles: Iterable[tuple[Figure, Estimate]]
) -> Iterator[Person]:
    """Give a circle to each track whose last fix is outside its person's."""
    held = {
        track
        for figure, found in circles
        for track in figure.tracks
        if (last := track.last)
        and math.hypot(last.x - found.x, last.y - found.y) <= found.radius
    }
    for track in tracks:
        if track not in held and (last := track.last):
            yield Person(
                "/".join(track.key),
                last.x,
                last.y,
                min(last.reach + MARGIN, THOROUGH),
                presence=Presence.DOUBTFUL,
                confidence=0.0,
            )
