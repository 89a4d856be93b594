"""External indices that ask how much an object's cluster tells about its class."""

import math
from collections.abc import Generator
from dataclasses import dataclass, field

import numpy as np

from course_lib import inputs
from course_lib.steps import algorithm
from course_lib.summary import Summary
from course_lib.validity.tables import Cells, cells


@dataclass(repr=False)
class EntropyStep(Summary):
    phase: str  # "cluster"
    row: int
    bits: float  # the entropy of the classes within this cluster
    value: float  # the weighted sum so far
    table: Cells = field(repr=False)


@dataclass(repr=False)
class InformationStep(Summary):
    phase: str  # the entropy of the "clusters", "classes" or "cells"; what is "shared"; then the index
    nats: tuple[float, ...]  # those four, as far as they are known
    table: Cells = field(repr=False)
    value: float | None = None  # the index, in the last step


Information = Generator[InformationStep, None, float]


def surprise(shares: np.ndarray) -> np.ndarray:
    """Each share's term of an entropy, -p ln p. Empty cells never get here: their term is 0."""
    return shares * np.log(1 / shares)


@algorithm
def entropy(labels: inputs.Data, classes: inputs.Data) -> Generator[EntropyStep, None, float]:
    """How mixed the classes are within a cluster, in bits, averaged by the clusters' sizes. 0 is best.

    >>> entropy([0, 0, 1, 1], ["a", "b", "c", "c"])
    0.5
    """
    table, total = cells(labels, classes), 0.0
    n_i = table.clusters.sizes

    shares = table.counts / n_i[table.i]  # of each cell in its row
    row_bits = np.bincount(table.i, weights=surprise(shares)) / math.log(2)
    for i, (size, bits) in enumerate(zip(n_i.tolist(), row_bits.tolist())):
        total += size / table.n * bits
        yield EntropyStep("cluster", i, bits, total, table)
    return total


def nats_of(sizes: np.ndarray) -> float:
    """The entropy of groups of these sizes. Sorted, so that the same sizes give the very same sum."""
    return float(surprise(np.sort(sizes) / sizes.sum()).sum())


def entropies(table: Cells) -> Generator[InformationStep, None, tuple[float, float, float, float]]:
    """The entropies of the table's two margins and of its cells, and the mutual information."""
    clusters = nats_of(table.clusters.sizes)
    yield InformationStep("clusters", (clusters,), table)

    classes = nats_of(table.classes.sizes)
    yield InformationStep("classes", (clusters, classes), table)

    joint = nats_of(table.counts)
    yield InformationStep("cells", (clusters, classes, joint), table)

    mutual = min(max(clusters + classes - joint, 0.0), clusters, classes)  # only rounding leaves these bounds
    yield InformationStep("shared", (clusters, classes, joint, mutual), table)
    return clusters, classes, joint, mutual


@algorithm
def normalized_mutual_information(labels: inputs.Data, classes: inputs.Data) -> Information:
    """The mutual information over the arithmetic mean of the two entropies; 1 if both are 0. 1 is best.

    >>> round(normalized_mutual_information([0, 0, 1, 1], ["a", "b", "c", "c"]), 3)
    0.8
    """
    table = cells(labels, classes)
    h_clusters, h_classes, _, mutual = nats = yield from entropies(table)
    mean = (h_clusters + h_classes) / 2
    value = mutual / mean if mean > 0 else 1.0
    yield InformationStep("normalized_mutual_information", nats, table, value)
    return value


@algorithm
def variation_of_information(labels: inputs.Data, classes: inputs.Data) -> Information:
    """The information, in nats, that clusters and classes do not share (Meilă, 2007). 0 is best.

    >>> round(variation_of_information([0, 0, 1, 1], ["a", "b", "c", "c"]), 3)
    0.347
    """
    table = cells(labels, classes)
    h_clusters, h_classes, _, mutual = nats = yield from entropies(table)
    value = (h_clusters - mutual) + (h_classes - mutual)
    yield InformationStep("variation_of_information", nats, table, value)
    return value
