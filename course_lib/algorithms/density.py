"""DBSCAN: find the points that stand in a crowd, and let clusters spread from one such point to the next."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from course_lib import inputs
from course_lib.inputs import NOISE
from course_lib.proximity.metrics import measure
from course_lib.proximity.neighbors import Neighborhoods
from course_lib.steps import algorithm
from course_lib.summary import Summary

NOBODY = np.zeros(0, dtype=np.intp)


@dataclass(repr=False)
class DBSCANStep(Summary):
    phase: str  # "count", "seed", "grow" or "finish"
    labels: np.ndarray  # -1 for a point that no cluster has reached so far
    core: np.ndarray  # complete after the last "count"
    frontier: np.ndarray  # the rows whose neighborhoods this step looked into
    reached: np.ndarray  # the rows that joined a cluster in this step


@dataclass(repr=False)
class DBSCANResult(Summary):
    labels: np.ndarray  # -1 is noise
    core: np.ndarray  # a mask

    also = ("border",)

    @property
    def border(self) -> np.ndarray:
        """A mask of the points that are in a cluster without being core points."""
        return (self.labels != NOISE) & ~self.core


@algorithm
def dbscan(
    X: inputs.Data, eps: float, min_pts: int, *, metric: str | None = None, q: float | None = None
) -> Generator[DBSCANStep, None, DBSCANResult]:
    """Find clusters of any shape as dense regions, and label the other rows -1, for noise.

    A core point has at least `min_pts` points at a distance of at most `eps`, itself included. A border
    point within reach of two clusters joins the one whose first core point comes first in X.

    >>> result = dbscan([0, 1, 2, 10, 11, 12, 30], eps=1, min_pts=3)
    >>> result.labels.tolist(), result.core.nonzero()[0].tolist()
    ([0, 0, 0, 1, 1, 1, -1], [1, 4])
    """
    eps, min_pts = inputs.number(eps, "eps", above=0), inputs.whole_number(min_pts, "min_pts", least=1)
    distances = measure(X, metric, q)
    neighbors, n, cluster = Neighborhoods(distances, eps), len(distances), 0
    labels, core = np.full(n, NOISE), np.zeros(n, dtype=bool)

    # A core point has at least min_pts points within eps, itself included.
    for rows, counts in neighbors.count(enough=min_pts):
        core[rows] = counts >= min_pts
        yield DBSCANStep("count", labels, core, rows, NOBODY)

    for seed in np.flatnonzero(core).tolist():
        if labels[seed] == NOISE:
            yield from grow(seed, cluster, labels, core, neighbors)
            cluster += 1

    # Every core point is in a cluster now. What no cluster has reached is noise.
    yield DBSCANStep("finish", labels, core, NOBODY, NOBODY)
    return DBSCANResult(labels, core)


def grow(
    seed: int, cluster: int, labels: np.ndarray, core: np.ndarray, neighbors: Neighborhoods
) -> Iterator[DBSCANStep]:
    """Give the number `cluster` to every unlabeled point that is reachable from a core point, the seed."""
    # A core point that is in no cluster starts a new one.
    labels[seed] = cluster
    frontier = np.array([seed])
    yield DBSCANStep("seed", labels, core, NOBODY, frontier)
    while frontier.size:
        # All that the frontier can reach joins, but only core points carry the cluster further.
        reached = neighbors.unlabeled(frontier, labels)
        labels[reached] = cluster
        old_frontier, frontier = frontier, reached[core[reached]]
        yield DBSCANStep("grow", labels, core, old_frontier, reached)


def chain(start: int, end: int, core: np.ndarray, neighbors: Neighborhoods) -> list[int]:
    """A shortest chain of rows, each directly reachable from the one before; empty if there is none."""
    if not core[start]:
        return []
    labels, frontiers = np.full(len(core), NOISE), []
    for step in grow(start, 0, labels, core, neighbors):
        frontiers.append(step.frontier)
        if labels[end] != NOISE:
            links = [end]
            for frontier in frontiers[:0:-1]:  # walk back, through the nearest point of each frontier
                links.append(int(frontier[neighbors.metric.between(links[-1:], frontier).argmin()]))
            return links[::-1]
    return []
