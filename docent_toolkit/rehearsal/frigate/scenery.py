"""What a simulated camera shows: the zones from above, and a figure in each box."""

import io

from PIL import Image, ImageDraw
import shapely

from custom_components.docent.site.floor import Floor

from .cameras import SimulatedCamera

BACKGROUND = "#23272e"
FLOORS = ("#7d6c50", "#56705a", "#53647a", "#7a5d68")
FIGURE = "#e8e6e1"


def draw_scenery(seen: SimulatedCamera, floor: Floor, height: int) -> bytes:
    """Return a JPEG of a camera's last frame."""
    camera = seen.camera
    scale = height / camera.size[1]
    picture = Image.new(
        "RGB", (camera.size[0] * height // camera.size[1], height), BACKGROUND
    )
    pen = ImageDraw.Draw(picture)
    for index, zone in enumerate(floor.zones.values()):
        parts = (
            shapely.get_parts(camera.optics.pixels_over(zone.shape))
            if camera.optics
            else ()
        )
        for part in parts:
            if part.area:
                corners = shapely.get_coordinates(part) * scale
                colour = FLOORS[index % len(FLOORS)]
                pen.polygon(corners.ravel().tolist(), colour, BACKGROUND, 2)
    for found in sorted(seen.objects.values(), key=lambda found: found.box[3]):
        left, top, right, bottom = (edge * scale for edge in found.box)
        middle, head = (left + right) / 2, (bottom - top) / 5
        pen.circle((middle, top + head / 2), head / 2, FIGURE)
        body = (middle - 0.7 * head, top + 1.1 * head, middle + 0.7 * head, bottom)
        pen.rounded_rectangle(body, head / 2, FIGURE)
    pen.text((12, 8), f"SIMULATED  frame {seen.pictures}", FIGURE, font_size=16)
    picture.save(encoded := io.BytesIO(), "JPEG", quality=85)
    return encoded.getvalue()
