"""Answers to exercises 12 and 13, written as a student would write them."""

import math

import numpy as np
import pytest

import course_lib as cl
from course_kit.practice import check
from course_kit.practice.tasks.som_maps import cars


def present(x, weights, rate):
    rows = weights.tolist()
    j = min(range(len(rows)), key=lambda j: math.dist(x, rows[j]))
    rows[j] = [(1 - rate) * w + rate * value for w, value in zip(rows[j], x)]
    return rows


def neighborhood(shape, winner, radius):
    at = winner // shape[1], winner % shape[1]
    return [
        [math.exp(-(math.dist((r, c), at) ** 2) / 2 / radius**2) for c in range(shape[1])]
        for r in range(shape[0])
    ]


def train(X, weights, rate_max, epochs, first=0):
    yield cl.Step("start", centers=weights)
    for t in range(epochs * len(X)):
        weights = np.array(present(X[t % len(X)], weights, rate_max * (1 - (t + first) / epochs / len(X))))
        yield cl.Step("present", centers=weights)


def my_map(X, weights, shape, rates, radii):
    weights = weights.copy()
    for i, x in enumerate(X):
        h = np.ravel(neighborhood(shape, np.argmin([math.dist(x, w) for w in weights]), radii[i]))
        for j in range(len(weights)):
            weights[j] += rates[i] * h[j] * (x - weights[j])
        yield cl.Step("present", centers=weights)


def batch_epoch(X, weights, H):
    winners = [np.argmin([math.dist(x, w) for w in weights]) for x in X]
    return [np.average(X, axis=0, weights=H[j, winners]) for j in range(len(weights))]


def in_place(x, weights, rate):
    weights[:] = present(x, weights, rate)
    return weights


def as_handed_out(X, start):
    weights = start.copy()
    for wins, x in enumerate(X, 1):
        winner = ((x - weights) ** 2).sum().argmin()
        weights[winner] += (weights[winner] - x) / wins
    return weights


def half_mended(X, weights, shape):
    pairs = [np.linalg.norm(x - weights, axis=1).argsort()[:2] for x in X]
    return np.mean([abs(first - second) > 1 for first, second in pairs])


def test_right_answers_pass():
    check("som/present", present)
    check("som/whole", train)
    check("som/geyser", cl.som(cl.data.faithful(), 2, radius=0, rate=(0.05, 0), seed=4).weights[::-1])
    check("maps/by_hand", {"chain": (6, 5, 8.5, 4, 5), "movers": 12, "h": 0.535})
    check("maps/neighborhood", neighborhood)
    check("maps/whole", my_map)
    check("maps/batch", batch_epoch)
    for options in [{"mode": "batch"}, {"init": "random", "seed": 3}, {"kernel": "bubble", "radius": (4, 1)}]:
        check("maps/cars", cl.som(cars(), (8, 8), **options).weights)


@pytest.mark.parametrize(
    "task, answer, message",
    [
        ("som/present", lambda x, weights, rate: weights + rate * (x - weights), "every neuron"),
        ("som/present", in_place, "change"),
        ("som/whole", lambda X, W, rate, epochs: train(X, W, rate, epochs, first=1), "starts at 1"),
        ("som/mend", as_handed_out, "Neuron 0 wins every contest"),
        ("maps/neighborhood", lambda s, j, r: np.ravel(neighborhood(s, j, r / 2**0.5)), "The 2 in"),
        (
            "maps/whole",
            lambda X, W, s, rates, radii: my_map(X, W, s, rates, [radii[0]] * len(X)),
            "never shrinks",
        ),
        ("maps/mend", half_mended, "neighboring numbers"),
    ],
)
def test_wrong_answers_are_named(task, answer, message):
    with pytest.raises(AssertionError, match=message):
        check(task, answer)
