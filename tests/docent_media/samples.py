"""Files to post, and what ffprobe says of the files that come back."""

from functools import cache
from io import BytesIO
import json
from pathlib import Path
import subprocess
import tempfile
import wave

import numpy as np
from PIL import Image

RATE = 16_000


@cache
def picture(kind="PNG", size=(64, 48)):
    noise = np.random.default_rng(0).integers(0, 255, (*size[::-1], 3), np.uint8)
    Image.fromarray(noise).save(file := BytesIO(), kind)
    return file.getvalue()


@cache
def recording(ending="wav", talk=(1.5, 1.5), pause=2.6):
    """Return stretches of a tone, with silence between them."""
    with wave.open(file := BytesIO(), "wb") as wav:
        wav.setparams((1, 2, RATE, 0, "NONE", ""))
        for seconds in talk:
            tone = 8000 * np.sin(np.arange(seconds * RATE) / 8)
            wav.writeframes(tone.astype("<i2").tobytes() + bytes(int(2 * pause * RATE)))
    if ending == "wav":
        return file.getvalue()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"a.{ending}")
        command = ["ffmpeg", "-v", "error", "-i", "-", "-movflags", "faststart", path]
        subprocess.run(command, input=file.getvalue(), check=True)
        return path.read_bytes()


def video_format(path):
    """Return an MP4's codecs, profile, pixels, frame size, frame rate and seconds."""
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format"]
    found = json.loads(subprocess.check_output([*command, path]))
    assert "mp4" in found["format"]["format_name"]
    video, audio = found["streams"]
    assert (video["codec_name"], audio["codec_name"]) == ("h264", "aac")
    assert video["pix_fmt"] == "yuv420p"
    return {
        "size": (video["width"], video["height"]),
        "baseline": "Baseline" in video["profile"],
        "fps": video["r_frame_rate"],
        "seconds": round(float(found["format"]["duration"]), 1),
    }
