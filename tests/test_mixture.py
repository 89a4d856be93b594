import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

import course_lib as cl

SHAPES = ["full", "diagonal", "spherical"]
SIX, GUESS = [1, 2, 3, 7, 8, 9], ([0.5, 0.5], [3, 7], [4, 4])
TRIPLET = np.array([[1, 1]] * 3 + [[6, 5], [8, 9], [9, 4], [5, 8]])


def test_one_step_by_hand():
    _, expect, maximize, _ = cl.em.steps(SIX, 2, init=GUESS, max_iter=1)
    assert_allclose(expect.memberships[:3, 0], [0.9820137900379, 0.9525741268224, 0.8807970779779])
    assert expect.log_likelihood == pytest.approx(-14.69406678488, abs=1e-9)
    assert_allclose(maximize.weights, 0.5)
    assert_allclose(maximize.centers, [[2.301752202284], [7.698247797716]], rtol=1e-11)
    assert_allclose(maximize.covariances, np.full((2, 1, 1), 2.386125488785), rtol=1e-11)


@pytest.mark.parametrize("floor", [0, 1e-6])
@pytest.mark.parametrize("name", ["em_full", "em_diagonal", "em_spherical", "em_one_dimension"])
def test_agrees_with_r(reference, name, floor):
    case = reference(name)
    given, expected, settings = case["input"], case["expected"], case["parameters"]
    init = [given[f"initial_{part}"] for part in ("weights", "means", "covariances")]
    first, second, last = (
        cl.em(
            given["points"],
            settings["k"],
            covariance=settings["covariance"],
            init=init,
            floor=floor,
            tol=0,
            max_iter=n,
        )
        for n in (0, 1, 1000)
    )
    assert_allclose(first.memberships, expected["first_e_step"]["responsibilities"], atol=1e-9)
    assert first.log_likelihood == pytest.approx(expected["first_e_step"]["log_likelihood"], abs=1e-9)
    for ours, theirs in [(second, expected["after_first_m_step"]), (last, expected["converged"])]:
        assert_allclose(ours.weights, theirs["weights"], atol=1e-6)
        assert_allclose(ours.centers, theirs["means"], atol=1e-6)
        assert_allclose(ours.covariances, theirs["covariances"], atol=1e-6)
        assert ours.log_likelihood == pytest.approx(theirs["log_likelihood"], abs=1e-8)
    assert_array_equal(last.labels, expected["converged"]["labels"])
    assert (first.iterations, first.converged, second.iterations, last.converged) == (0, False, 1, True)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("n", "d", "k"), [(80, 1, 2), (300, 3, 4), (9000, 12, 3)])
def test_agrees_with_scikit_learn(shape, n, d, k):
    rng = np.random.default_rng(n)
    X, weights = rng.normal(size=(n, d)) @ rng.normal(size=(d, d)), np.full(k, 1 / k)
    unit = {"full": np.tile(np.eye(d), (k, 1, 1)), "diagonal": np.ones((k, d)), "spherical": np.ones(k)}[
        shape
    ]
    ours = cl.em(X, k, covariance=shape, init=(weights, X[:k], 20 * unit), max_iter=5, tol=0, floor=0)
    theirs = GaussianMixture(
        k,
        covariance_type=shape.replace("diagonal", "diag"),
        reg_covar=0,
        tol=0,
        max_iter=5,
        weights_init=weights,
        means_init=X[:k],
        precisions_init=unit / 20,
    ).fit(X)
    assert_allclose(ours.memberships, theirs.predict_proba(X), atol=1e-7)
    assert ours.bic == pytest.approx(theirs.bic(X), rel=1e-9)
    assert_array_equal(ours.predict(2 * X), theirs.predict(2 * X))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("seed", range(8))
def test_what_holds_at_every_step(shape, seed):
    """On a small grid, where duplicates and collapses are common."""
    X = np.random.default_rng(seed).integers(0, 4, (25, 2), dtype=np.uint8)
    options = {"covariance": shape, "init": ["random", "k-means"][seed % 2], "seed": seed, "max_iter": 30}
    steps, result = list(cl.em.steps(X, 4, **options)), cl.em(X, 4, **options)
    assert np.all(np.diff([step.log_likelihood for step in steps]) > -1e-7)
    for step in steps:
        assert_allclose([step.weights.sum(), *step.memberships.sum(axis=1)], 1)
    for name in ("labels", "memberships", "weights", "centers", "covariances", "log_likelihood"):
        assert_array_equal(getattr(steps[-1], name), getattr(result, name))
    parts = zip(result.weights, result.centers, result.covariances)
    density = sum(w * multivariate_normal(c, S).pdf(X) for w, c, S in parts)
    assert result.log_likelihood == pytest.approx(np.log(density).sum())
    assert_array_equal(result.predict(X), result.labels)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("scale", "shift"), [(1e-4, 0), (1e-90, 0), (1e90, 0), (1, 1.7e9), (-3, 5)])
