"""Each algorithm is written once, as a generator of steps. `@algorithm` makes it callable as well."""

import copy
import functools
import time
from collections.abc import Callable, Generator, Iterator
from inspect import isgeneratorfunction
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
S = TypeVar("S")  # a step
R = TypeVar("R")  # a result

PATIENCE = 2.0  # seconds that a run may take before it shows its progress


class Algorithm(Generic[P, S, R]):
    """`f(...)` gives the result, `f.steps(...)` a snapshot of each step, `f.generator(...)` the live ones."""

    __name__: str

    def __init__(self, generator: Callable[P, Generator[S, None, R]]) -> None:
        if not isgeneratorfunction(generator):
            raise ValueError(
                f"@algorithm needs a generator, but {getattr(generator, '__name__', generator)} "
                "has no `yield`. Yield a step wherever there is something to see."
            )
        self.generator: Callable[P, Generator[S, None, R]] = generator
        self.objective: str | None = None  # the field of the result that says how good it is
        self.maximize = False
        functools.update_wrapper(self, generator)

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R:
        return finish(self.generator(*args, **kwargs))

    def steps(self, *args: P.args, **kwargs: P.kwargs) -> Iterator[S]:
        """Independent snapshots of the steps, made one at a time."""
        return map(Snapshots().take, self.generator(*args, **kwargs))

    def __repr__(self) -> str:
        return f"<algorithm {self.__name__}>"


def algorithm(generator: Callable[P, Generator[S, None, R]]) -> Algorithm[P, S, R]:
    """Turn a generator that yields steps and returns a result into an algorithm.

    >>> @algorithm
    ... def halve(x):
    ...     while x > 1:
    ...         x //= 2
    ...         yield x
    ...     return "done"
    >>> list(halve.steps(20)), halve(20)
    ([10, 5, 2, 1], 'done')
    """
    return Algorithm(generator)


def objective(field: str, *, maximize: bool = False) -> Callable[[Algorithm[P, S, R]], Algorithm[P, S, R]]:
    """Above `@algorithm`: name the field of the result by which `best_of` compares runs."""

    def declare(method: Algorithm[P, S, R]) -> Algorithm[P, S, R]:
        method.objective, method.maximize = field, maximize
        return method

    return declare


def finish(run: Generator[S, None, R], watch: Callable[[S], None] | None = None) -> R:
    """Run to the end and return the result. A long run shows a bar, filled to each step's `progress`."""
    slow_from, bar, count = time.monotonic() + PATIENCE, None, 0
    try:
        while True:
            step = next(run)
            count += 1
            if watch:
                watch(step)
            if time.monotonic() > slow_from:
                if bar is None:
                    bar = progress_bar(getattr(run, "__name__", ""), hasattr(step, "progress"))
                bar.update(getattr(step, "progress", count) - bar.n)
    except StopIteration as stop:
        return stop.value
    finally:
        if bar is not None:
            bar.close()


def progress_bar(name: str, knows_its_end: bool) -> Any:
    from tqdm import tqdm  # here, so that quick runs do not pay for the import

    layout = "{l_bar}{bar}| {elapsed}" if knows_its_end else "{desc}: step {n}, {elapsed}"
    return tqdm(desc=name, total=1 if knows_its_end else None, bar_format=layout, leave=False)


class Snapshots:
    """Copies the steps of one run. Read-only arrays (the data) never change, so they are copied once."""

    def __init__(self) -> None:
        self.constants: dict[int, np.ndarray] = {}
        self.originals: list[np.ndarray] = []  # kept alive, so that no id is reused

    def take(self, step: S) -> S:
        for value in getattr(step, "__dict__", {}).values():
            if is_constant(value) and id(value) not in self.constants:
                self.originals.append(value)
                self.constants[id(value)] = constant(value.copy())
        return copy.deepcopy(step, dict(self.constants))


def constant(array: np.ndarray) -> np.ndarray:
    """A read-only view, for an array that will not change during the run."""
    view = array.view()
    view.flags.writeable = False
    return view


def is_constant(value: object) -> bool:
    return isinstance(value, np.ndarray) and not value.flags.writeable
