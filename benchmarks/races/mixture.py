import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.mixture import GaussianMixture

import course_lib as cl
from benchmarks.timing import Race, clustered

ROUNDS = 10


def race(X: np.ndarray, k: int, covariance: str = "full") -> Race:
    """The same rounds from the same start: equal weights, k rows, and variances of 25."""
    weights, d = np.full(k, 1 / k), X.shape[1]
    kind, unit = {
        "full": ("full", np.tile(np.eye(d), (k, 1, 1))),
        "diagonal": ("diag", np.ones((k, d))),
    }[covariance]
    start = {"weights_init": weights, "means_init": X[:k], "precisions_init": unit / 25}

    def theirs() -> GaussianMixture:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # that the rounds ran out
            return GaussianMixture(k, covariance_type=kind, reg_covar=0, tol=0, max_iter=ROUNDS, **start).fit(
                X
            )

    return Race(
        f"EM, {covariance}, {ROUNDS} rounds, {len(X):,} x {d}, k = {k}",
        "scikit-learn",
        lambda: cl.em(X, k, covariance=covariance, init=(weights, X[:k], unit * 25), tol=0, max_iter=ROUNDS),
        theirs,
        lambda ours, peer: np.allclose(ours.centers, peer.means_),
    )


def race_with_defaults(X: np.ndarray, k: int) -> Race:
    """Each from its own start. Ours must be at least as likely."""
    return Race(
        f"EM, defaults, {len(X):,} x {X.shape[1]}, k = {k}",
        "scikit-learn",
        lambda: cl.em(X, k),
        lambda: GaussianMixture(k, random_state=0).fit(X),
        lambda ours, peer: ours.log_likelihood / len(X) > peer.score(X) - 1e-6,
    )


def races() -> Iterator[Race]:
    small, large = clustered(500, 2, 5)[0], clustered(100_000)[0]
    yield race(small, 5)
    yield race(large, 10)
    yield race(large, 10, "diagonal")
    yield race(clustered(10_000, 50, 5)[0], 5)
    yield race_with_defaults(small, 5)
    yield race_with_defaults(large, 10)
