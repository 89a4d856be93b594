"""Generated points in the plane. Each shape gives `X, classes`: the points, and the group that made each."""

import numpy as np

from course_lib import inputs

Sample = tuple[np.ndarray, np.ndarray]


def blobs(n: int = 300, k: int = 3, *, spread: float = 1.0, seed: int = 0) -> Sample:
    """k round groups of equal size, with centers at least 6 apart and standard deviation `spread`."""
    rng, k = inputs.random(seed), inputs.whole_number(k, "k", least=1)
    across = int(np.ceil(np.sqrt(1.5 * k)))
    row, column = np.divmod(np.arange(k), across)
    centers = 8 * np.column_stack([column + row % 2 / 2, row]) + rng.uniform(-1, 1, (k, 2))
    classes = groups(n, k)
    return centers[classes] + rng.normal(0, inputs.number(spread, "spread", least=0), (n, 2)), classes


def moons(n: int = 300, *, spread: float = 0.06, seed: int = 0) -> Sample:
    """Two interlocking half circles."""
    classes = groups(n, 2)
    X = on_circle(np.pi, n, spread, seed)
    X[classes == 1] = (1, 0.5) - X[classes == 1]
    return X, classes


def rings(n: int = 300, *, spread: float = 0.06, seed: int = 0) -> Sample:
    """A small ring inside a large one."""
    classes = groups(n, 2)
    return on_circle(2 * np.pi, n, spread, seed, radius=np.where(classes, 1, 0.4)[:, None]), classes


def stripes(n: int = 300, k: int = 3, *, seed: int = 0) -> Sample:
    """k long, thin, parallel groups."""
    classes = groups(n, inputs.whole_number(k, "k", least=1))
    along, across = inputs.random(seed).normal(0, [[3.0], [0.25]], (2, n))
    return np.column_stack([along, 0.4 * along + across + 2.2 * classes]), classes


def unequal(n: int = 300, *, seed: int = 0) -> Sample:
    """A wide group with nine tenths of the points, beside a small, tight one."""
    small, rng = groups(n, 10) == 9, inputs.random(seed)
    X = on_circle(2 * np.pi, n, 0, seed, radius=3 * np.sqrt(rng.permutation(n) / n)[:, None])
    X[small] = rng.normal((4.6, 0), 0.25, (small.sum(), 2))
    return X, small.astype(int)


def uniform(n: int = 300, d: int = 2, *, seed: int = 0) -> Sample:
    """No groups at all: points spread evenly over the unit square, or over a cube in d dimensions."""
    classes = groups(n, 1)
    return inputs.random(seed).random((n, inputs.whole_number(d, "d", least=1))), classes


def groups(n: int, k: int) -> np.ndarray:
    """n labels in k runs of nearly equal length."""
    return np.arange(inputs.whole_number(n, "n", least=k)) * k // n


def on_circle(arc: float, n: int, spread: float, seed: int, radius: np.ndarray | float = 1) -> np.ndarray:
    """Points scattered along an arc round the origin."""
    rng = inputs.random(seed)
    angles = rng.uniform(0, arc, n)
    scatter = rng.normal(0, inputs.number(spread, "spread", least=0), (n, 2))
    return radius * np.column_stack([np.cos(angles), np.sin(angles)]) + scatter
