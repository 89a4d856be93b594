from collections.abc import Iterator

import numpy as np
from skfuzzy.cluster import cmeans

import course_lib as cl
from benchmarks.timing import Race, clustered

ROUNDS = 20


def race(X: np.ndarray, k: int, m: float) -> Race:
    start = cl.fcm(X, k, m, init=X[:k], max_iter=0).memberships.T  # the peer starts from memberships
    return Race(
        f"fuzzy c-means, {len(X):,} x {X.shape[1]}, k = {k}, m = {m}, {ROUNDS} rounds",
        "scikit-fuzzy",
        lambda: cl.fcm(X, k, m, init=X[:k], tol=0, max_iter=ROUNDS),
        lambda: cmeans(X.T, k, m, error=0, maxiter=ROUNDS, init=start),
        lambda ours, theirs: ours.iterations == ROUNDS and np.allclose(ours.memberships, theirs[1].T),
    )


def races() -> Iterator[Race]:
    yield race(clustered(500, 2, 5)[0], 5, 2)
    yield race(clustered(100_000)[0], 10, 2)
    yield race(clustered(100_000)[0], 10, 1.7)
