import itertools
import math
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linear_sum_assignment
from sklearn import metrics

from course_lib import validity as v

AT_BEST = {
    **dict.fromkeys([v.purity, v.f_measure, v.rand, v.adjusted_rand, v.jaccard, v.fowlkes_mallows], 1),
    v.normalized_mutual_information: 1,
    **dict.fromkeys([v.entropy, v.variation_of_information, v.van_dongen, v.mirkin, v.cluster_error], 0),
}
ONE_SIDED = v.purity, v.f_measure, v.entropy
each_index = pytest.mark.parametrize("index", AT_BEST, ids=lambda index: index.__name__)


def objects(table):
    return np.transpose([cell for cell, count in np.ndenumerate(table) for _ in range(count)])


def by_other_means(labels, classes):
    """Every index from scikit-learn, from SciPy or from its definition on the full table."""
    T, n = metrics.cluster.contingency_matrix(labels, classes), len(labels)
    rows, columns = T.sum(axis=1), T.sum(axis=0)
    (_, b), (c, a) = metrics.pair_confusion_matrix(classes, labels)
    mutual, h_labels, h_classes = (
        metrics.mutual_info_score(*two) for two in [(labels, classes), (labels, labels), (classes, classes)]
    )
    return {
        v.purity: T.max(axis=1).sum() / n,
        v.f_measure: columns @ (2 * T / np.add.outer(rows, columns)).max(axis=0) / n,
        v.van_dongen: (2 * n - T.max(axis=1).sum() - T.max(axis=0).sum()) / (2 * n),
        v.cluster_error: 1 - T[linear_sum_assignment(T, maximize=True)].sum() / n,
        v.rand: metrics.rand_score(classes, labels),
        v.adjusted_rand: metrics.adjusted_rand_score(classes, labels),
        v.fowlkes_mallows: metrics.fowlkes_mallows_score(classes, labels),
        v.jaccard: a / (a + b + c) if a + b + c else 1,
        v.mirkin: rows @ rows + columns @ columns - 2 * (T**2).sum(),
        v.entropy: (h_classes - mutual) / math.log(2),
        v.normalized_mutual_information: metrics.normalized_mutual_info_score(classes, labels),
        v.variation_of_information: h_labels + h_classes - 2 * mutual,
    }


@pytest.mark.parametrize("name", ["external_indices_1", "external_indices_2"])
def test_agrees_with_r(reference, name):
    case = reference(name)
    for index, expected in case["expected"].items():
        assert getattr(v, index.removesuffix("_nats"))(**case["input"]) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("table", "pairs", "expected"),
    [
        (
            [[3, 4, 12], [8, 3, 12], [12, 12, 0]],
            (304, 396, 396, 1049),
            (1.230358677623, 0.541586073501, 0.1602372713791, 0.2202328756292),
        ),
        (
            [[0, 7, 12], [11, 0, 12], [12, 12, 0]],
            (340, 360, 360, 1085),
            (0.9849729616366, 0.541586073501, 0.2365793376174, 0.3757515203922),
        ),
    ],
)
def test_the_66_objects(table, pairs, expected):
    both = objects(table)
    indices = v.entropy, v.f_measure, v.adjusted_rand, v.normalized_mutual_information
    assert [index(*both) for index in indices] == pytest.approx(expected, abs=1e-9)
    assert v.contingency(*both).to_numpy().tolist() == table and v.purity(*both) == 36 / 66
    assert list(v.rand.steps(*both))[-1].pairs == pairs


def test_cluster_error_finds_the_best_matching():
    classes, labels = [0, 0, 0, 0, 1, 1, 1, 1, 1, 1], np.array([0, 0, 0, 1, 1, 1, 1, 1, 0, 1])
    assert v.cluster_error(labels, classes) == v.cluster_error(1 - labels, classes) == 0.2
    assert v.cluster_error(*objects([[5, 4], [4, 0]])) == 5 / 13  # the largest cell is not in it
    assert v.cluster_error(*objects([[9, 1], [1, 0]])) == 2 / 11  # it leaves a cluster with nothing


