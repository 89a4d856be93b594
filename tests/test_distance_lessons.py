"""The players and the checks of the chapter on distance measures."""

import numpy as np
import pandas as pd
import pytest
from ipywidgets import Dropdown, FloatSlider

import course_lib as cl
from course_kit import play
from course_kit.player import wire
from course_kit.practice import check
from course_kit.scenes.neighborhoods import neighbors, unit_ball

RNG = np.random.default_rng(0)
TABLES = {
    "one row": [[1, 2]],
    "one column": [1, 2, 4],
    "equal rows": [[1, 1]] * 3,
    "wide": RNG.normal(size=(12, 40)),
    "long": RNG.normal(size=(700, 2)) + 1e9,
}


@pytest.mark.parametrize("X", TABLES.values(), ids=TABLES)
def test_every_player_copes(X):
    rows = np.reshape(X, (len(X), -1))
    players = [
        play(cl.distances, X, metric=metric) for metric in ("euclidean", "cosine", "matching", "gower")
    ]
    players += [
        play(cl.distances, rows > 1, metric="jaccard"),
        play(cl.distances, cl.gower(X), metric="precomputed"),
    ]
    players += [play(cl.standardize, X, by=by) for by in ("std", "range")] + [neighbors(X, rows[0])]
    for player in players:
        assert wire.pack(player.film, effort=1)
        assert all(frame.caption and "nan" not in frame.caption for frame in player.film.frames)


def test_captions_show_the_arithmetic():
    metric = Dropdown(options=["jaccard", "matching"])
    player = play(cl.distances, [[1, 0, 1, 0, 0, 0], [1, 0, 1, 0, 1, 0]], metric=metric)
    assert "(0 + 1) / (2 + 0 + 1) = 0.333" in player.frame.caption
    metric.value = "matching"
    assert "(0 + 1) / (2 + 0 + 1 + 3) = 0.167" in player.frame.caption
    assert "√(3² + 4²) = 5" in play(cl.distances, [[0, 0], [3, 4]]).frame.caption
    table = pd.DataFrame({"x": [0, 1, 4], "y": ["a", "b", "a"], "z": [1, None, 2]})
    text = play(cl.gower, table, weights=[2, 1, 1]).frame.caption
    assert "(2 × 0.25 + 1) / 3 = 0.5" in text and "'z' is left out: a value is missing" in text
    assert "nothing to compare" in play(cl.gower, [[1, None], [None, 4]]).frame.caption


def test_the_first_player_is_drawn_to_scale_and_lists_its_own_formula():
    player = play(cl.distances, [[40, 2000], [43, 6000], [52, 1000]])
    assert player.film.panels[0].equal
    assert player.frame.source == play(cl.distances, [[0, 1], [2, 3]], metric="minkowski", q=2).frame.source
    assert "euclidean" in str(player.frame.source) and "minkowski" not in str(player.frame.source)


def test_the_ball_follows_q_and_the_point():
    q = FloatSlider(2, min=0.2, max=9)
    player = unit_ball(q)
    assert "on the edge" in player.frame.caption
    q.value = 0.5
    player.act("point", 0, (1, 1))
    assert "= 4," in player.frame.caption and "1 + 1 = 2" in player.frame.caption
    np.testing.assert_allclose(np.sqrt(np.abs(player.frame.marks["ball"].paths[0])).sum(axis=1), 1)


def test_neighbors_follow_the_scaling_and_the_point():
    player = neighbors([[43, 6], [52, 2], [0, 2], [100, 3]], (40, 2), nearest=1, metrics="euclidean")
    assert [frame.marks["nearest"].xy.tolist() for frame in player.film.frames] == [[[43, 6]], [[52, 2]]]
    player.act("point", 0, (90, 2))
    assert player.frame.marks["nearest"].xy.tolist() == [[100, 3]]


def looping_gower(X, kinds, skip_zeros=True, high=np.nanmax):
    D = [[0.0] * len(X) for _ in X]
    for i, x in enumerate(X):
        for j, y in enumerate(X):
            terms = []
            for f, kind in enumerate(kinds):
                if np.isnan(x[f] + y[f]) or (skip_zeros and kind == "asymmetric" and x[f] == y[f] == 0):
                    continue
                width = high(X[:, f]) - np.nanmin(X[:, f])
                terms.append(abs(x[f] - y[f]) / width if kind == "interval" else x[f] != y[f])
            D[i][j] = sum(terms) / len(terms)
    return D


def nearest_cars(by):
    cars = cl.data.cars().dropna().reset_index(drop=True)
    Z = cl.standardize(cars[["miles_per_gallon", "horsepower", "weight_in_lbs", "acceleration"]], by=by)
    return ((Z - Z[cars.name == "vw dasher (diesel)"].iloc[0]) ** 2).sum(axis=1).nsmallest(3).index[:0:-1]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        (
            "standardize",
            lambda X: pd.DataFrame(X).apply(lambda c: (c - c.mean()) / (c - c.mean()).abs().mean()),
        ),
        ("minkowski", lambda X, q: [[np.linalg.norm(x - y, q) for y in X] for x in X]),
        ("mend", lambda x, y: 1 - (x * y).sum() / np.maximum(x, y).sum() if (x + y).any() else 0),
        ("gower", looping_gower),
        *(("cars", nearest_cars(by)) for by in ("mean_abs_dev", "std", "range")),
    ],
)
def test_right_answers_in_other_words(name, answer):
    check(f"distances/{name}", answer)


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("standardize", lambda X: (X - np.mean(X, 0)) / np.std(X, 0), "standard deviation"),
        ("standardize", lambda X: ((X.T - X.mean(1)) / abs(X.T - X.mean(1)).mean(0)).T, "wrong axis"),
        ("standardize", lambda X: cl.standardize(X), "hands the work"),
        ("standardize", lambda X: (X - X.mean(0)) / (abs(X - X.mean(0)).mean(0) + 1e-8), "goes wrong"),
        ("minkowski", lambda X, q: [[sum(abs(x - y) ** q) ** 1 / q for y in X] for x in X], "brackets"),
        ("minkowski", lambda X, q: [[sum((x - y) ** q) ** (1 / q) for y in X] for x in X], "absolute values"),
        ("mend", lambda x, y: np.mean(x != y), "0-0 matches"),
        ("mend", lambda x, y: np.sum(x != y) / np.sum(x + y > 0), "two rows of zeros"),
        ("gower", lambda X, kinds: looping_gower(X, kinds, skip_zeros=False), "0-0 matches"),
        ("gower", lambda X, kinds: looping_gower(X, kinds, high=max), "nanmax"),
    ],
)
def test_wrong_answers_are_diagnosed(name, answer, message):
    with pytest.raises(AssertionError, match=message):
        check(f"distances/{name}", answer)
