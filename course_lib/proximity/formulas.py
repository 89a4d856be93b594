"""The formulas of dissimilarity. Each compares each of `rows` with each of `others`."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from course_lib.proximity.attributes import SCALED, Attribute


def gaps(rows: np.ndarray, others: np.ndarray) -> Iterator[np.ndarray]:
    """Column by column, |x - y|."""
    return (np.abs(x[:, None] - y) for x, y in zip(rows.T, np.ascontiguousarray(others.T)))


def euclidean(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The straight line."""
    # Square the gaps, add them, and take the root. SciPy's cdist does it for every pair at once.
    return cdist(rows, others, "euclidean")


def manhattan(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Along the axes."""
    # Add the gaps.
    return cdist(rows, others, "cityblock")


def chebyshev(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The limit of Minkowski's distance as q grows."""
    # Take the widest gap.
    return cdist(rows, others, "chebyshev")


def minkowski(rows: np.ndarray, others: np.ndarray, q: float) -> np.ndarray:
    """The distance of any finite order q."""
    # (sum of gap^q)^(1/q), in units of the widest gap so that no power overflows.
    widest = chebyshev(rows, others)
    unit = np.where(widest > 0, widest, 1)
    return widest * sum(power(gap / unit, q) for gap in gaps(rows, others)) ** (1 / q)


def power(x: np.ndarray, q: float) -> Any:
    """x^q. A few multiplications are much quicker than `**`."""
    return math.prod([x] * int(q)) if q in range(3, 11) else x**q


def cosine(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """One minus the cosine of the angle."""
    # The rows have length 1, so 1 - cos = |x - y|^2 / 2. This form stays exact for small angles.
    return cdist(rows, others, "sqeuclidean") / 2


class Counts(NamedTuple):
    """In how many columns two binary rows hold..."""

    a: Any  # 1 and 1
    b: Any  # 1 and 0
    c: Any  # 0 and 1
    d: Any  # 0 and 0


def counts(rows: np.ndarray, others: np.ndarray) -> Counts:
    a = rows @ others.T
    b, c = rows.sum(axis=1)[:, None] - a, others.sum(axis=1) - a
    return Counts(a, b, c, rows.shape[1] - a - b - c)


def matching(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For symmetric binary columns: the share of them that disagree."""
    a, b, c, d = counts(rows, others)
    return (b + c) / (a + b + c + d)


def jaccard(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For asymmetric binary columns: the same without the 0-0 matches. Two rows of zeros are 0 apart."""
    a, b, c, _ = counts(rows, others)
    return (b + c) / np.maximum(a + b + c, 1)


def mixed_terms(
    rows: np.ndarray, others: np.ndarray, attributes: Sequence[Attribute]
) -> Iterator[tuple[np.ndarray, Any]]:
    """Column by column: its term, from 0 to 1, and its weight, which is 0 where the column is left out."""
    for x, y, (kind, weight) in zip(rows.T[:, :, None], np.ascontiguousarray(others.T), attributes):
        term = np.abs(x - y) if kind in SCALED else x != y
        counted: Any = (x == 1) | (y == 1) if kind == "asymmetric" else True
        if np.isnan(x).any() or np.isnan(y).any():
            counted = counted & ~np.isnan(x) & ~np.isnan(y)
            term = np.where(counted, term, 0)
        yield term, weight * counted


def mixed(rows: np.ndarray, others: np.ndarray, attributes: Sequence[Attribute]) -> np.ndarray:
    """Gower's weighted mean of the terms. It is NaN where every column is left out."""
    total, weights = np.zeros((len(rows), len(others))), 0.0
    for term, weight in mixed_terms(rows, others, attributes):
        total += weight * term
        weights += weight
    with np.errstate(invalid="ignore"):
        return total / weights
