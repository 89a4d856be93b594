"""Standardizing and dissimilarities, against R, SciPy, scikit-learn and arithmetic by hand."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_samples
from sklearn.preprocessing import minmax_scale, scale

import course_lib as cl
from course_lib.proximity.metrics import measure

NAN = np.nan
PATIENTS = [[1, 0, 1, 0, 0, 0], [1, 0, 1, 0, 1, 0], [1, 1, 0, 0, 0, 0]]
PATCHY = [[1, NAN], [NAN, 4], [3, 8], [5, 6]]
R_KINDS = {"symmetric_binary": "symmetric", "asymmetric_binary": "asymmetric", "log_ratio": "ratio"}
each_metric = pytest.mark.parametrize(
    ("metric", "q", "theirs", "cells"),
    [
        ("euclidean", None, "euclidean", "real"),
        ("manhattan", None, "cityblock", "real"),
        ("chebyshev", None, "chebyshev", "real"),
        ("minkowski", 3, "minkowski", "real"),
        ("minkowski", 1.5, "minkowski", "real"),
        ("cosine", None, "cosine", "real"),
        ("matching", None, "hamming", "binary"),
        ("matching", None, "hamming", "codes"),
        ("jaccard", None, "jaccard", "binary"),
    ],
)


def sample(cells, n, seed=0):
    X = np.random.default_rng(seed).normal(size=(n, 6))
    return {"real": X, "binary": X > 0.3, "codes": X.round()}[cells]


@pytest.mark.parametrize(
    "name",
    [
        "flower",
        "flower_asymmetric",
        "flower_logratio_missing",
        "undefined_pair",
        "unused_ordinal_levels",
        "weighted",
    ],
)
def test_gower_agrees_with_daisy(reference, name):
    case = reference(f"gower_{name}")
    columns = case["input"]["columns"]
    table = pd.DataFrame(case["input"]["rows"], columns=[column["name"] for column in columns])
    for column in columns:
        if "levels" in column:
            table[column["name"]] = pd.Categorical(table[column["name"]], column["levels"], ordered=True)
    options = {"kinds": {c["name"]: R_KINDS.get(c["type"], c["type"]) for c in columns}} | case["parameters"]
    expected, before = np.array(case["expected"]["dissimilarity"], dtype=float), table.copy()
    assert_allclose(cl.gower(table, **options), expected, atol=1e-9)
    for step in itertools.islice(cl.gower.steps(table, **options), 20):
        terms, weights = step.working.term, step.working.weight
        mean = (terms * weights).sum() / weights.sum() if weights.any() else NAN
        assert_allclose([step.value, mean], expected[step.i, step.j], atol=1e-9)
    pd.testing.assert_frame_equal(table, before)


def test_distances_agree_with_r(reference):
    case = reference("minkowski")
    for metric, expected in case["expected"].items():
        q = case["parameters"]["order"] if metric == "minkowski" else None
        assert_allclose(cl.distances(case["input"]["points"], metric=metric, q=q), expected, atol=1e-9)
    case = reference("standardised_distances")
    for metric, expected in case["expected"].items():
        assert_allclose(
            cl.distances(cl.standardize(case["input"]["points"]), metric=metric), expected, atol=1e-9
        )


@each_metric
@pytest.mark.parametrize("n", [1, 2, 32, 33, 200])
def test_distances_agree_with_scipy(metric, q, theirs, cells, n):
    X = sample(cells, n)
    expected = squareform(pdist(X, theirs, **({"p": q} if q else {})))
    D = cl.distances(X, metric=metric, q=q)
    assert_allclose(D, expected, atol=1e-12)
    assert_array_equal(D, D.T)
    assert not D.diagonal().any()
    assert_array_equal(measure(X, metric, q).matrix(), D)
    assert_array_equal(cl.distances(pd.DataFrame(X), metric=metric, q=q), D)
    assert_allclose(cl.distances(X[::-1], metric=metric, q=q), D[::-1, ::-1], atol=1e-12)
    assert all(
        step.value == D[step.i, step.j]
        for step in itertools.islice(cl.distances.steps(X, metric=metric, q=q), 9)
    )


@each_metric
def test_the_silhouette_agrees_with_scikit_learn(metric, q, theirs, cells):
    X, labels = sample(cells, 300), np.random.default_rng(1).integers(4, size=300)
    expected = silhouette_samples(X, labels, metric=theirs, **({"p": q} if q else {}))
    assert_allclose(cl.validity.silhouette_widths(X, labels, metric=metric, q=q), expected, atol=1e-9)


def test_the_silhouette_of_mixed_tables_text_and_matrices():
    birds = cl.data.penguins().dropna()
    text, numbers = birds[["island", "sex"]], birds.filter(like="_mm")
    unequal = squareform(pdist(text.apply(lambda column: column.factorize()[0]), "hamming"))
    mixed = (2 * unequal + squareform(pdist(minmax_scale(numbers), "cityblock"))) / 5
    for data, metric, D in [
        (text, "matching", unequal),
        (text.join(numbers), "gower", mixed),
        (mixed, "precomputed", mixed),
    ]:
        expected = silhouette_samples(D, birds.species, metric="precomputed")
        assert_allclose(
            cl.validity.silhouette_widths(data, birds.species, metric=metric), expected, atol=1e-9
        )


def test_jack_mary_and_jim():
    steps = list(cl.distances.steps(PATIENTS, metric="jaccard"))
    assert [step.counts for step in steps] == [(2, 0, 1, 3), (1, 1, 1, 3), (1, 2, 1, 2)]
    assert steps[0].working.to_numpy().tolist() == [[2, 0], [1, 3]]
    assert_allclose([step.value for step in steps], [1 / 3, 2 / 3, 3 / 4])
    assert_allclose(squareform(cl.distances(PATIENTS, metric="matching")), [1 / 6, 1 / 3, 1 / 2])
    table = pd.DataFrame(PATIENTS).assign(gender=list("MFM"))
    assert_allclose(squareform(cl.gower(table, kinds=dict.fromkeys(range(6), "asymmetric"))), [0.5, 0.5, 0.8])


def test_the_working_of_two_vectors():
    pair = [[1, 2, 3], [4, 0, 9]]
    (step,) = cl.distances.steps(pair, metric="minkowski", q=3)
    assert step.working.gap.tolist() == [3, 2, 6] and step.value == pytest.approx(6.307993548663)
    (step,) = cl.distances.steps(pair, metric="cosine")
    assert_allclose([step.working["part of cosine"].sum(), 1 - step.value], 0.8412242989003)
    assert "part of cosine" in repr(step)


def test_z_scores():
    assert_allclose(cl.standardize([2, 4, 4, 6, 9, 35]).ravel(), [-0.96, -0.72, -0.72, -0.48, -0.12, 3])
    *_, last = cl.standardize.steps([2, 4, 4, 6, 9, 35])
    assert_allclose([last.origins[0], last.spreads[0], last.values[-1, 0]], [10, 50 / 6, 3])
    X = sample("real", 50)
    assert_allclose(cl.standardize(X, by="std"), scale(X))
    assert_allclose(cl.standardize(X, by="range"), minmax_scale(X), atol=1e-12)


@pytest.mark.parametrize("by", ["mean_abs_dev", "std", "range"])
def test_standardizing_removes_units_and_spares_constant_columns(by):
    X = sample("real", 50)
    moved = X * [1e-170, 1e-4, 1, 1, 1e5, 1e90] + [0, 0, 1.7e9, -5, 0, 0]
    assert_allclose(cl.standardize(moved, by=by), cl.standardize(X, by=by), atol=1e-5)
    assert not cl.standardize([[0, 0.1], [2, 0.1], [4, 0.1]], by=by)[:, 1].any()
    assert cl.standardize([[3, 4]], by=by).tolist() == [[0, 0]]


def test_a_standardized_table_keeps_its_names():
    table = pd.DataFrame({"a": [1, 3], "b": [9, 5]}, index=["x", "y"])
    assert cl.standardize(table).to_dict("index") == {"x": {"a": -1, "b": 1}, "y": {"a": 1, "b": -1}}


@pytest.mark.parametrize("size", [1e-90, 1, 1e90])
@pytest.mark.parametrize("q", [400, 1e9, np.inf])
def test_a_large_q_neither_overflows_nor_underflows(size, q):
    D = cl.distances(np.array([[0, 0], [30, 40], [40, 40]]) * size, metric="minkowski", q=q)
    assert_allclose(squareform(D) / size, [40, 40 * 2 ** (1 / q), 10])


def test_offsets_small_integers_and_rows_of_zeros():
    assert cl.distances(np.array([0, 1, 12]) + 1.7e9)[0].tolist() == [0, 1, 12]
    assert cl.distances(np.array([[0], [255]], dtype=np.uint8), metric="manhattan")[0, 1] == 255
    assert cl.gower(np.array([-128, 0, 127], dtype=np.int8))[0].tolist() == [0, 128 / 255, 1]
    assert squareform(cl.distances([[0, 0, 0], [0, 0, 0], [1, 0, 1]], metric="jaccard")).tolist() == [0, 1, 1]


def test_the_triangle_inequality_holds_where_it_should():
    def holds(D):
        return (D[:, None, :] <= D[:, :, None] + D[None] + 1e-12).all()

    X = sample("real", 25)
    assert all(holds(cl.distances(X, metric="minkowski", q=q)) for q in (1, 1.3, 2, 9, np.inf))
    assert holds(cl.distances(X > 0, metric="jaccard")) and holds(cl.gower(X))
    assert not holds(cl.distances(X, metric="minkowski", q=0.3))


def test_nothing_to_compare_is_nan_in_a_matrix_and_an_error_in_a_method():
    for D in (cl.gower(PATCHY), cl.distances(PATCHY, metric="gower")):
        assert_array_equal(D[np.triu_indices(4, 1)], [NAN, 0.5, 1, 1, 0.5, 0.5])
    for data, metric in [(PATCHY, "gower"), (PATCHY, "matching"), (D, "precomputed")]:
        with pytest.raises(ValueError, match="rows 0 and 1"):
            cl.validity.silhouette(data, [1, 0, 0, 1], metric=metric)
    assert measure(PATCHY, "gower").subset([3, 0]).matrix().tolist() == [[0, 1], [1, 0]]
    assert_array_equal(cl.gower([[NAN], [1]]), [[0, NAN], [NAN, 0]])


@pytest.mark.parametrize(
    ("column", "kind", "expected"),
    [
        (pd.array([1, 2, 5, None], dtype="Int64"), "interval", [0, 0.25, 1, NAN]),
        (pd.Series([1, 2, 5, None], dtype=object), "interval", [0, 0.25, 1, NAN]),
        (pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-05", None]), "interval", [0, 0.25, 1, NAN]),
        ([7, 7, 7, 7], "interval", [0, 0, 0, 0]),
        (["a", "b", "a", None], "nominal", [0, 1, 0, NAN]),
        (pd.Categorical([1, 2, 5, 1]), "nominal", [0, 1, 1, 0]),
        (pd.Categorical(["z", "y", "a", None], list("zyxa"), ordered=True), "ordinal", [0, 1 / 3, 1, NAN]),
        ([False, False, True, None], "symmetric", [0, 0, 1, NAN]),
        (pd.array([False, False, True, None], dtype="boolean"), "symmetric", [0, 0, 1, NAN]),
    ],
)
def test_a_column_follows_its_type(column, kind, expected):
    table = pd.DataFrame({"c": column})
    assert_allclose(cl.gower(table)[0], expected)
    assert next(cl.gower.steps(table)).working.kind["c"] == kind


def test_named_kinds():
    assert cl.gower([1, 10, 100], kinds={0: "ordinal"})[0].tolist() == [0, 0.5, 1]
    assert cl.gower([1, "a", 1], kinds={0: "nominal"})[0].tolist() == [0, 1, 0]
    table = pd.DataFrame({"c": pd.array([False, False, True, None], dtype="boolean")})
    assert_array_equal(cl.gower(table, kinds={"c": "asymmetric"})[0], [0, NAN, 1, NAN])


@pytest.mark.parametrize(
    ("function", "data", "options", "message"),
    [
        (cl.standardize, [[0, 1], [NAN, 0], [2, 1]], {}, "row 1, column 0"),
        (cl.standardize, [1, 2], {"by": "mad"}, "mean_abs_dev"),
        (cl.distances, [[0, 1], [NAN, 0], [2, 1]], {}, "row 1, column 0"),
        (cl.distances, [[1, 1], [0, 0]], {"metric": "cosine"}, "Row 1 is all zeros"),
        (cl.distances, [[1, 2], [0, 0]], {"metric": "jaccard"}, "2 in row 0"),
        (cl.distances, [[0, 2], [2, 0]], {}, "precomputed"),
        (cl.distances, PATIENTS, {"metric": "minkowski"}, "give q"),
        (cl.distances, PATIENTS, {"metric": "minkowski", "q": 0}, "above 0"),
        (cl.distances, PATIENTS, {"metric": "minkowski", "q": 1e-4}, "too large"),
        (cl.distances, np.arange(20_001), {}, "CLARA or BIRCH"),
        (cl.gower, np.arange(20_001), {}, "CLARA or BIRCH"),
        (cl.gower, [], {}, "one row for each"),
        (cl.gower, "table.csv", {}, "one row for each"),
        (cl.gower, [[1, 2], [3]], {}, "same columns"),
        (cl.gower, [1, "oops", 3], {}, "'oops' in row 1"),
        (cl.gower, [1, np.inf], {}, "inf in row 1"),
        (cl.gower, [1, 0], {"kinds": {0: "ratio"}}, "no logarithm"),
        (cl.gower, ["low", "high"], {"kinds": {0: "ordinal"}}, "ordered=True"),
        (cl.gower, ["yes", "no"], {"kinds": {0: "asymmetric"}}, "1 for present"),
        (cl.gower, list("abc"), {"kinds": {0: "symmetric"}}, "'c' in row 2"),
        (cl.gower, [1, 2], {"kinds": {"height": "ratio"}}, "keys among"),
        (cl.gower, [1, 2], {"kinds": {0: "binary"}}, "asymmetric"),
        (cl.gower, [1, 2], {"weights": [1, 1]}, "list of 1"),
        (cl.gower, [1, 2], {"weights": [0]}, "not all 0"),
        (cl.gower, [1, 2], {"weights": [-1]}, "at least 0"),
    ],
)
def test_bad_input_is_named(function, data, options, message):
    with pytest.raises(ValueError, match=message):
        function(data, **options)
