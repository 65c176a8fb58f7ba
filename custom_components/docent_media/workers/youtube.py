"""Fetch one public video with yt-dlp, and fit it to the bridge."""

import os
from pathlib import Path
import re
import shutil
from typing import Any

from yt_dlp import YoutubeDL
from yt_dlp.networking.exceptions import RequestError
from yt_dlp.utils import DownloadError

from . import UnfitError, ffmpeg, ladder, mp4

MAX_DOWNLOAD = 500 * ladder.MIB

_PRIVATE_PARTS = re.compile(r"\[youtube\] [\w-]{11}: |\S+://\S+|\S+\?\S+")


def _watch(progress: dict[str, Any]) -> None:
    size = progress.get("total_bytes") or progress.get("downloaded_bytes") or 0
    if size > MAX_DOWNLOAD:
        raise UnfitError("result_too_large")


def run(video_id: str, target: str, limit: int, proxy: str, certificate: str) -> None:
    """Write the MP4. No login, cookie, plug-in or other site's extractor is used."""
    os.environ["YTDLP_NO_PLUGINS"] = "1"
    options = {
        "allowed_extractors": ["youtube"],
        "cachedir": False,
        "ffmpeg_location": shutil.which(ffmpeg.binary()),
        "fixup": "never",
        "format_sort": ["res:480", "vcodec:h264", "acodec:aac"],
        "fragment_retries": 3,
        "noplaylist": True,
        "noprogress": True,
        "outtmpl": "download.%(ext)s",
        "overwrites": True,
        "progress_hooks": [_watch],
        "proxy": proxy or None,
        "quiet": True,
        "retries": 3,
        "skip_unavailable_fragments": False,
        "socket_timeout": 30,
    }
    if certificate:
        Path("proxy.pem").write_text(certificate, encoding="utf-8")
        os.environ["SSL_CERT_FILE"] = "proxy.pem"
        options["compat_opts"] = {"no-certifi"}
    with YoutubeDL(options) as client:
        path, seconds = _download(client, video_id, limit)
    mp4.run(path, target, limit, seconds=seconds)


def _download(client: YoutubeDL, video_id: str, limit: int) -> tuple[str, float]:
    address = f"https://www.youtube.com/watch?v={video_id}"
    problem = "video_unavailable"
    try:
        video = client.extract_info(address, download=False, process=False)
        # A paid film answers with its trailer, as another address.
        if video.get("_type", "video") != "video":
            raise UnfitError(problem)
        if video.get("live_status") in ("is_live", "is_upcoming", "post_live"):
            raise UnfitError("video_live")
        if ladder.plan(seconds := video.get("duration") or 0, limit) is None:
            raise UnfitError("video_too_long")
        problem = "site_failed"
        (file,) = client.process_ie_result(video)["requested_downloads"]
    except DownloadError as err:
        inner = err.exc_info[1] if err.exc_info else None
        if isinstance(inner, RequestError) or not getattr(inner, "expected", False):
            problem = "site_failed"
        raise UnfitError(problem, _PRIVATE_PARTS.sub("", str(err))[:300]) from err
    return file["filepath"], seconds
