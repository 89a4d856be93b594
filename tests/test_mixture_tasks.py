"""Answers to exercise 9, written as a student might write them."""

import math

import numpy as np
import pytest
from scipy.stats import norm

import course_lib as cl
from course_kit.practice import check


def e_step(x, weights, centers, variances):
    rows = [
        [w * norm.pdf(point, c, math.sqrt(v)) for w, c, v in zip(weights, centers, variances)] for point in x
    ]
    return [[height / sum(row) for height in row] for row in rows]


def m_step(x, R):
    centers = [np.average(x, weights=r) for r in R.T]
    return R.mean(axis=0), centers, [np.average((x - c) ** 2, weights=r) for c, r in zip(centers, R.T)]


def heights(x, weights, centers, variances):
    return weights * norm.pdf(x[:, None], centers, np.sqrt(variances))


def log_likelihood(x, weights, centers, variances):
    return sum(math.log(sum(row)) for row in heights(x, weights, centers, variances))


def my_em(x, weights, centers, variances, rounds, keep_weights=True):
    for _ in range(rounds):
        H = heights(x, weights, centers, variances)
        new_weights, centers, variances = m_step(x, H / H.sum(axis=1)[:, None])
        weights = new_weights if keep_weights else weights
        score = log_likelihood(x, weights, centers, variances)
        yield cl.Step("round", labels=H.argmax(axis=1), centers=centers, objective=score)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("by_hand", {"share": 0.12 / 0.15, "weights": (2 / 5, 3 / 5), "centers": [1.0, 8.0], "variance": 3}),
        ("e_step", e_step),
        ("m_step", m_step),
        ("log_likelihood", log_likelihood),
        ("whole", my_em),
        ("mend", lambda X, r: np.atleast_2d(np.cov(X.T, aweights=r, bias=True))),
    ],
)
def test_right_answers_pass(name, answer, capsys):
    check(f"em/{name}", answer)
    assert "Right" in capsys.readouterr().out


def unmended(X, r):
    offsets = r[:, None] * (X - (r[:, None] * X).mean(axis=0))
    return offsets.T @ offsets / len(X)


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("e_step", heights, "weights not renormalized"),
        ("e_step", lambda x, w, c, v: e_step(x, w, c, v * v), "standard deviations"),
        ("e_step", lambda x, w, c, v: e_step(x, np.ones(len(w)), c, v), "leave out the weights"),
        ("e_step", lambda x, w, c, v: cl.em(x, 2).memberships, "write it yourself"),
        ("m_step", lambda x, R: (R.sum(axis=0), *m_step(x, R)[1:]), "weights not renormalized"),
        ("m_step", lambda x, R: (*m_step(x, R)[:2], np.sqrt(m_step(x, R)[2])), "standard deviations"),
        ("log_likelihood", lambda *given: np.log(heights(*given)).sum(), "before adding"),
        ("log_likelihood", lambda *given: heights(*given).sum(), "Take the logarithm"),
        ("log_likelihood", lambda *given: np.log(heights(*given).sum(axis=1)), "Add them up"),
        ("whole", lambda x, w, c, v, rounds: my_em(x, w, c, v, rounds, False), "weights never change"),
        ("mend", unmended, "Three faults.*weights not renormalized"),
    ],
)
def test_wrong_answers_are_named(name, answer, message):
    with pytest.raises(AssertionError, match=message):
        check(f"em/{name}", answer)
