import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

import course_lib as cl
from course_lib.algorithms.density import chain
from course_lib.proximity.metrics import measure
from course_lib.proximity.neighbors import Neighborhoods, k_distances

PATH = [0, 3, 6, 9, 18, 27, 30, 33, 36, 60]


def assert_as_scikit_learn(result, D, eps, min_pts):
    theirs = DBSCAN(eps, min_samples=min_pts, metric="precomputed").fit(D)
    assert_array_equal(result.labels, theirs.labels_)
    assert_array_equal(np.flatnonzero(result.core), theirs.core_sample_indices_)


@pytest.mark.parametrize("name", ["dbscan_1", "dbscan_2"])
def test_agrees_with_r(reference, name):
    case = reference(name)
    result = cl.dbscan(case["input"]["points"], case["parameters"]["eps"], case["parameters"]["min_points"])
    assert_array_equal(result.labels, case["expected"]["labels"])
    assert_array_equal(result.core, case["expected"]["is_core"])


def test_the_worked_example_and_its_shared_border_point():
    result = cl.dbscan(PATH, 10, 4)
    assert result.labels.tolist() == [0, 0, 0, 0, 0, 1, 1, 1, 1, -1]
    assert np.flatnonzero(~result.core).tolist() == [4, 9] and np.flatnonzero(result.border).tolist() == [4]
    assert cl.dbscan(PATH[::-1], 10, 4).labels[::-1].tolist() == [1, 1, 1, 1, 0, 0, 0, 0, 0, -1]
    neighbors = Neighborhoods(measure(PATH), 10)
    reachable = [[q for q in range(10) if chain(p, q, result.core, neighbors)] for p in range(10)]
    assert reachable == [[0, 1, 2, 3, 4]] * 4 + [[]] + [[4, 5, 6, 7, 8]] * 4 + [[]]
    assert chain(0, 4, result.core, neighbors) == [0, 3, 4]


@pytest.mark.parametrize("d", [1, 2, 5, 30])
@pytest.mark.parametrize(
    ("metric", "scipys", "q"),
    [
        ("euclidean", "euclidean", None),
        ("manhattan", "cityblock", None),
        ("chebyshev", "chebyshev", None),
        ("minkowski", "minkowski", 3),
        ("minkowski", "minkowski", 0.5),
        ("cosine", "cosine", None),
        ("precomputed", "euclidean", None),
    ],
)
def test_agrees_with_scikit_learn_from_sparse_to_crowded(d, metric, scipys, q):
    rng, n = np.random.default_rng(d), 250 if q else 600
    X = rng.normal(size=(n, d)) * rng.choice([0.2, 1], (n, 1)) + 4 * rng.normal(size=(4, d))[np.arange(n) % 4]
    D = cdist(X, X, scipys, **({"p": q} if q else {})).clip(0)
    given = D if metric == "precomputed" else X
    for share, min_pts in [(0.005, 2), (0.05, 5), (0.1, 60), (0.6, 5)]:
        eps = 1.00001 * np.quantile(D[::7], share) + 1e-9
        assert_as_scikit_learn(cl.dbscan(given, eps, min_pts, metric=metric, q=q), D, eps, min_pts)
    assert_allclose(k_distances(measure(given, metric, q), 5), np.sort(D)[:, 4], atol=1e-12)


@pytest.mark.parametrize(("metric", "scipys"), [("jaccard", "jaccard"), ("matching", "hamming")])
def test_binary_rows(metric, scipys):
    X = np.random.default_rng(0).random((600, 12)) < 0.4
    assert_as_scikit_learn(cl.dbscan(X, 0.2, 6, metric=metric), cdist(X, X, scipys), 0.2 + 1e-9, 6)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (0.1, 0), (0.1, 1.7e9), (1e-30, 0), (-3e40, 1e41)])
def test_ties_fall_as_by_hand_at_any_scale_and_origin(seed, unit, origin):
    """On a grid, where many distances equal eps and many rows are repeated."""
    rng = np.random.default_rng(seed)
    grid = rng.integers(0, [12, 40, 120][seed % 3], (500, 2))
    eps, min_pts = [1, 2, 5, 5][seed % 4], int(rng.integers(1, 8))
    result = cl.dbscan(grid * unit + origin, eps * abs(unit), min_pts)
    assert_as_scikit_learn(result, cdist(grid, grid), eps, min_pts)


@pytest.mark.parametrize("far", [1e8, 1e12, 1e60])
def test_a_far_cluster_does_not_blur_the_near_ones(far):
    X = np.vstack([cl.data.moons(600)[0], np.full((700, 2), far)])
    assert_as_scikit_learn(cl.dbscan(X, 0.06, 5), cdist(X, X), 0.06, 5)


