from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist, squareform
from sklearn.preprocessing import scale

import course_lib as cl
from benchmarks.timing import Race, clustered


def scipy_matrix(X: np.ndarray, metric: str, **options: Any) -> np.ndarray:
    return squareform(pdist(X, metric, **options))


def scipy_gower(X: np.ndarray) -> np.ndarray:
    """On complete interval columns, Gower's dissimilarity is a scaled Manhattan distance."""
    return scipy_matrix(X / np.ptp(X, axis=0) / X.shape[1], "cityblock")


def races() -> Iterator[Race]:
    for n in (300, 3000):
        X, present = clustered(n)[0], clustered(n, 40)[0] > 0
        pairs = {
            "euclidean": (partial(cl.distances, X), partial(scipy_matrix, X, "euclidean")),
            "minkowski": (
                partial(cl.distances, X, metric="minkowski", q=3),
                partial(scipy_matrix, X, "minkowski", p=3),
            ),
            "jaccard": (
                partial(cl.distances, present, metric="jaccard"),
                partial(scipy_matrix, present, "jaccard"),
            ),
            "gower": (partial(cl.gower, X), partial(scipy_gower, X)),
        }
        for name, (ours, theirs) in pairs.items():
            yield Race(f"distances, {name}, {n:,} rows", "SciPy", ours, theirs, np.allclose)
    X = clustered(100_000)[0]
    ours = partial(cl.standardize, X, by="std")
    yield Race("standardize, 100,000 x 8", "scikit-learn", ours, partial(scale, X), np.allclose)
