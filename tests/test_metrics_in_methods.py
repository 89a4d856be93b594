"""Every method that takes `metric=` treats a mixed table as it treats that table's matrix."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose

import course_lib as cl

METHODS = {
    "pam": lambda X, **metric: cl.pam(X, 2, **metric).cost,
    "single": lambda X, **metric: cl.agnes(X, "single", **metric).heights,
    "average": lambda X, **metric: cl.agnes(X, **metric).heights,
    "diana": lambda X, **metric: cl.diana(X, **metric).heights,
    "dbscan": lambda X, **metric: cl.dbscan(X, 0.07, 3, **metric).labels,
} | {
    name: partial(
        lambda name, X, **metric: getattr(cl.validity, name)(X, np.arange(len(X)) % 2, **metric), name
    )
    for name in ["silhouette", "dunn", "hubert_gamma"]
}


@pytest.mark.parametrize("name", METHODS)
def test_gower_by_name_or_precomputed(name):
    cars = cl.data.cars().drop(columns="name").iloc[::5]
    assert_allclose(METHODS[name](cars, metric="gower"), METHODS[name](cl.gower(cars), metric="precomputed"))


@pytest.mark.parametrize("name", METHODS)
@pytest.mark.parametrize(("order", "pair"), [([0, 1, 2, 3], "0 and 1"), ([3, 2, 1, 0], "2 and 3")])
def test_rows_with_nothing_in_common_are_named(name, order, pair):
    table = np.array([[1, np.nan], [np.nan, 4], [3, 8], [5, 6]])[order]
    with pytest.raises(ValueError, match=f"rows {pair}"):
        METHODS[name](table, metric="gower")


@pytest.mark.parametrize("name", METHODS)
def test_a_matrix_passed_as_data_is_queried(name):
    with pytest.raises(ValueError, match="Say which is meant"):
        METHODS[name](cl.distances([0, 2, 7, 15]))
