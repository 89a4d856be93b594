import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import course_lib as cl
from course_lib.algorithms.k_medoids import four_cases

VILLAGES = np.array([[0, 0], [8, 0], [6, 8], [5, 0], [8, 3], [-1, 1], [2, 6]])


def cost(D, medoids):
    return D[:, medoids].min(axis=1).sum()


def every_swap(D, medoids):
    """The table by its definition."""
    table = np.full((len(medoids), len(D)), np.inf)
    for j, h in np.ndindex(table.shape):
        if h not in medoids:
            table[j, h] = cost(D, [*medoids[:j], h, *medoids[j + 1 :]]) - cost(D, medoids)
    return table


@pytest.mark.parametrize("name", ["pam_euclidean", "pam_given_start", "pam_manhattan", "pam_matrix"])
def test_agrees_with_r(reference, name):
    case = reference(name)
    given, expected = case["input"], case["expected"]
    arguments = {"X": given.get("points") or given["dissimilarity"], "k": case["parameters"]["k"]}
    arguments |= {"metric": case["parameters"]["metric"], "init": given.get("initial_medoids", "build")}
    start, result = cl.pam(**arguments, max_iter=0), cl.pam(**arguments)
    assert sorted(start.medoids) == expected["start_medoids"]
    assert start.cost == pytest.approx(expected["start_total_cost"], rel=1e-9)
    assert sorted(result.medoids) == expected["medoids"]
    assert result.medoids[result.labels].tolist() == expected["medoid_of_point"]
    assert result.cost == pytest.approx(expected["total_cost"], rel=1e-9)
    assert f"Swaps made: {result.iterations}." in case["notes"][-1]


def test_the_worked_swap():
    step = list(cl.pam.steps(VILLAGES, 2, init=[0, 1]))[1]
    cases, terms = four_cases(step.D, step.medoids, out=1, new=2)
    assert cases.tolist() == [3, 1, 2, 1, 2, 3, 4]
    assert_allclose(terms, [0, 8, -8.246211251235, 2, 2.385164807135, 0, -1.852419365337], atol=1e-9)
    assert_allclose([step.table[1, 2], step.cost], [2.286534190562, 21.98498013395], atol=1e-9)


@pytest.mark.parametrize("seed", range(30))
def test_every_step_is_the_textbooks(seed):
    """In whole numbers, where ties and duplicates are common. Odd seeds break the triangle inequality."""
    rng = np.random.default_rng(seed)
    X, noise, k = rng.integers(0, 7, (30, 2)), np.triu(rng.integers(0, 20, (30, 30)), 1), 1 + seed % 7
    D = (noise + noise.T).astype(float) if seed % 2 else cdist(X, X, "cityblock")
    arguments = {"metric": "precomputed", "init": "random" if seed % 3 else "build", "seed": seed}
    steps, result = list(cl.pam.steps(D, k, **arguments)), cl.pam(D, k, **arguments)
    for step in steps:
        medoids = step.medoids.tolist()
        assert step.cost == cost(D, medoids) == D[range(30), step.medoids[step.labels]].sum()
        if step.phase == "build":
            free = [h for h in range(30) if h not in medoids[:-1]]
            assert medoids[-1] == min(free, key=lambda h: cost(D, [*medoids[:-1], h]))
        if step.phase == "compare":
            table = every_swap(D, medoids)
            j, h = np.unravel_index(table.argmin(), table.shape)
            assert_array_equal(step.table, table)
            assert step.best == (medoids[j], h)
            assert four_cases(D, step.medoids, *step.best)[1].sum() == table[j, h]
    assert np.all(np.diff([step.cost for step in steps]) <= 0)
    assert_array_equal(steps[-1].medoids, result.medoids)
    assert_array_equal(steps[-1].labels, result.labels)
    assert result.converged and steps[-1].table.min() >= 0 and set(result.labels) == set(range(k))


@pytest.mark.parametrize("seed", range(8))
def test_the_table_keeps_its_digits_beside_very_far_points(seed):
    rng = np.random.default_rng(seed)
    X = np.vstack([rng.normal(size=(25, 2)), rng.normal(size=(15, 2)) + 1e12, [[-1e9, 0], [0, 1e6]]])
    D = cdist(X, X)
    for step in cl.pam.steps(X, 7, init="random" if seed else "build", seed=seed):
        if step.phase == "compare":
            assert_allclose(step.table, every_swap(D, step.medoids), rtol=1e-12, atol=1e-13 * step.cost)


def test_more_rows_than_one_block():
    X = cl.data.uniform(700)[0]
    *_, last = cl.pam.steps(X, 2, init=[0, 1])
    assert_allclose(last.table, every_swap(cdist(X, X), last.medoids), atol=1e-10)


@pytest.mark.parametrize(("scale", "shift"), [(1, 1.7e9), (1e-9, 0), (1e40, 0), (-3, 5)])
@pytest.mark.parametrize("tol", [0, 0.01])
def test_units_and_origin_do_not_matter(scale, shift, tol):
    X, _ = cl.data.blobs(120, 5, spread=2)
    assert_array_equal(cl.pam(X * scale + shift, 5, tol=tol).medoids, cl.pam(X, 5, tol=tol).medoids)


