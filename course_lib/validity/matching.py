"""External indices that match clusters with classes, and read only the matched cells of the table."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field

import numpy as np

from course_lib import inputs
from course_lib.steps import algorithm
from course_lib.summary import Summary
from course_lib.validity.tables import Cells, cells


@dataclass(repr=False)
class MatchStep(Summary):
    phase: str  # who chose the cell: its "cluster", its "class", or both as a "pair"
    row: int
    column: int
    score: float  # of that cell: its count, or its F
    value: float  # the index, with only the cells chosen so far
    index: str = field(repr=False)
    table: Cells = field(repr=False)


Matches = Generator[MatchStep, None, float]
Choices = Iterator[tuple[int, int, float]]  # the row, column and score of some cells


@algorithm
def purity(labels: inputs.Data, classes: inputs.Data) -> Matches:
    """The share of objects that belong to the largest class of their cluster. 1 is best.

    >>> purity([0, 0, 0, 1], ["a", "a", "b", "b"])
    0.75
    """
    table, kept = cells(labels, classes), 0.0

    for i, j, count in best_cells(table, table.counts, in_each=table.i):
        kept += count  # the largest cell of row i
        yield MatchStep("cluster", i, j, count, kept / table.n, "purity", table)
    return kept / table.n


@algorithm
def f_measure(labels: inputs.Data, classes: inputs.Data) -> Matches:
    """Each class's F with the cluster that suits it best, weighted by the size of the class. 1 is best.

    F is the harmonic mean of precision, n_ij / n_i, and recall, n_ij / n_j.

    >>> round(f_measure([0, 0, 0, 1], ["a", "a", "b", "b"]), 3)
    0.733
    """
    table, total = cells(labels, classes), 0.0
    n_i, n_j = table.clusters.sizes, table.classes.sizes

    F = 2 * table.counts / (n_i[table.i] + n_j[table.j])
    for i, j, best in best_cells(table, F, in_each=table.j):
        total += int(n_j[j]) * best
        yield MatchStep("class", i, j, best, total / table.n, "f_measure", table)
    return total / table.n


@algorithm
def van_dongen(labels: inputs.Data, classes: inputs.Data) -> Matches:
    """(2n - the largest cell of each row - the largest cell of each column) / 2n. 0 is best.

    >>> van_dongen([0, 0, 0, 1], ["a", "a", "b", "b"])
    0.25
    """
    table = cells(labels, classes)
    left = twice_n = 2.0 * table.n

    for side, lines in (("cluster", table.i), ("class", table.j)):
        for i, j, count in best_cells(table, table.counts, in_each=lines):
            left -= count
            yield MatchStep(side, i, j, count, left / twice_n, "van_dongen", table)
    return left / twice_n


@algorithm
def cluster_error(labels: inputs.Data, classes: inputs.Data) -> Matches:
    """The share of objects in the wrong cluster, when clusters and classes are best paired off. 0 is best.

    Pairs are one to one, so all the objects of a cluster or a class that is left over are wrong.

    >>> cluster_error([1, 1, 1, 0], ["a", "a", "b", "b"])
    0.25
    """
    table = cells(labels, classes)
    wrong = float(table.n)

    for i, j, count in best_pairing(table):
        wrong -= count  # cluster i stands for class j, so these objects are right
        yield MatchStep("pair", i, j, count, wrong / table.n, "cluster_error", table)
    return wrong / table.n


def best_cells(table: Cells, scores: np.ndarray, in_each: np.ndarray) -> Choices:
    """The cell with the highest score in each row (`table.i`) or in each column (`table.j`)."""
    order = np.lexsort((-scores, in_each))
    best = order[np.diff(in_each[order], prepend=-1) > 0]
    return zip(table.i[best].tolist(), table.j[best].tolist(), scores[best].tolist())


def best_pairing(table: Cells) -> Choices:
    """The cells with the largest sum of which no two share a row or a column: the assignment problem."""
    from scipy.sparse import block_array, coo_array, eye_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # The solver pairs off everything, along edges that are not 0. So each cluster and class gets a stand-in
    # to pair with instead, the stand-ins of a real pair take each other, and every edge gains 1.
    real = coo_array((table.counts + 1, (table.i, table.j)))
    k, c = real.shape
    edges = block_array([[real, eye_array(k)], [eye_array(c), real.T.sign()]], format="csr")
    partners = min_weight_full_bipartite_matching(edges, maximize=True)[1]
    best = partners[table.i] == table.j
    return zip(table.i[best].tolist(), table.j[best].tolist(), table.counts[best].tolist())
