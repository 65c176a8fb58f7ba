"""Make a video into an H.264/AAC MP4 that the bridge carries."""

from pathlib import Path

from . import UnfitError, ffmpeg, ladder

FORMATS = "mov,matroska,mpegts"


def run(
    source: str, target: str, limit: int, *, keep: bool = False, seconds: float = 0
) -> None:
    """Encode by the ladder. With `keep`, a picture that already suits is copied.

    `seconds` is how long the picture should be, where more than the file says so.
    """
    contents, limit = ffmpeg.probe(source, FORMATS), min(limit, ladder.HARD_LIMIT)
    if contents.video is None or not contents.seconds:
        raise UnfitError("damaged")
    if (planned := ladder.plan(contents.seconds, limit)) is None:
        raise UnfitError("video_too_long")
    rung, rate = planned
    suits = (
        contents.video.get("codec_name") == "h264"
        and contents.video.get("pix_fmt") == "yuv420p"
        and Path(source).stat().st_size < 0.9 * limit
    )
    with ffmpeg.running(
        *ffmpeg.source(source, FORMATS),
        *(() if contents.audio else ffmpeg.SILENCE),
        *("-map", "0:v:0", "-map", "0:a:0" if contents.audio else "1:a"),
        *(("-c:v", "copy") if keep and suits else _encoding(rung, rate)),
        *("-c:a", "aac", "-ac", "2", "-b:a", str(rung.audio_rate)),
        *("-t", str(contents.seconds), "-map_metadata", "-1", "-map_chapters", "-1"),
        *("-movflags", "faststart", target),
    ):
        pass
    if Path(target).stat().st_size > limit:
        raise UnfitError("result_too_large")
    # FFmpeg ends well on a file that stops short.
    made = ffmpeg.probe(target, FORMATS).video
    wanted = seconds or float(contents.video.get("duration", 0))
    if made is None or float(made["duration"]) < 0.95 * wanted - 1:
        raise UnfitError("damaged")


def _encoding(rung: ladder.Rung, rate: int) -> tuple[str, ...]:
    long, short = rung.long_side, rung.short_side
    scale = (
        f"scale='min(iw,if(gte(iw,ih),{long},{short}))'"
        f":'min(ih,if(gte(iw,ih),{short},{long}))'"
        ":force_original_aspect_ratio=decrease:force_divisible_by=2"
    )
    return (
        *("-vf", f"fps=24,{scale},format=yuv420p", "-c:v", "libx264"),
        *("-profile:v", "baseline", "-preset", "veryfast", "-crf", "23"),
        *("-maxrate", str(rate), "-bufsize", str(rate)),
    )
