from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec

import numpy as np

import course_lib as cl
from benchmarks.timing import Race, clustered
from course_lib.algorithms.agglomerative import LINKAGES

PEERS = {"SciPy": "scipy.cluster.hierarchy", "fastcluster": "fastcluster"}  # the second only if installed


def race(X: np.ndarray, linkage: str, peer: str) -> Race:
    theirs = import_module(PEERS[peer]).linkage
    return Race(
        f"AGNES, {linkage}, {len(X):,} x {X.shape[1]}",
        peer,
        lambda: cl.agnes(X, linkage),
        lambda: theirs(X, linkage),
        lambda tree, matrix: np.allclose(tree.linkage_matrix, matrix),
    )


def races() -> Iterator[Race]:
    X = clustered(4_000)[0]
    yield race(clustered(300, 2, 5)[0], "average", "SciPy")
    for peer in PEERS:
        if find_spec(PEERS[peer]):
            yield from (race(X, linkage, peer) for linkage in LINKAGES)

    # Neither peer has DIANA. Complete linkage gives a time to compare with, and a root of the same height.
    yield Race(
        "DIANA, 4,000 x 8",
        "SciPy's complete linkage",
        lambda: cl.diana(X),
        lambda: import_module(PEERS["SciPy"]).linkage(X, "complete"),
        lambda tree, matrix: np.isclose(tree.heights[-1], matrix[-1, 2]),
    )
