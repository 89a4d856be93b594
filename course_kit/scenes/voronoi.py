"""The territory of each center: the part of a panel that is nearer to it than to any other."""

import numpy as np
from scipy.spatial.distance import cdist

from course_kit.player import Areas, Panel

Corner = tuple[float, float]


def territories(centers: np.ndarray, panel: Panel, number: int = 0) -> Areas:
    """Faintly tinted cells, for centers given in the panel's units."""
    origin, (width, height) = panel.window
    sites = (centers - origin).tolist()
    cells = []
    nearest_first = cdist(centers, centers).argsort(axis=1).tolist()  # then most later cuts remove nothing
    for j, (x, y) in enumerate(sites):
        cell = [(0, 0), (width, 0), (width, height), (0, height)]
        for other in nearest_first[j]:
            u, v = sites[other]
            if (u, v) != (x, y):
                cell = cut(cell, (u - x, v - y), ((u + x) / 2, (v + y) / 2))
            elif other < j:  # a tie goes to the lower number
                cell = []
        cells.append(np.array(cell or [(0, 0)]) + origin)
    return Areas(cells, color=np.arange(len(cells)), alpha=0.13, glide=False, panel=number)


def cut(polygon: list[Corner], normal: Corner, through: Corner) -> list[Corner]:
    """The part of a convex polygon behind a line."""
    sides = [(x - through[0]) * normal[0] + (y - through[1]) * normal[1] for x, y in polygon]
    if max(sides, default=0) < 0:
        return polygon
    kept = []
    for i, (x, y) in enumerate(polygon):
        if (sides[i - 1] < 0) != (sides[i] < 0):
            t, (u, v) = sides[i] / (sides[i] - sides[i - 1]), polygon[i - 1]
            kept.append((x + t * (u - x), y + t * (v - y)))
        if sides[i] < 0:
            kept.append((x, y))
    return kept
