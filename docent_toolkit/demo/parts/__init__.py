"""The demo's parts, in the order in which they are set up."""

from ..scene import Part
from .foundation import Foundation

PARTS: tuple[type[Part], ...] = (
    Foundation,
    # model
    #
    # cameras
    #
    # robots
    #
    # tablets
    #
    # kakao
)
