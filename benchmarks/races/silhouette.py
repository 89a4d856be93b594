from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.metrics import silhouette_score

import course_lib as cl
from benchmarks.timing import Race, clustered


def races() -> Iterator[Race]:
    for n, d in [(500, 2), (4000, 8), (4000, 50)]:
        sample = clustered(n, d)
        ours, theirs = partial(cl.validity.silhouette, *sample), partial(silhouette_score, *sample)
        yield Race(f"silhouette, {n:,} x {d}", "scikit-learn", ours, theirs, np.isclose)
