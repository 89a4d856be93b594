"""Points that the student draws. Any method can be played on them."""

from dataclasses import replace
from typing import Any

import numpy as np
import traitlets
from scipy.spatial.distance import cdist

from course_kit.player import Action, Film, Frame, Panel, Player, Points
from course_lib import inputs

PAGE: dict[str, Any] = {"xlim": (0, 10), "ylim": (0, 7), "equal": True}
ERASER = 0.4  # its radius


class Sketch(traitlets.HasTraits):
    """Give it to `play` in place of X, and draw in the player. All players of one sketch follow it.

    `value` holds the points, as an n x 2 array; they lie within about 0 to 10 across and 0 to 7 upward.
    """

    value = traitlets.Instance(np.ndarray)

    def __init__(self, points: inputs.Data = None) -> None:
        start = np.empty((0, 2)) if points is None else inputs.points_like(points, 2, None, "points")
        super().__init__(value=start.copy())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.value, dtype=dtype)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return Player(lambda points: self.drawable(self.alone("")), points=self)._repr_mimebundle_()

    def alone(self, caption: str) -> Film:
        """Just the points, for as long as a method cannot run on them."""
        frame = Frame({"points": Points(self.value, color="muted")}, caption)
        return Film([Panel(xlabel="x", ylabel="y", **PAGE)], [frame])

    def drawable(self, film: Film) -> Film:
        """The film, with a pen on the panel that shows the points."""
        action = Action(self._stroke, "Click or drag to add points; hold Shift to erase.", "draw")
        pages = [
            i
            for i, panel in enumerate(film.panels)
            if (panel.xlim, panel.ylim) == (PAGE["xlim"], PAGE["ylim"])
        ]
        pens = {f"pen {i}": Points([], action=action, panel=i) for i in pages}
        return replace(film, frames=[replace(frame, marks=frame.marks | pens) for frame in film.frames])

    def _stroke(self, erasing: int, xy: np.ndarray) -> dict[str, Any]:
        if erasing:
            self.value = self.value[cdist(self.value, xy.reshape(-1, 2)).min(axis=1) > ERASER]
        else:
            self.value = np.vstack([self.value, xy.round(2)])
        return {}
