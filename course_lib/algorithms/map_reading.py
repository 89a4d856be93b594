"""What can be read from a self-organizing map, while it learns and afterwards."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_lib import inputs
from course_lib.algorithms.map_grid import Grid
from course_lib.proximity.centers import squared_errors
from course_lib.proximity.winners import best_neurons
from course_lib.summary import Summary


@dataclass(repr=False)
class SOMResult(Summary):
    weights: np.ndarray  # a row for each neuron
    labels: np.ndarray  # each input's winner
    quantization_error: float  # the mean distance from an input to its winner
    topographic_error: float  # the share of inputs whose winner and runner-up are not neighbors
    u_matrix: np.ndarray  # in the shape of the map
    grid: Grid
    by: str = field(repr=False)  # "distance" or "dot"
    columns: inputs.Columns = field(repr=False)

    @property
    def centers(self) -> np.ndarray:
        """The weights, under the name that other methods give their prototypes."""
        return self.weights

    @property
    def hits(self) -> np.ndarray:
        """How many inputs each neuron wins, in the shape of the map."""
        return np.bincount(self.labels, minlength=self.grid.size).reshape(self.grid.shape)

    def predict(self, X_new: inputs.Data) -> np.ndarray:
        """The winner for each new row."""
        X_new = inputs.points_like(X_new, self.weights.shape[1], self.columns, "X_new")
        return best_neurons(X_new / lengths(X_new) if self.by == "dot" else X_new, self.weights, self.by)[0]

    def calibrate(self, classes: inputs.Data) -> np.ndarray:
        """For each neuron, the commonest class among the inputs that it wins, or None if it wins none."""
        names, numbered = inputs.partition(classes, len(self.labels), "classes")
        votes = Counter(sorted(zip(self.labels.tolist(), numbered.tolist())))
        named: Any = np.full(self.grid.size, None)
        for (neuron, number), _ in reversed(votes.most_common()):  # the commonest has the last word
            named[neuron] = [*names.tolist(), inputs.NOISE][number]
        return named


def read_map(
    X: np.ndarray, weights: np.ndarray, grid: Grid, by: str, columns: inputs.Columns = None
) -> SOMResult:
    """Present every input once more, without learning. The dot product sees only an input's direction."""
    X, weights = X / lengths(X) if by == "dot" else X, np.ascontiguousarray(weights)
    winners, runners_up = best_neurons(X, weights, by, places=2)
    quantization_error = float(np.sqrt(squared_errors(X, winners, weights)).mean())
    topographic_error = float(grid.apart(winners, runners_up).mean())
    heights = u_matrix(weights, grid)
    return SOMResult(weights, winners, quantization_error, topographic_error, heights, grid, by, columns)


def lengths(X: np.ndarray) -> np.ndarray:
    """The length of each input, as a column. For the dot product to choose a winner, none may be 0."""
    return inputs.row_lengths(X, "its dot product with every neuron is 0", "use winner='distance'")


def u_matrix(weights: np.ndarray, grid: Grid) -> np.ndarray:
    """For each neuron, the mean distance from its weights to those of its neighbors."""
    a, b = grid.neighbors.T
    gaps, ends = np.linalg.norm(weights[a] - weights[b], axis=1), np.append(a, b)
    totals, counts = np.bincount(ends, np.tile(gaps, 2), grid.size), np.bincount(ends, minlength=grid.size)
    return (totals / np.maximum(counts, 1)).reshape(grid.shape)
