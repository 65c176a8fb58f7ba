"""What makes the film a drawing and not a wipe."""

import numpy as np
from PIL import Image, ImageDraw
import pytest

from custom_components.docent_media.workers import UnfitError
from custom_components.docent_media.workers.pen_brush import brush, pen, run, sheet


def places(strokes, count):
    """Return where the tool is at so many moments."""
    ends = strokes.times.searchsorted(np.linspace(0.01, 0.99, count))
    return np.column_stack(np.divmod(strokes.pixels[ends], sheet.WIDTH)[::-1])


@pytest.mark.parametrize("outline", ["black", None])
def test_one_shape_after_another_and_along_its_line(tmp_path, outline):
    picture = Image.new("RGB", (1080, 1920), "white")
    for x, colour in ((280, "orange"), (800, "skyblue")):
        ImageDraw.Draw(picture).circle((x, 900), 200, colour, outline, 8)
    picture.save(path := tmp_path / "a.png")
    page = sheet.prepare(str(path))
    drawn, painted = pen.plan(page), brush.plan(page)

    for strokes in (drawn, painted):
        side = places(strokes, 100)[:, 0] > 540
        assert np.count_nonzero(np.diff(side)) == 1
    steps = np.hypot(*np.diff(places(drawn, 100), axis=0).T)
    assert np.percentile(steps, 90) < 40
    assert drawn.pixels.size == page.ink.sum()
    # The brush turns back again and again, and misses nothing.
    across = np.diff(places(painted, 60)[:, 0])
    assert np.count_nonzero(np.diff(np.sign(across))) > 8
    coloured = np.flatnonzero((page.finished.min(axis=2) < 200) & ~page.ink)
    assert np.isin(coloured, painted.pixels).all()


def test_a_blank_picture(tmp_path):
    Image.new("RGB", (30, 20), "white").save(path := tmp_path / "a.png")
    with pytest.raises(UnfitError, match="blank_picture"):
        run(str(path), str(tmp_path / "a.mp4"), 2**20)
