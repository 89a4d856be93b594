from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.metrics import adjusted_rand_score

import course_lib as cl
from benchmarks.timing import Race


def races() -> Iterator[Race]:
    rng = np.random.default_rng(7)
    for n, k in [(500, 3), (100_000, 10), (1_000_000, 10), (100_000, 10_000)]:
        classes = rng.integers(k, size=n)
        labels = np.where(rng.random(n) < 0.3, rng.integers(k, size=n), classes)
        ours, theirs = (partial(f, labels, classes) for f in (cl.validity.adjusted_rand, adjusted_rand_score))
        yield Race(f"adjusted Rand, {n:,} in {k:,} clusters", "scikit-learn", ours, theirs, np.isclose)
