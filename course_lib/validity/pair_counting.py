"""External indices that ask of every pair of objects: together or apart, and do the classes agree?"""

import math
from collections.abc import Generator
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from course_lib import inputs
from course_lib.steps import algorithm
from course_lib.summary import Summary
from course_lib.validity.tables import Cells, cells


@dataclass(repr=False)
class PairStep(Summary):
    phase: str  # together in "both", in the "cluster only", the "class only" or "neither"; then the index
    pairs: tuple[int, ...]  # a, b, c and d, as far as they are known
    table: Cells = field(repr=False)
    value: float | None = None  # the index, in the last step


Pairs = Generator[PairStep, None, float]


def pairs_within(sizes: np.ndarray) -> int:
    """m objects make m (m - 1) / 2 pairs. The sum is a Python integer, so no product of it can overflow."""
    return int(np.sum(sizes * (sizes - 1) // 2))


def count_pairs(table: Cells) -> Generator[PairStep, None, tuple[int, int, int, int]]:
    """The four kinds of pairs, read off the table without visiting a single pair."""
    a = pairs_within(table.counts)  # same cluster, same class
    yield PairStep("both", (a,), table)

    b = pairs_within(table.clusters.sizes) - a  # same cluster, different classes
    yield PairStep("cluster only", (a, b), table)

    c = pairs_within(table.classes.sizes) - a  # different clusters, same class
    yield PairStep("class only", (a, b, c), table)

    d = math.comb(table.n, 2) - a - b - c  # different clusters, different classes
    yield PairStep("neither", (a, b, c, d), table)
    return a, b, c, d


def expected_by_chance(a: int, b: int, c: int, d: int) -> Fraction:
    """The mean of a over all shuffles of the labels."""
    return Fraction((a + b) * (a + c), a + b + c + d or 1)


@algorithm
def rand(labels: inputs.Data, classes: inputs.Data) -> Pairs:
    """The share of pairs on which clusters and classes agree. 1 is best.

    >>> rand([0, 0, 0, 1], ["a", "a", "b", "b"])
    0.5
    """
    table = cells(labels, classes)
    a, b, c, d = yield from count_pairs(table)
    value = (a + d) / (a + b + c + d) if table.n > 1 else 1.0
    yield PairStep("rand", (a, b, c, d), table, value)
    return value


@algorithm
def adjusted_rand(labels: inputs.Data, classes: inputs.Data) -> Pairs:
    """Rand's index, rescaled so that chance scores 0 on average (Hubert and Arabie, 1985). 1 is best.

    >>> adjusted_rand([0, 0, 0, 1], ["a", "a", "b", "b"])
    0.0
    """
    table = cells(labels, classes)
    a, b, c, d = yield from count_pairs(table)
    expected, ceiling = expected_by_chance(a, b, c, d), a + Fraction(b + c, 2)
    value = float((a - expected) / (ceiling - expected)) if b + c > 0 else 1.0
    yield PairStep("adjusted_rand", (a, b, c, d), table, value)
    return value


@algorithm
def jaccard(labels: inputs.Data, classes: inputs.Data) -> Pairs:
    """Of the pairs that are together on either side, the share together on both; 1 if none is. 1 is best.

    >>> jaccard([0, 0, 0, 1], ["a", "a", "b", "b"])
    0.25
    """
    table = cells(labels, classes)
    a, b, c, d = yield from count_pairs(table)
    value = a / (a + b + c) if a + b + c > 0 else 1.0
    yield PairStep("jaccard", (a, b, c, d), table, value)
    return value


@algorithm
def fowlkes_mallows(labels: inputs.Data, classes: inputs.Data) -> Pairs:
    """The geometric mean of a / (a + b) and a / (a + c); as in scikit-learn, 0 whenever a is. 1 is best.

    >>> round(fowlkes_mallows([0, 0, 0, 1], ["a", "a", "b", "b"]), 3)
    0.408
    """
    table = cells(labels, classes)
    a, b, c, d = yield from count_pairs(table)
    value = math.sqrt(a / (a + b) * (a / (a + c))) if a > 0 else 0.0
    yield PairStep("fowlkes_mallows", (a, b, c, d), table, value)
    return value


@algorithm
def mirkin(labels: inputs.Data, classes: inputs.Data) -> Pairs:
    """The number of ordered pairs on which clusters and classes disagree. 0 is best.

    >>> mirkin([0, 0, 0, 1], ["a", "a", "b", "b"])
    6.0
    """
    table = cells(labels, classes)
    a, b, c, d = yield from count_pairs(table)
    value = float(2 * (b + c))
    yield PairStep("mirkin", (a, b, c, d), table, value)
    return value
