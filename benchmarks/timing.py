"""A race between one of our calls and a peer's."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class Race:
    name: str
    peer: str
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    agree: Callable[[Any, Any], Any]  # our result and theirs -> whether they are the same

    def run(self, rounds: int = 3) -> str:
        """A row of the table: the best of some interleaved rounds, and our peak memory."""
        tracemalloc.start()
        result = self.ours()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        if not self.agree(result, self.theirs()):
            raise AssertionError(f"{self.name}: our result differs from that of {self.peer}")
        ours, theirs = np.min([(seconds(self.ours), seconds(self.theirs)) for _ in range(rounds)], axis=0)
        figures = f"{1e3 * ours:.1f} | {1e3 * theirs:.1f} | {theirs / ours:.2f} | {peak / 1e6:.0f}"
        return f"| {self.name} | {self.peer} | {figures} |"


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def clustered(n: int, d: int = 8, k: int = 10, seed: int = 7) -> tuple[np.ndarray, np.ndarray]:
    """k Gaussian groups of spread 1, with centers anywhere in a cube of side 20."""
    rng = np.random.default_rng(seed)
    classes = rng.integers(k, size=n)
    return rng.uniform(-10, 10, (k, d))[classes] + rng.normal(size=(n, d)), classes
