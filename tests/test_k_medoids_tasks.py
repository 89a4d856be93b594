"""Answers to exercise 4, written as a student would write them."""

from functools import partial

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import course_lib as cl
from course_kit.practice import check


def cost(D, medoids):
    return sum(min(row[m] for m in medoids) for row in D)


def cases(D, medoids, out, new, rival="kept"):
    """Ties go to the last medoid and to the newcomer, unlike the library's."""
    found = []
    for row in D:
        own = min(reversed(medoids), key=lambda m: row[m])
        kept = min((row[m] for m in medoids if m != out), default=np.inf)
        joins = row[new] <= kept if rival == "kept" else row[new] < row[own]
        found.append((1 if own == out else 3) + joins)
    return found


def build(D, k):
    medoids = []
    for _ in range(k):
        medoids.append(min(reversed(range(len(D))), key=lambda h: cost(D, [*medoids, h])))
    return sorted(medoids)


def swap(X, medoids, eager=False, copy=True, metric="euclidean"):
    D, medoids = cdist(X, X, metric), np.array(medoids)
    yield cl.Step("start", medoids=medoids)
    while True:
        best = medoids
        for j, h in np.ndindex(len(medoids), len(X)):
            trial = medoids.copy() if copy else medoids
            trial[j] = h
            if D[trial].min(axis=0).sum() < D[best].min(axis=0).sum():
                best = trial
                if eager:
                    break
        if best is medoids:
            return
        medoids = best
        yield cl.Step("swap", medoids=medoids[::-1])


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("cost", cost),
        ("cases", cases),
        ("mend", build),
        ("whole", swap),
        ("zoo", {"animals": ("wolf", "lark", "herring", "termite"), "worst": 5.0}),
    ],
)
def test_other_right_answers_pass(name, answer, capsys):
    check(f"pam/{name}", answer)
    assert "Right" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("cost", lambda D, medoids: cost(D**2, medoids), "You square"),
        ("cost", lambda D, medoids: D[medoids].min(axis=1).sum(), "wrong axis"),
        (
            "cost",
            lambda D, m: cl.pam(D, len(m), metric="precomputed", init=m, max_iter=0).cost,
            "hands the work",
        ),
        ("cases", partial(cases, rival="own"), "the medoid that is going out"),
        ("mend", lambda D, k: np.argsort(D.sum(axis=0))[:k], "where it goes wrong"),
        ("whole", partial(swap, eager=True), "first swap that pays"),
        ("whole", partial(swap, metric="sqeuclidean"), "squared"),
        ("whole", partial(swap, copy=False), "yielded no step"),
        ("zoo", {"animals": ["wolf", "lark", "bass", "frog.1"], "worst": 5}, "Look again at `animals`"),
        ("zoo", {"animals": ["boar", "lark", "bass", "flea"], "worst": 0.3125}, "share of the traits"),
    ],
)
def test_wrong_answers_are_named(name, answer, message):
    with pytest.raises(AssertionError, match=message):
        check(f"pam/{name}", answer)
