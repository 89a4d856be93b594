import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import course_lib as cl
from course_kit import play
from course_kit.player.wire import pack
from course_kit.practice import check

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

STOPS = ["memberships", "objective", "centers"]
SIXTEEN = np.column_stack(
    [[0, 0, 1, 2, 3, 2, 2, 1, 5, 6, 7, 5, 7, 6, 6, 8], [4, 3, 5, 4, 3, 2, 1, 0, 5, 5, 6, 3, 3, 2, 1, 1]]
)


@pytest.mark.parametrize("name", ["fcm_1", "fcm_2", "fcm_3"])
def test_agrees_with_r(reference, name):
    case = reference(name)
    X, init, k, m = *case["input"].values(), *case["parameters"].values()
    for stage, limits in ("after_one_iteration", {"max_iter": 1}), ("converged", {"tol": 1e-10}):
        result, expected = cl.fcm(X, k, m, init=init, **limits), case["expected"][stage]
        assert_allclose(result.centers, expected["centres"], atol=1e-6)
        assert_allclose(result.memberships, expected["memberships"], atol=1e-6)
    assert result.objective == pytest.approx(expected["objective"], abs=1e-6)


@pytest.mark.parametrize("stop", STOPS)
def test_the_sixteen_points(stop):
    result = cl.fcm(SIXTEEN, 2, init=[[1, 1], [7, 4]], stop=stop, tol=1e-14)
    assert_allclose(result.centers, [[1.436985215, 2.827925661], [6.176656523, 3.157798121]], atol=1e-6)
    assert result.objective == pytest.approx(51.65373804)
    assert result.labels.tolist() == [0] * 8 + [1] * 8


@pytest.mark.parametrize("seed", range(12))
def test_every_step_is_the_textbooks(seed):
    rng = np.random.default_rng(seed)
    X, m = rng.normal(size=(30, 1 + seed % 3)), [1.3, 2, 1.7, 4][seed % 4]
    arguments = {"init": "random", "seed": seed, "max_iter": 25}
    steps, result = list(cl.fcm.steps(X, 3, m, **arguments)), cl.fcm(X, 3, m, **arguments)
    for step in steps:
        D, W = cdist(X, step.centers), step.memberships**m
        assert_allclose(step.memberships.sum(axis=1), 1)
        assert step.objective == pytest.approx((W * D**2).sum())
        if step.phase == "memberships":
            assert_allclose(step.memberships, 1 / ((D[:, :, None] / D[:, None]) ** (2 / (m - 1))).sum(axis=2))
        else:
            assert_allclose(step.centers, [np.average(X, axis=0, weights=w) for w in W.T])
    assert np.all(np.diff([step.objective for step in steps]) <= 1e-12)
    assert_array_equal(steps[-1].memberships, result.memberships)
    assert_array_equal(steps[-1].centers, result.centers)


@pytest.mark.parametrize("stop", STOPS)
def test_each_rule_stops_at_the_first_small_change(stop):
    steps = list(cl.fcm.steps(SIXTEEN, 2, init=[[1, 1], [7, 4]], stop=stop, tol=1e-3))[1::2]
    change = {
        "memberships": lambda a, b: np.abs(a.memberships - b.memberships).max(),
        "objective": lambda a, b: a.objective / b.objective - 1,
        "centers": lambda a, b: cdist(a.centers, b.centers).diagonal().max() / SIXTEEN.var(0).sum() ** 0.5,
    }[stop]
    changes = list(map(change, steps, steps[1:]))
    assert changes[-1] <= 1e-3 < min(changes[:-1])


@pytest.mark.parametrize(("scale", "shift"), [(1, 1.7e9), (1, 1e12), (1e-90, 0), (1e90, 0), (-3, 5)])
@pytest.mark.parametrize("init", ["k-means++", "random"])
@pytest.mark.parametrize("stop", STOPS)
def test_units_and_origin_do_not_matter(scale, shift, init, stop):
    X, _ = cl.data.blobs(90, 3)
    moved, plain = (cl.fcm(data, 3, init=init, stop=stop) for data in (X * scale + shift, X))
    assert moved.converged
    assert_allclose(moved.memberships, plain.memberships, atol=1e-3)


