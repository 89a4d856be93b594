import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_samples

from course_lib.validity import silhouette, silhouette_widths


@pytest.mark.parametrize("number", [1, 2, 3])
def test_agrees_with_r(reference, number):
    case = reference(f"silhouette_{number}")
    sample, expected = (case["input"]["points"], case["input"]["labels"]), case["expected"]
    assert_allclose(silhouette_widths(*sample), expected["widths"], atol=1e-9)
    assert silhouette(*sample) == pytest.approx(expected["mean"], abs=1e-9)
    steps = sorted(silhouette.steps(*sample), key=lambda step: step.point)
    assert [step.neighbor for step in steps] == expected["neighbour_cluster"]


@pytest.mark.parametrize("most_sums", [0, 2**23])
@pytest.mark.parametrize(("n", "k"), [(30, 3), (1500, 4), (1300, 700)])
def test_agrees_with_scikit_learn_across_tiles(n, k, most_sums, monkeypatch):
    monkeypatch.setattr("course_lib.proximity.tiles.MOST_SUMS", most_sums)
    rng = np.random.default_rng(n)
    X, labels = rng.normal(size=(n, 3)), rng.integers(k, size=n)
    expected = silhouette_samples(X, labels, metric="manhattan")
    assert_allclose(silhouette_widths(X, labels, metric="manhattan"), expected, atol=1e-12)
    assert_allclose(
        silhouette_widths(cdist(X, X, "cityblock"), labels, metric="precomputed"), expected, atol=1e-12
    )


def test_hard_inputs():
    assert silhouette(np.array([0, 1, 2, 10, 11, 12]) + 1.7e9, [0, 0, 0, 1, 1, 1]) == pytest.approx(0.8656566)
    assert silhouette([0, 2, 10, 12, -30, 45], [0, 0, 1, 1, -1, -1]) == pytest.approx(0.7979798)
    assert_allclose(silhouette_widths([0, 2, 9], ["a", "a", "b"]), [7 / 9, 5 / 7, 0])
    assert silhouette([3, 3, 3, 3], [0, 0, 1, 1]) == 0


@pytest.mark.parametrize(
    "labels", [[9, 9, 400, 400, -1], ["b", "b", "a", "a", -1], [0.5, 0.5, -2.0, -2.0, -1.0]]
)
def test_names_of_clusters_do_not_matter(labels):
    assert silhouette([0, 2, 10, 12, 45], labels) == pytest.approx(0.7979798)


@pytest.mark.parametrize(
    ("X", "labels", "metric", "message"),
    [
        ([0, 1, 2], [0, 0, 0], None, "two are needed"),
        ([0, 1, 2], [0, 0, -1], None, "two are needed"),
        ([0, 1, 2], [0, 1], None, "each of the 3 rows"),
        ([0, 1, 2], [0, None, 1], None, "no value in row 1"),
        ([[0, 2, 7], [2, 0, 5], [7, 5, 0]], [0, 0, 1], None, "Say which is meant"),
        ([[0, 2, 7], [2, 0, 5], [7, 4, 0]], [0, 0, 1], "precomputed", "row 1, column 2 holds 5"),
        ([[1, 2], [0, 0], [7, 4]], [0, 0, 1], "cosine", "Row 1 is all zeros"),
    ],
)
def test_errors(X, labels, metric, message):
    with pytest.raises(ValueError, match=message):
        silhouette(X, labels, metric=metric)