def test_units_and_origin_do_not_matter(shape, scale, shift):
    for X, k in [(TRIPLET, 2), (cl.data.blobs(120, 3, spread=2)[0], 3)]:
        plain, moved = (cl.em(data, k, covariance=shape) for data in (X, X * scale + shift))
        assert_array_equal(moved.labels, plain.labels)
        assert moved.iterations == plain.iterations
        assert moved.log_likelihood + X.size * np.log(abs(scale)) == pytest.approx(
            plain.log_likelihood, abs=1e-3
        )


def test_the_floor_holds_a_collapsed_component_and_no_other():
    result = cl.em(TRIPLET, 2)
    assert_allclose(result.weights[result.labels[[0, 3]]], [3 / 7, 4 / 7])
    assert result.at_floor[result.labels[[0, 3]]].tolist() == [True, False]
    assert_allclose(result.covariances[result.labels[3]], np.cov(TRIPLET[3:].T, bias=True))


@pytest.mark.parametrize("shape", ["full", "diagonal"])
def test_columns_of_very_different_scales(shape):
    X, classes = cl.data.blobs(400, 8)
    plain, scaled = cl.em(X, 8, covariance=shape), cl.em(X * [1e-9, 1e9], 8, covariance=shape)
    assert adjusted_rand_score(scaled.labels, classes) > 0.99 and not scaled.at_floor.any()
    assert scaled.log_likelihood == pytest.approx(plain.log_likelihood)


@pytest.mark.parametrize("init", ["k-means", "random"])
@pytest.mark.parametrize("shape", ["full", "diagonal"])
@pytest.mark.parametrize("value", [0, 0.1, 1.7e15])
def test_a_constant_column_changes_no_membership(init, shape, value):
    X = cl.data.blobs(90, 3, spread=2)[0]
    plain, padded = (
        cl.em(data, 3, covariance=shape, init=init) for data in (X, np.insert(X, 1, value, axis=1))
    )
    assert_allclose(padded.memberships, plain.memberships, atol=1e-6)


def test_far_points_do_not_blur_near_clusters():
    result = cl.em([0, 1, 2, 10, 11, 12, 1e12], 3)
    assert adjusted_rand_score(result.labels, [0, 0, 0, 1, 1, 1, 2]) == 1
    assert result.covariances[result.labels[0], 0, 0] == pytest.approx(2 / 3)


def test_a_repeated_column_with_a_huge_gap():
    x = np.array([0, 1, 2, 1e12, 1e12 + 1, 1e12 + 2])
    result = cl.em(np.column_stack([x, 3 * x]), 1)
    assert np.isfinite(result.log_likelihood) and result.at_floor.all()


@pytest.mark.parametrize(
    ("X", "k", "options"),
    [
        (TRIPLET, 2, {}),
        (TRIPLET * 0.1 + 1e9, 2, {"covariance": "spherical"}),
        (TRIPLET * 1e-30, 2, {"covariance": "diagonal"}),
        ([[0, 0.1], [2, 0.1], [4, 0.1]], 1, {}),
        (np.outer([0.1, 0.7, 1.3, 2.9], [1, 0.3]), 1, {}),
        ([1, 2, 3, 4, 5, 6, 10], 2, {"init": ([0.5, 0.5], [4, 9], [4, 4])}),
        ([[3, 4]], 1, {}),
    ],
)
def test_without_a_floor_a_collapse_is_an_error(X, k, options):
    with pytest.raises(ValueError, match=r"Component \d has collapsed.*floor = 0"):
        cl.em(X, k, floor=0, **options)
    assert np.isfinite(cl.em(X, k, **options).bic)


def crowds_and_handfuls(seed):
    classes = np.repeat(range(7), [2000, 2000, 2000, 30, 30, 30, 3])
    centers = np.array([[0, 0], [12, 0], [0, 12], [30, 0], [42, 0], [30, 12], [900, 900]])
    return centers[classes] + np.random.default_rng(seed).normal(size=(len(classes), 2)), classes


