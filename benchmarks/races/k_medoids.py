from collections.abc import Iterator
from typing import Any

import numpy as np
from kmedoids import fastpam1
from scipy.spatial.distance import cdist

import course_lib as cl
from benchmarks.timing import Race, clustered


def race(name: str, X: np.ndarray, k: int, *, build: bool = True, matrix: bool = True) -> Race:
    """From BUILD or from the first k rows; on a ready matrix, or with the distances on the clock."""
    D, init = cdist(X, X), "build" if build else np.arange(k)

    def theirs() -> Any:
        return fastpam1(
            D if matrix else cdist(X, X), k if build else np.arange(k, dtype=np.uintp), init="build"
        )

    return Race(
        f"PAM from {'BUILD' if build else 'a given start'}, {name} {len(X):,} "
        f"{'as a matrix' if matrix else f'x {X.shape[1]}'}, k = {k}",
        "kmedoids fastpam1",
        lambda: cl.pam(D, k, metric="precomputed", init=init) if matrix else cl.pam(X, k, init=init),
        theirs,
        lambda ours, theirs: np.isclose(ours.cost, theirs.loss),
    )


def races() -> Iterator[Race]:
    X = clustered(4000)[0]
    yield race("clustered", clustered(500, 2, 5)[0], 5)
    yield race("clustered", X, 10)
    yield race("clustered", X, 10, build=False)
    yield race("clustered", X, 10, matrix=False)
    yield race("uniform", cl.data.uniform(4000, 8)[0], 10)
