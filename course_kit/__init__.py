"""The classroom round `course_lib`: players, pictures, predictions and checks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from course_kit.practice import ask
    from course_kit.scenes import Sketch, compare, curves, play, show

__all__ = ["Sketch", "ask", "compare", "curves", "play", "show"]


def __getattr__(name: str) -> Any:
    """Load on first use, so that the `course` command does not wait for matplotlib."""
    if name not in __all__:
        raise AttributeError(f"module 'course_kit' has no attribute {name!r}")
    return getattr(import_module("course_kit.practice" if name == "ask" else "course_kit.scenes"), name)