@pytest.mark.parametrize(
    ("X", "eps", "min_pts", "labels"),
    [
        (np.array([0, 1, 2, 10, 11, 12]) + 1.7e9, 1.5, 2, [0, 0, 0, 1, 1, 1]),
        ([[0, 0], [3, 4], [6, 8], [30, 30]], 5, 3, [0, 0, 0, -1]),
        ([[0, 0], [3, 4], [6, 8], [30, 30]], 5 - 1e-9, 3, [-1] * 4),
        ([0.1, 0.2, 0.3, 0.4], 0.1, 2, [0] * 4),
        (np.array([0, 250, 255], dtype=np.uint8), 6, 2, [-1, 0, 0]),
        ([[1, 2]], 1, 1, [0]),
        ([[1, 2]], 1, 2, [-1]),
        ([1, 1, 2], 1e-300, 2, [0, 0, -1]),
        ([1, 1, 2], 1e300, 3, [0, 0, 0]),
        ([1, 1, 2], 5, 10**30, [-1] * 3),
    ],
)
def test_hard_inputs(X, eps, min_pts, labels):
    assert cl.dbscan(X, eps, min_pts).labels.tolist() == labels


@pytest.mark.parametrize("metric", ["euclidean", "matching"])
def test_crowded_neighborhoods_take_little_memory(metric):
    X = np.repeat([[0, 0], [9, 9]], 4000, axis=0)
    tracemalloc.start()
    labels = cl.dbscan(X, 1 if metric == "euclidean" else 0.5, 5, metric=metric).labels
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_array_equal(labels, np.repeat([0, 1], 4000))
    assert peak < 10e6  # a list of the neighbors would take 128 MB at least


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_rows_matters_to_border_points_alone(seed):
    X, order = cl.data.uniform(400, seed=seed)[0], np.random.default_rng(seed).permutation(400)
    a, b = cl.dbscan(X, 0.055, 5), cl.dbscan(X[order], 0.055, 5)
    assert_array_equal(a.core[order], b.core)
    assert_array_equal(a.border[order], b.border)
    assert adjusted_rand_score(a.labels[order][b.core], b.labels[b.core]) == 1


def test_every_step_is_the_textbooks():
    X = cl.data.moons(400, spread=0.1)[0]
    near, steps = cdist(X, X) <= 0.12, list(cl.dbscan.steps(X, 0.12, 6))
    for before, step in zip(steps, steps[1:]):
        assert_array_equal(np.flatnonzero(before.labels != step.labels), step.reached)
        if step.phase == "grow":
            assert_array_equal(step.frontier, before.reached[step.core[before.reached]])
            assert_array_equal(step.reached, np.flatnonzero(near[step.frontier].any(0) & (before.labels < 0)))
    assert {step.phase for step in steps} == {"count", "seed", "grow", "finish"}
    assert_array_equal(steps[-1].labels, cl.dbscan(X, 0.12, 6).labels)


def test_a_table_gives_the_same_and_is_left_alone():
    table = cl.data.faithful()
    assert_array_equal(cl.dbscan(table, 2, 9).labels, cl.dbscan(table.to_numpy(), 2, 9).labels)
    pd.testing.assert_frame_equal(table, cl.data.faithful())


@pytest.mark.parametrize(
    ("X", "settings", "message"),
    [
        ([[0, 1], [np.nan, 0], [2, 1]], {}, "row 1, column 0"),
        (np.abs(np.subtract.outer([0, 2, 7, 15], [0, 2, 7, 15])), {}, "precomputed"),
        ([[1, 1], [0, 0]], {"metric": "cosine"}, "Row 1"),
        *[(PATH, {"eps": eps}, "eps = ") for eps in (0, -1, np.nan, np.inf, "1")],
        *[(PATH, {"min_pts": min_pts}, "min_pts = ") for min_pts in (0, 2.5, None)],
    ],
)
def test_bad_input_is_named(X, settings, message):
    with pytest.raises(ValueError, match=message):
        cl.dbscan(X, **({"eps": 1, "min_pts": 2} | settings))


@pytest.mark.parametrize(("name", "eps"), [("fcps_chainlink", 0.15), ("fcps_lsun", 0.5), ("fcps_hepta", 1.0)])
def test_finds_the_published_classes(public_table, name, eps):
    table = public_table(name)
    assert adjusted_rand_score(table.label, cl.dbscan(table.drop(columns="label"), eps, 4).labels) == 1
