"""Both libraries follow one plan: the same start, order, rates and radii, so the weights must agree."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from minisom import MiniSom

import course_lib as cl
from benchmarks.timing import Race, clustered


def race(X: np.ndarray, side: int, mode: str, epochs: int) -> Race:
    T, wide = epochs * (len(X) if mode == "online" else 1), side / 2
    start = X[: side * side]
    plan: dict[str, Any] = {"radius": (wide, 1 + (wide - 1) / T), "epochs": epochs, "shuffle": False}
    if mode == "online":
        plan["rate"] = (0.5, 0.5 / T)

    def theirs() -> tuple[np.ndarray, float]:
        decay = (
            "linear_decay_to_zero" if mode == "online" else lambda *_: 1.0
        )  # at rate 1 it is the batch rule
        peer = MiniSom(side, side, X.shape[1], wide, 0.5, decay, sigma_decay_function="linear_decay_to_one")
        peer.get_weights()[:] = start.reshape(side, side, -1)
        (peer.train if mode == "online" else peer.train_batch_offline)(X, T)
        return peer.get_weights().reshape(side * side, -1), peer.quantization_error(X)

    return Race(
        f"SOM, {mode}, {len(X):,} x {X.shape[1]}, {side} x {side} map, {epochs} epoch(s)",
        "MiniSom",
        lambda: cl.som(X, (side, side), mode=mode, init=start, **plan),
        theirs,
        lambda ours, theirs: (
            np.allclose(ours.weights, theirs[0]) and np.isclose(ours.quantization_error, theirs[1])
        ),
    )


def races() -> Iterator[Race]:
    small, large = clustered(500, 2, 5)[0], clustered(20_000)[0]
    yield race(small, 10, "online", 10)
    yield race(large, 10, "online", 1)
    yield race(large, 20, "online", 1)
    yield race(small, 10, "batch", 10)
    yield race(large, 10, "batch", 5)