def test_row_order_does_not_matter():
    order, init = np.random.default_rng(0).permutation(16), SIXTEEN[:3]
    shuffled, plain = (cl.fcm(X, 3, init=init).memberships for X in (SIXTEEN[order], SIXTEEN))
    assert_allclose(shuffled, plain[order])


@pytest.mark.parametrize(("d", "k"), [(2, 6), (2, 12), (8, 10), (50, 10)])
@pytest.mark.parametrize("seed", range(4))
def test_the_defaults_find_separated_groups(d, k, seed):
    X, classes = cl.data.blobs(30 * k, k, spread=0.6, seed=seed)
    if d > 2:
        rng = np.random.default_rng(seed)
        X = rng.uniform(-10, 10, (k, d))[classes] + rng.normal(size=(30 * k, d))
    assert adjusted_rand_score(classes, cl.fcm(X, k).labels) == 1


def test_the_defaults_solve_s1(public_table):
    table = public_table("s1")
    assert adjusted_rand_score(table.label, cl.fcm(table.drop(columns="label"), 15).labels) > 0.98


@pytest.mark.parametrize("stop", STOPS)
def test_a_loose_tol_does_not_stop_at_the_flat_start(stop):
    X, classes = cl.data.blobs(20_000, 2, spread=0.3)
    for seed in range(3):
        assert (
            adjusted_rand_score(classes, cl.fcm(X, 2, init="random", stop=stop, tol=0.05, seed=seed).labels)
            == 1
        )


def test_a_point_on_a_center():
    result = cl.fcm([0, 1, 4], 2, init=[0, 4], max_iter=0)
    assert_allclose(result.memberships, [[1, 0], [0.9, 0.1], [0, 1]])
    assert (result.centers.tolist(), result.iterations, result.converged) == ([[0], [4]], 0, False)
    assert cl.fcm([0, 1, 4], 3, init=[0, 0, 4], max_iter=0).memberships[0].tolist() == [0.5, 0.5, 0]


@pytest.mark.parametrize("m", [1 + 1e-12, 1.001])
def test_m_near_1_is_k_means(m):
    X, _ = cl.data.blobs(90, 3)
    assert_allclose(
        cl.fcm(1e4 * X, 3, m, init=1e4 * X[:3]).centers, 1e4 * cl.kmeans(X, 3, init=X[:3]).centers
    )
    assert cl.fcm([1, 2, 4, 11, 13], 3, m, init=[2, 12, 50]).centers.ravel().tolist() == [1.5, 12, 4]


@pytest.mark.parametrize("m", [30, 2000, 1e9])
@pytest.mark.parametrize("init", ["k-means++", "random", [[1, 1], [7, 4]]])
def test_a_large_m_stays_finite(m, init):
    result = cl.fcm(SIXTEEN, 2, m, init=init, max_iter=50)
    assert_allclose(result.memberships.sum(axis=1), 1)
    assert np.median(result.memberships.max(axis=1)) < 0.55
    assert np.all((result.centers >= 0) & (result.centers <= 8))


@pytest.mark.parametrize("stop", STOPS)
def test_smallest_inputs(stop):
    assert cl.fcm([[3, 4]], 1, stop=stop).centers.tolist() == [[3, 4]]
    twins = cl.fcm([2, 2, 2, 7, 7], 2, stop=stop, tol=0)
    assert twins.converged and twins.objective == 0
    assert cl.fcm(np.array([0, 250], dtype=np.uint8), 1, stop=stop).objective == 2 * 125**2


def test_tables_and_predictions():
    table = pd.DataFrame(SIXTEEN, columns=["a", "b"], dtype=float)
    init = np.array([[1.0, 1], [7, 4]])
    result = cl.fcm(table, 2, 3, init=init)
    assert_array_equal(result.memberships, cl.fcm(SIXTEEN, 2, 3, init=init).memberships)
    assert_allclose(result.predict_memberships(table[["b", "a"]]), result.memberships)
    assert_array_equal(result.predict(SIXTEEN), result.labels)
    assert_array_equal(table, SIXTEEN)
    assert init.tolist() == [[1, 1], [7, 4]]


