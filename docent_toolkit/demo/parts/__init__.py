"""The demo's parts, in the order in which they are set up."""

from ..scene import Part
from .foundation import Foundation
from .model import Model

PARTS: tuple[type[Part], ...] = (
    Foundation,
    Model,
    #
    # cameras
    #
    # robots
    #
    # tablets
    #
    # kakao
)
