"""`docent vision`: the optional companion that looks at the video itself."""

import argparse
import json
import logging
import os
from pathlib import Path
import resource
import signal

import cv2
from yarl import URL

from custom_components.docent.site.document import SiteError
from custom_components.docent_vision.calibration import Site, load_site

from ..cli import CommandError
from ..vision.companion.appearance import Colours, Model
from ..vision.companion.gallery import Gallery
from ..vision.companion.service import Service

MQTT_PASSWORD = "DOCENT_MQTT_PASSWORD"
RTSP_PASSWORD = "DOCENT_RTSP_PASSWORD"
# The default spends seconds on probing, and then stays that far behind.
FFMPEG_OPTIONS = "rtsp_transport;tcp|fflags;nobuffer|flags;low_delay"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the arguments."""
    add = parser.add_argument
    add("--site", type=Path, required=True, help="the site folder")
    add(
        "--broker",
        type=URL,
        required=True,
        help=f"mqtt[s]://USER@HOST[:PORT], with the password in {MQTT_PASSWORD}",
    )
    add(
        "--rtsp",
        type=URL,
        required=True,
        help="rtsp://[USER@]HOST:8554, which serves each camera under its Frigate name,"
        f" with the password in {RTSP_PASSWORD}",
    )
    add("--camera", action="append", help="watch only this one; may be repeated")
    add("--prefix", default="frigate", help="Frigate's MQTT topic prefix")
    add(
        "--model",
        type=Path,
        help="an ONNX re-identification model, in place of colours",
    )
    add("--same", type=float, help="the similarity from which two looks are the same")
    add("--other", type=float, help="the similarity below which they are not")


def run(args: argparse.Namespace) -> int:
    """Run until SIGINT or SIGTERM. SIGUSR1 prints the self-audit."""
    if args.broker.scheme not in ("mqtt", "mqtts") or not args.broker.host:
        raise CommandError("--broker must look like mqtt://USER@HOST:1883")
    try:
        site = load_site(args.site)
    except SiteError as err:
        raise CommandError(str(err)) from err
    describer = Model(args.model) if args.model else Colours()
    describer.same = describer.same if args.same is None else args.same
    describer.other = describer.other if args.other is None else args.other
    if not -1 <= describer.other <= describer.same <= 1:
        raise CommandError("--other must not exceed --same, and both are at most 1")

    # A crash would otherwise write pictures and features to disk.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", FFMPEG_OPTIONS)
    # Their messages quote the stream's address, with its password.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    cv2.setNumThreads(1)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")

    gallery = Gallery(describer)
    service = Service(site, _streams(site, args), args.prefix, gallery)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: service.stopping.set())
    signal.signal(
        signal.SIGUSR1,
        lambda *_: print(json.dumps(gallery.audit(thorough=True)), flush=True),
    )
    service.run(args.broker, os.environ.get(MQTT_PASSWORD))
    return 0


def _streams(site: Site, args: argparse.Namespace) -> dict[str, str]:
    relay: URL = args.rtsp
    if relay.scheme not in ("rtsp", "rtsps") or not relay.host:
        raise CommandError("--rtsp must look like rtsp://HOST:8554")
    if password := os.environ.get(RTSP_PASSWORD):
        relay = relay.with_password(password)
    urls = {
        key: str(relay / camera.frigate_name)
        for key, camera in site.cameras.items()
        if camera.optics and site.camera(args.prefix, camera.frigate_name) is camera
    }
    if unknown := set(args.camera or ()) - urls.keys():
        raise CommandError(f"no tracking camera is called {', '.join(sorted(unknown))}")
    if not urls:
        raise CommandError(f"no tracking camera belongs to `{args.prefix}`")
    return {key: urls[key] for key in args.camera or urls}