def test_best_of_keeps_the_lowest_objective():
    X, _ = cl.data.uniform(60)
    singles = [cl.fcm(X, 7, 1.2, seed=seed).objective for seed in range(5)]
    assert cl.best_of(cl.fcm, X, k=7, m=1.2, runs=5).objective == min(singles) < max(singles)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"m": 1}, "m = 1 is out of range.*above 1"),
        ({"m": np.inf}, "finite"),
        ({"k": 3, "X": [2, 2, 2, 7, 7]}, "k = 3.*2 distinct"),
        ({"X": [[0, 1], [np.nan, 0], [2, 1]]}, "row 1, column 0"),
        ({"stop": "never"}, "'memberships', 'objective', 'centers'"),
        ({"init": "best"}, "'random'"),
        ({"init": [[0, 0]]}, "1 centers, but k = 2"),
        ({"tol": -1}, "tol = -1"),
        ({"max_iter": -1}, "max_iter = -1"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        cl.fcm(**{"X": SIXTEEN, "k": 2} | arguments)


@pytest.mark.parametrize(
    ("n", "d", "k", "m"), [(1, 1, 1, 2), (5, 1, 2, 1.001), (16, 2, 8, 500), (40, 5, 3, 2), (12_000, 2, 25, 2)]
)
def test_the_scene_copes(n, d, k, m):
    X, _ = cl.data.uniform(n, d)
    film = play(cl.fcm, X, k, m, init="random", max_iter=2).film
    assert pack(film) and "round" in film.frames[-1].caption
    assert not any("nan" in frame.caption for frame in film.frames)


def test_the_scene_draws_true_contours_and_the_matrix():
    (frame,) = play(cl.fcm, SIXTEEN, 2, init=[[1, 1], [7, 4]], max_iter=0, view="result").film.frames
    near, far = cdist([[1, 1], [7, 4]], np.vstack(frame.marks["contour 0 0.9"].paths))
    assert_allclose(far / near, 3, rtol=0.01)
    assert frame.marks["figures"].texts[:2] == ["0.83", "0.17"]  # 49 / 59 and 10 / 59


def test_the_scene_says_when_the_centers_merge():
    X = np.random.default_rng(0).normal(size=(100, 40))
    assert "merged" in play(cl.fcm, X, 2, view="result").film.frames[0].caption


def by_loops(X, centers, m, exponent=2):
    U = []
    for x in X:
        d = [np.sqrt(sum((x - c) ** 2)) for c in centers]
        U.append([1 / sum((own / other) ** (exponent / (m - 1)) for other in d) for own in d])
    return U


def by_logarithms(X, centers, m):
    logs = -np.log(np.maximum(cdist(X, centers, "sqeuclidean"), 1e-300)) / (m - 1)
    shares = np.exp(logs - logs.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


def test_students_right_answers():
    assert by_loops(np.array([[1]]), np.array([[0], [4]]), 2) == [pytest.approx([0.9, 0.1])]
    check("fcm/memberships", by_loops)
    check("fcm/memberships", by_logarithms)
    check("fcm/mend", by_logarithms)
    check("fcm/centers", lambda X, U, m: [np.average(X, axis=0, weights=u**m) for u in U.T])


@pytest.mark.parametrize(
    ("name", "answer", "diagnosis"),
    [
        ("memberships", lambda X, C, m: by_loops(X, C, m, exponent=1), r"1/\(m-1\), where .* 2/\(m-1\)"),
        ("memberships", lambda X, C, m: 1 / cdist(X, C) ** (2 / (m - 1)), "not normalized"),
        ("memberships", lambda X, C, m: (1 / cdist(X, C, "sqeuclidean")) ** (1 / (m - 1)), "not normalized"),
        ("centers", lambda X, U, m: [np.average(X, axis=0, weights=u) for u in U.T], "to the power m"),
        ("mend", by_loops, "on a center"),
    ],
)
def test_students_wrong_answers(name, answer, diagnosis):
    with pytest.raises(AssertionError, match=diagnosis):
        check(f"fcm/{name}", answer)
