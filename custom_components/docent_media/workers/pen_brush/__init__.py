"""A picture as ten seconds of film: a pen draws its outlines, and a brush colours it.

`pen` and `brush` each say when every pixel is reached, and `film` plays that back.
"""

from . import brush, film, pen, sheet


def run(source: str, target: str, limit: int) -> None:
    """Write the MP4."""
    page = sheet.prepare(source)
    film.shoot(page, pen.plan(page), brush.plan(page), target, limit)
