"""The task on the start page, which shows what a check is like."""

from collections.abc import Iterator

import numpy as np

from course_kit.practice.kinds import Case, FunctionTask


def pairs(rng: np.random.Generator) -> Iterator[Case]:
    yield {"x": np.array([1.0, 5]), "y": np.array([4.0, 1])}
    yield {"x": np.ones(2), "y": np.ones(2)}
    for d in (1, 3, 5):
        yield {"x": rng.uniform(-9, 9, d).round(1), "y": rng.uniform(-9, 9, d).round(1)}


TASKS = [
    FunctionTask(
        name="start/distance",
        title="The distance between two points",
        reference=lambda x, y: np.linalg.norm(x - y),
        cases=pairs,
        mistakes={
            "That is the square of the distance. Take its root.": lambda x, y: np.sum((x - y) ** 2),
            "You take the mean of the squares. Pythagoras adds them.": lambda x, y: (
                np.mean((x - y) ** 2) ** 0.5
            ),
            "You add the points. Distance is about their difference.": lambda x, y: np.linalg.norm(x + y),
        },
        hints=[
            "Draw the two points, and the right triangle whose long side joins them.",
            "`x - y` holds the short sides of that triangle. What does Pythagoras do with them?",
        ],
    )
]
