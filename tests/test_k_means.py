import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import course_lib as cl


@pytest.mark.parametrize("name", ["kmeans_1", "kmeans_2"])
def test_agrees_with_r(reference, name):
    case = reference(name)
    result = cl.kmeans(
        case["input"]["points"], case["parameters"]["k"], init=case["input"]["initial_centres"]
    )
    assert_array_equal(result.labels, case["expected"]["labels"])
    assert_allclose(result.centers, case["expected"]["centres"], atol=1e-9)
    assert result.sse == pytest.approx(case["expected"]["sum_of_squared_errors"], rel=1e-9)


@pytest.mark.parametrize(("n", "d", "k"), [(50, 1, 3), (300, 2, 7), (20_000, 3, 12), (400, 30, 4)])
def test_agrees_with_scikit_learn(n, d, k):
    X = np.random.default_rng(n).normal(size=(n, d))
    ours, theirs = cl.kmeans(X, k, init=X[:k]), KMeans(k, init=X[:k], n_init=1, tol=0).fit(X)
    assert_array_equal(ours.labels, theirs.labels_)
    assert ours.sse == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("seed", range(25))
def test_every_step_is_the_textbooks(seed):
    """On a small grid, where ties, duplicates and empty clusters are common."""
    rng = np.random.default_rng(seed)
    X, init = rng.integers(0, 6, (40, 2)), rng.integers(-3, 9, (5, 2))
    steps, result = list(cl.kmeans.steps(X, 5, init=init)), cl.kmeans(X, 5, init=init)
    for step in steps:
        if step.phase == "assign":
            assert_array_equal(step.labels, cdist(X, step.centers, "sqeuclidean").argmin(axis=1))
        if step.phase == "update":
            assert_allclose(step.centers, [X[step.labels == j].mean(axis=0) for j in range(5)])
    assert np.all(np.diff([step.sse for step in steps]) <= 1e-12)
    assert_array_equal(steps[-1].labels, result.labels)
    assert_array_equal(steps[-1].centers, result.centers)
    assert result.converged and set(result.labels) == set(range(5))


@pytest.mark.parametrize(("scale", "shift"), [(1, 1.7e9), (1e-9, 0), (1e40, 0), (-3, 5)])
@pytest.mark.parametrize("tol", [0, 0.01])
def test_units_and_origin_do_not_matter(scale, shift, tol):
    X, _ = cl.data.blobs(200, 5, spread=2)
    assert_array_equal(cl.kmeans(X * scale + shift, 5, tol=tol).labels, cl.kmeans(X, 5, tol=tol).labels)


def test_row_order_does_not_matter():
    X, order = cl.data.uniform(100)[0], np.random.default_rng(0).permutation(100)
    assert_array_equal(cl.kmeans(X[order], 4, init=X[:4]).labels, cl.kmeans(X, 4, init=X[:4]).labels[order])


def test_near_clusters_beside_a_very_far_one():
    assert cl.kmeans([0, 1, 10, 11, 1e12], 3, init=[0, 1, 1e12]).labels.tolist() == [0, 0, 1, 1, 2]


def test_an_empty_cluster_takes_the_worst_served_point():
    arguments = {"X": [1, 2, 4, 11, 13], "k": 3, "init": [2, 12, 50]}
    result = cl.kmeans(**arguments)
    assert (result.labels.tolist(), result.sse) == ([0, 0, 2, 1, 1], 2.5)
    assert [step.phase for step in cl.kmeans.steps(**arguments)].count("relocate") == 1


def test_stopping_early():
    X, _ = cl.data.uniform(500)
    start = cl.kmeans(X, 6, init=X[:6], max_iter=0)
    assert_array_equal(start.centers, X[:6])
    assert (start.iterations, start.converged) == (0, False)
    short, loose, exact = cl.kmeans(X, 6, max_iter=2), cl.kmeans(X, 6, tol=0.1), cl.kmeans(X, 6)
    assert (short.iterations, short.converged) == (2, False) and "stopped at max_iter" in repr(short)
    assert loose.converged and loose.iterations < exact.iterations
    assert_array_equal(short.predict(X), short.labels)


def test_smallest_inputs():
    assert cl.kmeans([[3, 4]], 1).centers.tolist() == [[3, 4]]
    assert cl.kmeans([2, 2, 2, 7, 7], 2, init="random", seed=1).sse == 0
    assert cl.kmeans(np.array([0, 250, 255], dtype=np.uint8), 2).sse == 12.5


def test_predict_matches_columns_by_name():
    table = pd.DataFrame({"a": [0, 0, 9, 9], "b": [9, 9, 0, 0]})
    result = cl.kmeans(table, 2)
    assert_array_equal(result.predict(table[["b", "a"]]), result.labels)
    with pytest.raises(ValueError, match=r"Give the data's own: \['a', 'b'\]"):
        result.predict(table.rename(columns={"a": "c"}))
    with pytest.raises(ValueError, match="two pairs of brackets"):
        result.predict([0, 9])


def test_seeding_draws_in_proportion_to_squared_distance():
    """From 0, the points 1 and 3 are drawn with chances of 1/10 and 9/10."""
    pairs = np.array([cl.kmeans_plus_plus([0, 1, 3], 2, trials=1, seed=s).ravel() for s in range(1500)])
    assert np.mean(pairs[pairs[:, 0] == 0, 1] == 3) == pytest.approx(0.9, abs=0.04)


def test_best_of_keeps_the_lowest_sse():
    X, _ = cl.data.uniform(200)
    singles = [cl.kmeans(X, 7, seed=seed).sse for seed in range(3, 11)]
    assert cl.best_of(cl.kmeans, X, k=7, runs=8, seed=3).sse == min(singles) < max(singles)


def test_best_of_solves_s1(public_table):
    assert cl.best_of(cl.kmeans, public_table("s1").drop(columns="label"), k=15).sse <= 8.9177e12
