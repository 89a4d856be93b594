"""What `metric=` means: one object that measures any rows against any others, on demand."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from course_lib import inputs
from course_lib.steps import constant

Rows = slice | np.ndarray | list[int]
ALL = slice(None)
MOST_ROWS = 20_000  # for methods that store all pairs

METRICS = ("euclidean", "manhattan", "chebyshev", "minkowski", "cosine", "matching", "jaccard", "precomputed")
SCIPY_NAMES = {"manhattan": "cityblock", "matching": "hamming"}


@dataclass(frozen=True)
class Metric:
    """The dissimilarities between the rows of `data`."""

    name: str
    data: np.ndarray  # the rows; if precomputed, their numbers in `given`
    given: np.ndarray | None = None
    options: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.data)

    def between(self, rows: Rows, others: Rows = ALL) -> np.ndarray:
        """A new array with one row for each of `rows` and one column for each of `others`."""
        A, B = self.data[rows], self.data[others]
        if self.given is not None:
            return self.given[np.ix_(A, B)]
        if self.name == "cosine":  # for rows of length 1, |x - y|^2 / 2 = 1 - cos, without cancellation
            return cdist(A, B, "sqeuclidean") / 2
        return cdist(A, B, SCIPY_NAMES.get(self.name, self.name), **self.options)

    def matrix(self) -> np.ndarray:
        """All the dissimilarities at once, as a new n x n array."""
        n = len(self)
        if n > MOST_ROWS:
            raise ValueError(
                f"X has {n:,} rows, and storing all their pairs would take {8e-9 * n * n:,.1f} GB. The limit "
                f"is {MOST_ROWS:,} rows. Cluster a sample, or use a method for large data: CLARA or BIRCH."
            )
        return self.between(ALL)

    def subset(self, rows: Rows) -> "Metric":
        """The same measure on some of the rows, in the order given."""
        return replace(self, data=self.data[rows])


def measure(data: inputs.Data, metric: str | None = None, q: float | None = None) -> Metric:
    """Check the data against the metric. None means Euclidean, unless the data looks like distances."""
    name = inputs.choice("euclidean" if metric is None else metric, "metric", METRICS)
    if (name == "minkowski") != (q is not None):
        raise ValueError(f"metric = {name!r} with q = {q}: give q, such as q=3, with 'minkowski' alone.")
    X = inputs.points(data)
    if name == "precomputed":
        if fault := matrix_fault(X):
            raise ValueError(
                f"X is no matrix of dissimilarities: {fault}. Correct it, or name another metric."
            )
        return Metric(name, np.arange(len(X)), given=X)
    if metric is None and len(X) > 1 and X.any() and not matrix_fault(X):
        raise ValueError(
            f"X is {len(X)} x {len(X)}, symmetric and 0 on the diagonal, like a matrix of distances. "
            "Say which is meant: metric='precomputed' if it is one, "
            "metric='euclidean' if its rows are points."
        )
    if name == "cosine":
        X = unit_rows(X)
    if name == "jaccard" and (others := np.argwhere((X != 0) & (X != 1))).size:
        row, column = others[0]
        raise ValueError(
            f"Jaccard compares 0s and 1s, but X has {X[row, column]:g} in row {row}, "
            f"{inputs.column_called(data, column)}. Pass X > 0 to compare what is present."
        )
    return Metric(name, X, options={} if q is None else {"p": inputs.number(q, "q", above=0)})


def unit_rows(X: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1."""
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    if not lengths.all():
        raise ValueError(
            f"Row {lengths.argmin()} is all zeros, so it has no direction and no cosine. "
            "Drop that row, or choose another metric."
        )
    return constant(X / lengths)


def matrix_fault(D: np.ndarray) -> str | None:
    """Why D is not a dissimilarity matrix, or None if it is one."""
    if D.shape[0] != D.shape[1]:
        return f"it is {D.shape[0]} x {D.shape[1]}, not square"
    rounding = 1e-7 * D.max()
    if np.abs(D.diagonal()).max() > rounding:
        i = np.abs(D.diagonal()).argmax()
        return f"row {i} is {D[i, i]:g} away from itself"
    if D.min() < 0:
        i, j = divmod(D.argmin(), len(D))
        return f"row {i}, column {j} is negative ({D[i, j]:g})"
    for start in range(0, len(D), 64):  # in strips, which is much quicker than D - D.T
        gaps = np.abs(D[start : start + 64, start:] - D[start:, start : start + 64].T)
        if gaps.max() > rounding:
            i, j = np.add(divmod(gaps.argmax(), gaps.shape[1]), start)
            return f"row {i}, column {j} holds {D[i, j]:g}, but row {j}, column {i} holds {D[j, i]:g}"
    return None
