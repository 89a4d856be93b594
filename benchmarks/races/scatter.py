from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score

import course_lib as cl
from benchmarks.timing import Race, clustered


def races() -> Iterator[Race]:
    for name, ours, theirs in [
        ("Davies-Bouldin", cl.validity.davies_bouldin, davies_bouldin_score),
        ("Calinski-Harabasz", cl.validity.calinski_harabasz, calinski_harabasz_score),
    ]:
        for n, d in [(500, 2), (100_000, 8)]:
            sample = clustered(n, d)
            calls = partial(ours, *sample), partial(theirs, *sample)
            yield Race(f"{name}, {n:,} x {d}", "scikit-learn", *calls, np.isclose)
