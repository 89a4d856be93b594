"""Data for the lectures. Nothing here needs a network."""

from course_lib.data.real import faithful, iris, penguins, photograph
from course_lib.data.shapes import blobs, moons, rings, stripes, unequal, uniform

__all__ = [
    "blobs",
    "faithful",
    "iris",
    "moons",
    "penguins",
    "photograph",
    "rings",
    "stripes",
    "unequal",
    "uniform",
]
