"""Distances as fuzzy c-means uses them: as ratios from 0 to 1, which no power can overflow."""

import numpy as np
from scipy.spatial.distance import cdist


def squared_distances(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """From each row to each center: n x k, stored by column, which makes sums along a row quick."""
    return cdist(centers, X, "sqeuclidean").T


def nearness(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    """(The distance to the nearest center / the distance to this center)^2, for each row and center.

    A point on a center gets 1 there and 0 elsewhere, which is the limit as it approaches.
    """
    squared = squared_distances(X, centers)
    least = squared.min(axis=1, keepdims=True)
    on_center = np.flatnonzero(least == 0)
    squared[on_center], least[on_center] = np.where(squared[on_center] == 0, 1, np.inf), 1
    return np.divide(least, squared, out=squared)


def weights(U: np.ndarray, m: float, near: np.ndarray | None = None) -> np.ndarray:
    """U^m, up to a factor for each cluster, which a weighted mean ignores.

    If U came from `near`, then u^(m-1) = near * (the row's largest u)^(m-1), which saves n k slow powers.
    The weights are then written over `near`.
    """
    if near is not None:
        powers = U if m == 2 else np.multiply(near, U.max(axis=1, keepdims=True) ** (m - 1), out=near)
        W = np.multiply(U, powers, out=near)
        if W.sum(axis=0).min() > 1e-200:
            return W
    largest = U.max(axis=0)  # dividing by it keeps a large m from rounding every weight to 0
    return (U / np.where(largest > 0, largest, 1)) ** m


def spread(points: np.ndarray) -> float:
    """The root mean square distance of some points from their mean."""
    return float(np.sqrt(squared_distances(points, points.mean(axis=0, keepdims=True)).mean()))