@pytest.mark.parametrize("scale", [1, 0.1, 1 / 3, 7e-5])
def test_rounding_decides_no_tie(scale):
    result = cl.pam(np.arange(10) * scale, 1)
    assert (result.medoids.tolist(), result.iterations) == ([4], 0)
    assert cl.pam(np.arange(10) * scale, 1, init=[5]).medoids.tolist() == [5]


def test_row_order_does_not_matter():
    X, order = cl.data.uniform(100)[0], np.random.default_rng(0).permutation(100)
    assert_array_equal(order[cl.pam(X[order], 4).medoids], cl.pam(X, 4).medoids)


def test_stopping_early():
    X, init = cl.data.uniform(150)[0], np.arange(6)
    start, short = cl.pam(X, 6, init=init, max_iter=0), cl.pam(X, 6, init=init, max_iter=2)
    loose, exact = cl.pam(X, 6, init=init, tol=0.03), cl.pam(X, 6, init=init)
    assert (start.medoids.tolist(), start.iterations, start.converged) == (list(range(6)), 0, False)
    assert (short.iterations, short.converged) == (2, False) and "stopped at max_iter" in repr(short)
    assert loose.converged and loose.iterations < exact.iterations
    assert cl.pam(X, 6, init=init, max_iter=exact.iterations).converged
    assert init.tolist() == list(range(6))


def test_smallest_inputs():
    assert cl.pam([[3, 4]], 1).centers.tolist() == [[3, 4]]
    assert sorted(cl.pam([1, 5, 9], 3).medoids) == [0, 1, 2]
    assert cl.pam([2, 2, 2, 7, 7], 2, init=[0, 1]).cost == 0
    assert cl.pam([2, 2, 7], 2, init=[0, 1], max_iter=0).labels.tolist() == [0, 1, 0]
    assert cl.pam(np.array([0, 250, 255], dtype=np.uint8), 2).cost == 5


@pytest.mark.parametrize(
    ("metric", "q", "theirs"),
    [
        (None, None, "euclidean"),
        ("manhattan", None, "cityblock"),
        ("cosine", None, "cosine"),
        ("minkowski", 3, "minkowski"),
    ],
)
def test_predict_uses_the_metric_of_the_run(metric, q, theirs):
    X, new = np.random.default_rng(1).normal(size=(2, 60, 3))
    table = pd.DataFrame(X, columns=list("abc"))
    result = cl.pam(table, 4, metric=metric, q=q)
    expected = cdist(new, X[result.medoids], theirs, **({"p": q} if q else {})).argmin(axis=1)
    assert_array_equal(result.predict(new), expected)
    assert_array_equal(result.predict(table[list("cab")]), cl.pam(X, 4, metric=metric, q=q).labels)


@pytest.mark.parametrize("metric", ["precomputed", "gower", "matching"])
def test_predict_says_where_it_cannot_apply(metric):
    D = cdist(VILLAGES, VILLAGES)
    with pytest.raises(ValueError, match=f"metric = '{metric}'.*medoids, rows"):
        cl.pam(D, 2, metric=metric).predict(D)


def test_a_mixed_table():
    table = pd.DataFrame({"age": [20, 22, 24, 56, 58, 60], "job": ["cook", "cook", None, *["pilot"] * 3]})
    result = cl.pam(table, 2, metric="gower")
    assert sorted(result.medoids) == [1, 4] and result.cost == pytest.approx(3 * 0.025 + 0.05)


def test_best_of_escapes_the_local_optimum_of_build():
    assert sorted(cl.pam(VILLAGES, 2).medoids) == [3, 6]
    assert sorted(cl.best_of(cl.pam, VILLAGES, 2, init="random").medoids) == [4, 5]


LINE = np.abs(np.subtract.outer([0, 2, 7, 15], [0, 2, 7, 15]))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": [4, 4, 4, 9], "k": 3}, "k = 3.*only 2 distinct"),
        ({"X": np.zeros((3, 3)), "metric": "precomputed"}, "k = 2.*only 1 distinct"),
        ({"X": [["a"], ["a"]], "metric": "gower"}, "k = 2.*only 1 distinct"),
        ({"X": LINE}, "Say which is meant"),
        ({"X": np.triu(LINE), "metric": "precomputed"}, "no matrix of dissimilarities"),
        ({"X": [[0, 1], [np.nan, 0], [2, 1]]}, "row 1, column 0"),
        ({"X": [[1, 1], [0, 0], [2, 1]], "metric": "cosine"}, "Row 1"),
        ({"X": [[1, np.nan], [np.nan, 4], [3, 8], [5, 6]], "metric": "gower"}, "rows 0 and 1"),
        ({"X": np.arange(20_001)}, "CLARA"),
        ({"k": 0}, "k = 0"),
        ({"max_iter": -1}, "max_iter = -1"),
        ({"tol": -1}, "tol = -1"),
        ({"init": "k-means++"}, "Choose from 'build', 'random'"),
        *(
            ({"init": init}, "2 different row numbers, from 0 to 6")
            for init in ([0], [0, 0], [0, 7], [-1, 2], [0.5, 1], VILLAGES[:2], None, [True, False], [[0], 1])
        ),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        cl.pam(**{"X": VILLAGES, "k": 2} | arguments)