def many_columns(seed):
    rng, classes = np.random.default_rng(seed), np.arange(600) % 10
    return rng.uniform(-10, 10, (10, 12))[classes] + rng.normal(size=(600, 12)), classes


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "make",
    [
        lambda seed: cl.data.blobs(1500, 50, seed=seed),
        lambda seed: cl.data.stripes(seed=seed),
        lambda seed: cl.data.unequal(seed=seed),
        crowds_and_handfuls,
        many_columns,
    ],
)
def test_the_defaults_find_separate_clusters(make, seed):
    X, classes = make(seed)
    labels = cl.em(X, len(set(classes)), seed=seed).labels
    found = pd.crosstab(classes, labels)
    assert found.idxmax(axis=1).is_unique and found.max(axis=1).sum() > 0.99 * len(X)


@pytest.mark.parametrize("name", ["s1", "fcps_hepta", "fcps_lsun"])
def test_the_defaults_on_benchmark_sets(public_table, name):
    table = public_table(name)
    assert (
        adjusted_rand_score(cl.em(table.drop(columns="label"), table.label.nunique()).labels, table.label)
        > 0.98
    )


def test_a_component_with_no_share_moves_to_the_worst_explained_point():
    steps = list(cl.em.steps([1, 2, 4, 11, 13], 3, init=([1 / 3] * 3, [2, 12, 50], [1, 1, 1])))
    assert steps[2].phase == "relocate" and steps[2].centers.ravel().tolist() == [2, 12, 4]
    assert steps[-1].labels.tolist() == [0, 0, 2, 1, 1]
    assert np.all(np.diff([step.log_likelihood for step in steps]) >= -1e-9)


def test_random_starts_are_different_rows():
    for seed in range(5):
        assert sorted(cl.em([0] * 50 + [1, 2], 3, init="random", max_iter=0, seed=seed).centers.ravel()) == [
            0,
            1,
            2,
        ]


def test_row_order_does_not_matter():
    X, order = cl.data.uniform(60)[0], np.random.default_rng(0).permutation(60)
    init = ([0.5, 0.5], X[:2], [0.1, 0.1])
    assert_allclose(
        cl.em(X[order], 2, init=init).memberships, cl.em(X, 2, init=init).memberships[order], atol=1e-9
    )


def test_best_of_keeps_the_most_likely_run():
    X = cl.data.blobs(120, 5)[0]
    scores = [cl.em(X, 5, init="random", seed=seed, max_iter=20).log_likelihood for seed in range(5)]
    assert (
        cl.best_of(cl.em, X, 5, init="random", runs=5, max_iter=20).log_likelihood
        == max(scores)
        > min(scores)
    )


def test_tables_and_new_rows():
    table = cl.data.faithful()
    result, init = cl.em(table, 2), (np.array([0.5, 0.5]), np.array([[2.0, 55], [900, 80]]), np.ones(2))
    assert_array_equal(result.memberships, cl.em(table.to_numpy(), 2).memberships)
    assert_array_equal(result.predict(table[["wait", "duration"]]), result.labels)
    assert result.predict_memberships([[1e90, -1e90]]).sum() == pytest.approx(1)
    cl.em(table, 2, init=init)
    assert init[1][1, 0] == 900 and table.equals(cl.data.faithful())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": [2, 2, 2, 7, 7], "k": 3}, "k = 3.*2 distinct"),
        ({"X": [[0, 1], [np.nan, 0], [2, 1]]}, "row 1, column 0"),
        ({"k": 0}, "k = 0"),
        ({"covariance": "diag"}, "'diag'.*'diagonal'"),
        ({"floor": -1}, "floor = -1"),
        ({"tol": -1}, "tol = -1"),
        ({"max_iter": 1.5}, "max_iter = 1.5"),
        ({"init": "kmeans"}, "'k-means', 'random'"),
        ({"init": [3, 7]}, r"init=\(weights, centers, covariances\)"),
        ({"init": ([0.5, 0.6], [3, 7], [4, 4])}, "weights .0.5 0.6.*sum to 1"),
        ({"init": ([1, 0], [3, 7], [4, 4])}, "positive weights"),
        ({"init": ([0.5, 0.5], [3, 5, 7], [4, 4])}, "3 centers"),
        ({"init": ([0.5, 0.5], [3, 7], [4])}, r"shape \(1,\)"),
        ({"init": ([0.5, 0.5], [3, 7], [4, -1])}, "component 1"),
        ({"X": TRIPLET, "init": ([0.5, 0.5], TRIPLET[2:4], [[[1, 2], [2, 1]]] * 2)}, "component 0"),
        ({"X": TRIPLET, "init": ([0.5, 0.5], TRIPLET[2:4], [[[1, 0.5], [0, 1]]] * 2)}, "not symmetric"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        cl.em(**{"X": SIX, "k": 2} | arguments)
