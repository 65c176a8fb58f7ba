"""Describe clothing as a unit vector, by colour or with the user's ONNX model."""

from pathlib import Path
from typing import Protocol

import cv2
from cv2.typing import MatLike
import numpy as np
from numpy.typing import NDArray

from ...cli import CommandError

type Vector = NDArray[np.float32]

# The top of a box, which no model is shown.
HEAD = 0.18
BANDS = 4
# In Lab. Clothes keep near grey, so the bins of hue are spent there.
BINS = np.linspace((0, 100, 100), (255, 156, 156), 8, axis=1)
BIN_WIDTH = np.diff(BINS)[:, :1] * 0.8
# Torchreid's and FastReID's input: height, width, and ImageNet's statistics.
USUAL_INPUT = (256, 128)
MEAN = np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)


class Describer(Protocol):
    """Turns a person's picture into features."""

    same: float
    """The similarity from which two pictures show the same clothes."""
    other: float
    """The similarity below which they do not."""

    def describe(self, body: MatLike) -> Vector:
        """Return the features of a BGR picture."""


def features(describer: Describer, person: MatLike) -> Vector:
    """Describe a person's box, with the head blanked."""
    body = person.copy()
    body[: round(len(body) * HEAD)] = 128
    vector = describer.describe(body).ravel()
    return vector / np.float32(np.linalg.norm(vector) or 1)


class Colours:
    """Colour histograms of bands from shoulders to shins. It needs no download."""

    same = 0.93
    other = 0.8

    def describe(self, body: MatLike) -> Vector:
        """Return the histograms' roots, whose product is Bhattacharyya's measure."""
        height, width = body.shape[:2]
        middle = body[round(height * HEAD) : -height // 10, width // 4 : -width // 4]
        lab = cv2.cvtColor(cv2.resize(middle, (16, 16 * BANDS)), cv2.COLOR_BGR2LAB)
        # Each pixel is shared between bins, so that a small picture is not all noise.
        levels = lab.reshape(BANDS, -1, 3, 1).clip(BINS[:, :1], BINS[:, -1:])
        light, a, b = np.moveaxis(np.exp(-(((levels - BINS) / BIN_WIDTH) ** 2)), 2, 0)
        counts = np.einsum("npi,npj,npk->nijk", light, a, b, optimize=True)
        counts /= counts.sum(axis=(1, 2, 3), keepdims=True) + 1e-12
        return np.asarray(np.sqrt(counts), np.float32)


class Model:
    """A re-identification network with one NCHW picture in and one vector out."""

    same = 0.75
    other = 0.55

    def __init__(self, path: Path) -> None:
        try:
            import onnxruntime
        except ImportError as err:
            raise CommandError("--model needs the `vision` extra") from err
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        onnxruntime.disable_telemetry_events()
        try:
            self._session = onnxruntime.InferenceSession(
                path, options, ["CPUExecutionProvider"]
            )
            (self._input,) = self._session.get_inputs()
            _, _, *size = self._input.shape
            self._height, self._width = (
                side if isinstance(side, int) else usual
                for side, usual in zip(size, USUAL_INPUT, strict=True)
            )
            self.describe(np.zeros((*USUAL_INPUT, 3), np.uint8))
        # ONNX Runtime's errors share no base class.
        except Exception as err:
            raise CommandError(
                f"{path} is not an ONNX model that takes one 1x3xHxW picture: {err}"
            ) from err

    def describe(self, body: MatLike) -> Vector:
        """Run the network."""
        rgb = cv2.resize(body, (self._width, self._height))[..., ::-1]
        batch = ((rgb.astype(np.float32) / 255 - MEAN) / DEVIATION).transpose(2, 0, 1)
        outputs = self._session.run(None, {self._input.name: batch[None]})
        return np.asarray(outputs[0], np.float32)
