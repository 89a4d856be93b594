from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans

import course_lib as cl
from benchmarks.timing import Race, clustered


def race(name: str, X: np.ndarray, k: int) -> Race:
    return Race(
        f"k-means, {name} {len(X):,} x {X.shape[1]}, k = {k}",
        "scikit-learn",
        lambda: cl.kmeans(X, k, init=X[:k], max_iter=100),
        lambda: KMeans(k, init=X[:k], n_init=1, tol=0, max_iter=100).fit(X),
        lambda ours, theirs: np.isclose(ours.sse, theirs.inertia_),
    )


def races() -> Iterator[Race]:
    yield race("clustered", clustered(500, 2, 5)[0], 5)
    yield race("clustered", clustered(100_000)[0], 10)
    yield race("uniform", cl.data.uniform(100_000, 8)[0], 10)
    yield race("clustered", clustered(20_000, 50, 30)[0], 30)