@pytest.mark.parametrize("seed", range(30))
def test_agrees_with_peers_and_keeps_its_symmetries(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 60)
    labels, classes = (rng.integers(-1, rng.integers(1, 12), n) for _ in range(2))
    order, renamed = rng.permutation(n), np.array([f"group {i}" for i in rng.permutation(13)])[labels]
    assert np.array_equal(v.contingency(labels, classes), pd.crosstab(labels, classes))
    for index, expected in by_other_means(labels, classes).items():
        value = index(labels, classes)
        assert type(value) is float and value == pytest.approx(expected, abs=1e-12)
        assert list(index.steps(labels, classes))[-1].value == value
        assert index(renamed[order], 1e9 * classes[order]) == pytest.approx(value, abs=1e-12)
        assert index in ONE_SIDED or index(classes, labels) == pytest.approx(value, abs=1e-12)


@each_index
def test_a_perfect_clustering_gets_exactly_the_best_score(index):
    classes = np.random.default_rng(0).integers(17, size=500)
    assert index(16 - classes, classes) == AT_BEST[index]


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ([3], ["x"]),
        ([-1], [-1]),
        *itertools.product([[0] * 4, [0, 1, 2, 3], [0, 0, 1, 1], [-1] * 4], repeat=2),
    ],
)
def test_degenerate_partitions_get_the_conventional_values(labels, classes):
    for index, expected in by_other_means(labels, classes).items():
        assert index(labels, classes) == pytest.approx(expected, abs=1e-12), index


def test_adjusted_rand_averages_zero_over_all_shuffles():
    shuffles = set(itertools.permutations([0, 0, 0, 1, 1, 2]))
    assert sum(v.adjusted_rand(labels, [0, 0, 1, 1, 1, 1]) for labels in shuffles) == pytest.approx(0)


def test_noise_is_one_more_group_and_names_reach_the_table():
    table = v.contingency(
        ["b", -1, "a", -1], pd.Series(pd.Categorical(["y", "x", "y", "y"]), index=[9, 3, 5, 1])
    )
    assert table.to_dict("index") == {-1: {"x": 1, "y": 1}, "a": {"x": 0, "y": 1}, "b": {"x": 0, "y": 1}}
    assert v.purity([0, 0, 1, 1, -1, -1], [0, 0, 1, 1, 0, 1]) == 5 / 6


@pytest.mark.parametrize("n", [7, 1234])
def test_the_table_fills_in_order_and_ends_as_the_result(n):
    labels, classes = np.random.default_rng(0).integers(3, size=(2, n))
    steps = list(v.contingency.steps(labels, classes))
    assert [i for step in steps for i in step.objects] == list(range(n))
    assert [step.counts.sum() for step in steps] == [step.objects.stop for step in steps]
    assert np.array_equal(steps[-1].counts, pd.crosstab(labels, classes))


def test_counts_do_not_overflow():
    m = 500_000  # in each of four cells, so that products of pair counts pass 2**63
    labels, classes = np.tile(np.array([[0, 0, 1, 1], [0, 1, 0, 1]], dtype=np.int8), m)
    assert v.mirkin(labels, classes) == 8 * m**2
    assert v.adjusted_rand(labels, classes) == pytest.approx(-1 / (4 * m - 2), rel=1e-12)
    assert v.fowlkes_mallows(labels, classes) == pytest.approx((m - 1) / (2 * m - 1), rel=1e-12)
    assert v.adjusted_rand(*[np.repeat(np.arange(256, dtype=np.uint8), 2)] * 2) == 1


@pytest.mark.parametrize("index", [v.cluster_error, v.f_measure, v.entropy, v.adjusted_rand])
def test_very_many_clusters_take_little_memory(index):
    labels = np.arange(20_000) // 2  # the full table would take 800 MB
    index([0], [0])
    tracemalloc.start()
    value, peak = index(labels, labels[::-1]), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert value == AT_BEST[index] and peak < 20e6


def test_a_huge_table_is_refused_before_it_is_made():
    with pytest.raises(ValueError, match="100,000 clusters by 100,000 classes.*indices"):
        v.contingency(range(100_000), range(100_000))


@each_index
def test_bad_input_is_named_and_good_input_is_left_alone(index):
    for labels, classes, message in [
        ([0, 1], [0, 1, 1], "classes has shape.*2 rows"),
        ([], [], "labels has shape"),
        ([[0, 1], [1, 0]], [0, 1], "labels has shape"),
        ([0, 1], ["a", None], "classes has no value in row 1"),
        ([np.nan, 1], [0, 1], "labels has no value in row 0"),
    ]:
        with pytest.raises(ValueError, match=message):
            index(labels, classes)
    labels = np.array([1, -1, 0])
    index(labels, labels)
    assert labels.tolist() == [1, -1, 0] and labels.flags.writeable
