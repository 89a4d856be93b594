"""Scenes turn the steps of a run into frames. A file here that uses `@scene` is found by itself."""

import pkgutil
from importlib import import_module

from course_kit.scenes.pictures import compare, curves, show
from course_kit.scenes.playing import play
from course_kit.scenes.sketching import Sketch

__all__ = ["Sketch", "compare", "curves", "play", "show"]

for module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")
