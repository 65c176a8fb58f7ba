"""`docent calibrate`: print ArUco markers, and fit a camera to a picture of them."""

import argparse
import asyncio
from datetime import UTC, datetime
from functools import partial
import os
from pathlib import Path
import re

import aiohttp
import cv2
from cv2.typing import MatLike
import numpy as np
import probatio

from custom_components.docent.site.document import SiteError
from custom_components.docent.site.draft import inline
from custom_components.docent.site.floor import load_floor
from custom_components.docent.site.values import identifier
from custom_components.docent_vision import calibration
from custom_components.docent_vision.frigate.api import FrigateApi, FrigateError

from ..cli import CommandError
from ..upload import TOKEN, async_upload
from ..vision import markers
from ..vision.editing import Draft
from ..vision.fitting import Fit, fit_camera
from ..vision.overlay import draw_overlay

PASSWORD = "DOCENT_FRIGATE_PASSWORD"
MAX_PHOTO_BYTES = 64 * 1024 * 1024
SAME_SHAPE = 0.02
HEADER = """Written by `docent calibrate`. Each homography maps pixels, at
Frigate's detect size, to metres on the floor."""


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{2,5})\s*[xX×,]\s*(\d{2,5})", text)
    if not match or not all(
        0 < int(n) <= calibration.MAX_PIXELS for n in match.groups()
    ):
        raise argparse.ArgumentTypeError("expected a size such as 1280x720")
    return int(match[1]), int(match[2])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the two steps."""
    steps = parser.add_subparsers(required=True, metavar="STEP")
    sheets = steps.add_parser("sheets", help="write the markers as a PDF")
    sheets.add_argument("pdf", type=Path)
    sheets.add_argument("--count", type=int, default=12, help="from marker 0 on")
    sheets.set_defaults(step=_sheets)

    camera = steps.add_parser("camera", help="calibrate one camera")
    camera.set_defaults(step=_camera)
    add = camera.add_argument
    add("camera", help="its name in Frigate")
    add("--site", type=Path, required=True, help=f"the folder with {markers.FILE}")
    source = camera.add_mutually_exclusive_group(required=True)
    source.add_argument("--photo", type=Path, help="a picture from that camera")
    source.add_argument("--frigate", metavar="URL", help="take Frigate's latest frame")
    add("--user", help=f"Frigate's user, with the password in {PASSWORD}")
    add("--self-signed", action="store_true", help="accept Frigate's own certificate")
    add("--size", type=_size, help="Frigate's detect size, such as 1280x720")
    add("--stretch", action="store_true", help="the photo has another shape, uncropped")
    add("--max-error", type=float, default=10, metavar="CM", help="for any one marker")
    add("--overlay", type=Path, help="the picture to write (CAMERA-overlay.jpg)")
    add("--upload", metavar="URL", help=f"also to this Home Assistant, with {TOKEN}")


def run(args: argparse.Namespace) -> int:
    """Run the chosen step."""
    try:
        args.step(args)
    except (SiteError, FrigateError, probatio.Invalid) as err:
        raise CommandError(str(err)) from err
    except OSError as err:
        raise CommandError(f"{err.filename}: {err.strerror}") from err
    return 0


def _sheets(args: argparse.Namespace) -> None:
    if not 0 < args.count <= markers.KNOWN_IDS:
        raise CommandError(f"--count is 1 to {markers.KNOWN_IDS}")
    markers.write_sheets(args.pdf, range(args.count))
    print(f"Wrote {args.pdf}. Print all pages at one size, the larger the better.")


def _camera(args: argparse.Namespace) -> None:
    key = identifier(args.camera)
    floor, places = load_floor(args.site), markers.load_markers(args.site)
    draft = Draft(args.site / calibration.FILE, HEADER)
    picture, size = _picture(args, draft)
    scale = np.divide(size, picture.shape[1::-1])
    if abs(scale[0] / scale[1] - 1) > SAME_SHAPE and not args.stretch:
        raise CommandError(
            f"the photo is {picture.shape[1]}x{picture.shape[0]}, but Frigate "
            f"detects at {size[0]}x{size[1]}; if neither is cropped, add --stretch"
        )
    seen = {n: corners * scale for n, corners in markers.find_markers(picture).items()}
    fit = fit_camera(seen, places, size)
    if fit.optics.view.area < calibration.LEAST_VIEW:
        raise CommandError("this fit shows next to no floor; are the positions metres?")

    overlay = args.overlay or Path(f"{key}-overlay.jpg")
    if not cv2.haveImageWriter(overlay.name):
        raise CommandError("--overlay must end in .jpg or .png")
    _, encoded = cv2.imencode(overlay.suffix, draw_overlay(picture, fit, floor, seen))
    overlay.write_bytes(encoded.tobytes())
    for marker, error in fit.errors.items():
        print(f"marker {marker:3}  {error * 100:5.1f} cm")
    worst = max(fit.errors, key=fit.errors.__getitem__)
    if not fit.errors[worst] * 100 <= args.max_error:
        raise CommandError(
            f"marker {worst} is {fit.errors[worst] * 100:.0f} cm off, so nothing was "
            f"saved; measure the markers again, and see {overlay}"
        )
    _save(draft, key, fit)
    print(
        f"{key}: error {fit.error * 100:.1f} cm, "
        f"distortion {fit.optics.distortion:.3f}. "
        f"Wrote {draft.path}; check {overlay}."
    )
    if args.upload:
        change = partial(_save, key=key, fit=fit)
        asyncio.run(async_upload(args.upload, calibration.FILE, HEADER, change))
        print(f"Uploaded {key} to {args.upload}.")


def _picture(args: argparse.Namespace, draft: Draft) -> tuple[MatLike, tuple[int, int]]:
    """Return the picture, and the detect size."""
    if args.frigate:
        name = str(draft.get(args.camera, "frigate_name") or args.camera)
        content, size = asyncio.run(_latest_frame(args, name))
    else:
        known = draft.get(args.camera, "size")
        if not (args.size or known):
            raise CommandError("give Frigate's detect size, such as --size 1280x720")
        size = args.size or calibration.detect_size(known)
        if args.photo.stat().st_size > MAX_PHOTO_BYTES:
            raise CommandError(f"{args.photo} is larger than 64 MiB")
        content = args.photo.read_bytes()
    picture = cv2.imdecode(np.frombuffer(content or b"0", np.uint8), cv2.IMREAD_COLOR)
    if picture is None:
        raise CommandError(f"{args.photo or args.frigate} gave no JPEG, PNG or WebP")
    return picture, size


async def _latest_frame(
    args: argparse.Namespace, name: str
) -> tuple[bytes, tuple[int, int]]:
    async with aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(ssl=not args.self_signed),
        cookie_jar=aiohttp.CookieJar(unsafe=True),
    ) as session:
        api = FrigateApi(session, args.frigate, args.user, os.environ.get(PASSWORD))
        cameras = (await api.async_setup()).cameras
        if name not in cameras:
            raise CommandError(f"Frigate has no {name}, only {', '.join(cameras)}")
        return await api.async_latest_frame(name, quality=100), cameras[name].size


def _save(draft: Draft, key: str, fit: Fit) -> None:
    optics = fit.optics
    rows = [inline([float(f"{n:.10g}") for n in row]) for row in optics.homography]
    draft.offer("version", value=1)
    draft.put(key, "size", value=inline(optics.size))
    draft.put(key, "homography", value=rows)
    draft.put(key, "distortion", value=round(optics.distortion, 5) or None)
    draft.put(key, "error_cm", value=round(fit.error * 100, 1))
    draft.put(key, "calibrated_at", value=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")
    draft.save()
