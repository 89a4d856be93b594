"""The territory of each center: the part of a panel that is nearer to it than to any other."""

import numpy as np

from course_kit.player import Areas, Panel

Corner = tuple[float, float]


def territories(centers: np.ndarray, panel: Panel, number: int = 0) -> Areas:
    """Faintly tinted cells, for centers given in the panel's units."""
    origin, (width, height) = panel.window
    sites = (centers - origin).tolist()
    cells = []
    for j, (x, y) in enumerate(sites):
        cell = [(0, 0), (width, 0), (width, height), (0, height)]
        for other, (u, v) in enumerate(sites):
            if (u, v) != (x, y):
                cell = cut(cell, (u - x, v - y), ((u + x) / 2, (v + y) / 2))
            elif other < j:  # a tie goes to the lower number
                cell = []
        cells.append(np.reshape(cell or [(0, 0)], (-1, 2)) + origin)
    return Areas(cells, color=np.arange(len(cells)), alpha=0.13, glide=False, panel=number)


def cut(polygon: list[Corner], normal: Corner, through: Corner) -> list[Corner]:
    """The part of a convex polygon behind a line."""
    sides = [(x - through[0]) * normal[0] + (y - through[1]) * normal[1] for x, y in polygon]
    kept = []
    for i, (x, y) in enumerate(polygon):
        if (sides[i - 1] < 0) != (sides[i] < 0):
            t, (u, v) = sides[i] / (sides[i] - sides[i - 1]), polygon[i - 1]
            kept.append((x + t * (u - x), y + t * (v - y)))
        if sides[i] < 0:
            kept.append((x, y))
    return kept
