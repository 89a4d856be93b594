"""The formulas of dissimilarity. Each compares every row of A with every row of B."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from course_lib.proximity.attributes import SCALED, Attribute

NAMED_ORDERS = {1: "cityblock", 2: "euclidean", np.inf: "chebyshev"}


def gaps(A: np.ndarray, B: np.ndarray) -> Iterator[np.ndarray]:
    """Column by column, |x - y|."""
    return (np.abs(x[:, None] - y) for x, y in zip(A.T, np.ascontiguousarray(B.T)))


def minkowski(A: np.ndarray, B: np.ndarray, q: float) -> np.ndarray:
    """(sum of |x - y|^q)^(1/q). The gaps are measured in units of the widest, so that no power overflows."""
    if q in NAMED_ORDERS:
        return cdist(A, B, NAMED_ORDERS[q])
    widest = cdist(A, B, "chebyshev")
    unit = np.where(widest > 0, widest, 1)
    return widest * sum((gap / unit) ** q for gap in gaps(A, B)) ** (1 / q)


def cosine(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """1 - cos, for rows of length 1. It equals |x - y|^2 / 2, which stays exact for small angles."""
    return cdist(A, B, "sqeuclidean") / 2


class Counts(NamedTuple):
    """In how many columns two binary rows hold..."""

    a: Any  # 1 and 1
    b: Any  # 1 and 0
    c: Any  # 0 and 1
    d: Any  # 0 and 0


def counts(A: np.ndarray, B: np.ndarray) -> Counts:
    a = A @ B.T
    b, c = A.sum(axis=1)[:, None] - a, B.sum(axis=1) - a
    return Counts(a, b, c, A.shape[1] - a - b - c)


def matching(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """For symmetric binary columns: the share of them that disagree."""
    a, b, c, d = counts(A, B)
    return (b + c) / (a + b + c + d)


def jaccard(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """For asymmetric binary columns: the same without the 0-0 matches. Two rows of zeros are 0 apart."""
    a, b, c, _ = counts(A, B)
    return (b + c) / np.maximum(a + b + c, 1)


def mixed_terms(
    A: np.ndarray, B: np.ndarray, attributes: Sequence[Attribute]
) -> Iterator[tuple[np.ndarray, Any]]:
    """Column by column: its term, from 0 to 1, and its weight, which is 0 where the column is left out."""
    for x, y, (kind, weight) in zip(A.T[:, :, None], np.ascontiguousarray(B.T), attributes):
        term = np.abs(x - y) if kind in SCALED else x != y
        counted: Any = (x == 1) | (y == 1) if kind == "asymmetric" else True
        if np.isnan(x).any() or np.isnan(y).any():
            counted = counted & ~np.isnan(x) & ~np.isnan(y)
            term = np.where(counted, term, 0)
        yield term, weight * counted


def mixed(A: np.ndarray, B: np.ndarray, attributes: Sequence[Attribute]) -> np.ndarray:
    """Gower's weighted mean of the terms. It is NaN where every column is left out."""
    total = np.zeros((len(A), len(B)))
    weights = 0.0
    for term, weight in mixed_terms(A, B, attributes):
        total += weight * term
        weights += weight
    with np.errstate(invalid="ignore"):
        return total / weights
