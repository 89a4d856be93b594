import itertools
import math

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import course_lib as cl

FOUR = [[1, 1, 0], [0, 0, 0], [1, 0, 0], [0, 0, 1]]
START = [[0.2, 0.6, 0.5], [0.8, 0.4, 0.7]]
X = cl.data.uniform(40, 3, seed=5)[0] - 0.3
STARTS = ["pca", "random", "samples", "quadrant"]


def folded_cells(weights, shape=(10, 10)):
    """How many cells of the net lie face down. A twist turns some over."""
    net = weights.reshape(*shape, 2)
    a, b = net[1:, 1:] - net[:-1, :-1], net[1:, :-1] - net[:-1, 1:]
    areas = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    return min(np.sum(areas >= 0), np.sum(areas <= 0))


def places(shape, grid):
    cells = np.array(list(itertools.product(*map(range, shape))), dtype=float)
    if grid == "rectangular":
        return cells
    return np.array([(column + row % 2 / 2, row * math.sqrt(0.75)) for row, column in cells])


def kernel_table(shape, grid, kernel, radius):
    """From the definitions. A bubble is what can be reached in so many steps from neighbor to neighbor."""
    g = cdist(places(shape, grid), places(shape, grid))
    if kernel == "gaussian":
        return np.exp(-(g**2) / (2 * radius**2))
    return np.linalg.matrix_power(g < (1.01 if grid == "hexagonal" else 1.8), int(radius)).astype(float)


@pytest.mark.parametrize("rates", ["as_printed", "halved"])
@pytest.mark.parametrize("shape", [2, (2,), (1, 2), [2, 1]])
def test_the_four_vectors(reference, rates, shape):
    case = reference("som_four_vectors")
    rate = [None, *case["input"][f"rates_{rates}"]].__getitem__
    _, *steps = cl.som.steps(FOUR, shape, init=START, rate=rate, radius=0, epochs=3, shuffle=False)
    for step, row in zip(steps, case["expected"][rates], strict=True):
        assert (step.t, step.row, step.rate, step.winner) == (
            row["t"],
            row["vector"],
            row["rate"],
            row["winner"],
        )
        assert_allclose(step.weights, row["weights"], atol=1e-12)


def test_batch_agrees_with_r(reference):
    case = reference("som_batch_bubble")
    points, start = case["input"]["points"], case["input"]["initial_weights"]
    result = cl.som(points, (1, 4), mode="batch", init=start, **case["parameters"])
    assert_allclose(result.weights, case["expected"]["weights"], atol=1e-9)
    assert result.labels.tolist() == case["expected"]["best_matching_unit"]


def test_the_gaussian_kernel_applies_the_rate_once():
    result = cl.som([1], 4, init=[0, 0, 0, 0], rate=0.5, radius=1, epochs=1)
    assert_allclose(result.weights.ravel(), [0.5, 0.3032653298563, 0.06766764161831, 0.005554498269121])


MAPS = [((5,), "rectangular"), ((3, 4), "rectangular"), ((5, 4), "hexagonal"), ((2, 3, 4), "rectangular")]


@pytest.mark.parametrize("shape, grid", MAPS)
@pytest.mark.parametrize("kernel", ["gaussian", "bubble"])
@pytest.mark.parametrize("winner", ["distance", "dot"])
@pytest.mark.parametrize("mode", ["online", "batch"])
def test_every_option_agrees_with_plain_loops(shape, grid, kernel, winner, mode):
    def settle(w):
        return w / np.linalg.norm(w) if winner == "dot" else w

    def best(x):
        return np.argmax(weights @ x) if winner == "dot" else np.argmin([math.dist(x, w) for w in weights])

    weights = np.array([settle(w) for w in np.random.default_rng(1).normal(size=(math.prod(shape), 3))])
    options = {"grid": grid, "kernel": kernel, "winner": winner, "mode": mode, "radius": (2.6, 1.1)}
    rate = {"rate": lambda t: 1 / (t + 1)} if mode == "online" else {}
    result = cl.som(X, shape, init=weights, epochs=2, shuffle=False, **options, **rate)
    for t, radius in enumerate(np.linspace(2.6, 1.1, 80 if mode == "online" else 2), 1):
        H, x = kernel_table(shape, grid, kernel, radius), X[(t - 1) % 40]
        if mode == "online":
            for w, h in zip(weights, H[best(x)]):
                w[:] = settle(w + h / (t + 1) * (x if winner == "dot" else x - w))
        else:
            for w, h in zip(weights, H[:, [best(x) for x in X]]):
                w[:] = settle(np.average(X, axis=0, weights=h)) if h.any() else w
    assert_allclose(result.weights, weights, atol=1e-10)
    assert_array_equal(result.predict(X), result.labels)


@pytest.mark.parametrize("shape, grid", MAPS)
def test_the_readings_follow_their_definitions(shape, grid):
    result = cl.som(X, shape, grid=grid, init="samples", epochs=0)
    D, near = cdist(X, result.weights), kernel_table(shape, grid, "bubble", 1) > 0
    first, second = D.argsort(axis=1)[:, :2].T
    assert_array_equal(result.labels, first)
    assert result.quantization_error == pytest.approx(D.min(axis=1).mean())
    assert result.topographic_error == pytest.approx(np.mean(~near[first, second]))
    heights = (cdist(result.weights, result.weights) * near).sum(axis=1) / (near.sum(axis=1) - 1)
    assert_allclose(result.u_matrix, heights.reshape(shape))
    assert result.hits.shape == shape and result.hits.ravel().tolist() == [
        sum(first == j) for j in range(len(near))
    ]


def test_a_hexagonal_map_that_is_not_square():
    weights = places((2, 5), "hexagonal")
    result = cl.som(weights + (0.05, 0.02), (2, 5), grid="hexagonal", init=weights, epochs=0)
    assert result.topographic_error == 0 and result.quantization_error == pytest.approx(0.0538516)
    assert_allclose(result.u_matrix, np.ones((2, 5)))


def test_batch_without_neighbors_is_k_means():
    theirs = KMeans(4, init=X[:4], n_init=1, tol=0).fit(X)
    assert_allclose(cl.som(X, 4, mode="batch", radius=0, init=X[:4]).weights, theirs.cluster_centers_)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("mode", ["online", "batch"])
def test_the_defaults_unfold_on_a_square_at_any_scale(seed, mode):
    scale, offset = [(1, 0), (1e-9, 0), (1e12, -3e12), (1, 1.7e9)][seed % 4]
    result = cl.som(cl.data.uniform(500, seed=seed)[0] * scale + offset, (10, 10), mode=mode, seed=seed)
    assert folded_cells(result.weights) == 0 and result.topographic_error < 0.01
    assert result.quantization_error < 0.042 * scale  # a perfect 10 x 10 lattice has 0.038


@pytest.mark.parametrize("init", STARTS)
def test_scale_and_offset_change_nothing_else(init):
    plain, other = (cl.som(data, (3, 4), init=init, epochs=5) for data in (X, X * 1e-4 + 100))
    assert_allclose((other.weights - 100) * 1e4, plain.weights, atol=1e-7)
    plain, other = (cl.som(data, (3, 4), init=init, epochs=5, winner="dot") for data in (X, X * 1e6))
    assert_allclose(other.weights, plain.weights)
    assert_allclose(np.linalg.norm(other.weights, axis=1), 1)


def test_the_starts():
    start = {init: cl.som(X, (2, 5), init=init, epochs=0, shuffle=False).weights for init in STARTS}
    assert_array_equal(start["samples"], X[:10])
    assert np.all(start["quadrant"] >= X.mean(axis=0)) and np.all(start["quadrant"] <= X.max(axis=0))
    assert np.abs(start["random"] - X.mean(axis=0)).max() < 0.1
    long_side = start["pca"][4] - start["pca"][0]
    variances, directions = np.linalg.eigh(np.cov(X.T, bias=True))
    assert abs(long_side @ directions[:, -1]) == pytest.approx(2 * variances[-1] ** 0.5)


def test_batch_ignores_the_order_of_the_rows():
    assert_allclose(cl.som(X[::-1], (3, 3), mode="batch").weights, cl.som(X, (3, 3), mode="batch").weights)


def test_steps_are_snapshots_and_the_last_is_the_result():
    data, start = X.copy(), X[:6].copy()
    steps = list(cl.som.steps(data, (2, 3), init=start, epochs=2, rate=(0.8, 0), seed=3))
    assert_array_equal(
        steps[-1].weights, cl.som(data, (2, 3), init=start, epochs=2, rate=(0.8, 0), seed=3).weights
    )
    assert all(np.array_equal(old.weights, new.before) for old, new in itertools.pairwise(steps))
    first, second = ([step.row for step in steps[at : at + 40]] for at in (1, 41))
    assert first != second and sorted(first) == sorted(second) == list(range(40))
    assert (steps[1].rate, steps[-1].rate, steps[1].radius, steps[-1].radius) == (0.8, 0, 1.5, 0.5)
    assert_array_equal(data, X)
    assert_array_equal(start, X[:6])


def test_a_tie_goes_to_the_lowest_neuron():
    for d in range(1, 20):
        x, w = np.random.default_rng(d).random((2, d))
        *_, step = cl.som.steps([x], 37, init=np.tile(w, (37, 1)), epochs=1)
        assert step.winner == 0


@pytest.mark.parametrize("data", [[5], [[3, 3]] * 4, np.array([[0, 200], [255, 9]], "uint8"), [[1, 2, 3, 4]]])
@pytest.mark.parametrize("shape", [1, (1, 1), (3, 2), (2, 2, 2)])
def test_degenerate_data_gives_finite_maps(data, shape):
    for init, mode, winner in itertools.product(STARTS, ["online", "batch"], ["distance", "dot"]):
        result = cl.som(data, shape, init=init, mode=mode, winner=winner, epochs=2)
        assert np.isfinite([*result.weights.flat, *result.u_matrix.flat, result.quantization_error]).all()


def test_a_neuron_out_of_reach_stays_put():
    for kernel in ("gaussian", "bubble"):
        result = cl.som([0, 2], 3, mode="batch", kernel=kernel, radius=0.01, init=[3, 50, 90])
        assert result.weights.ravel().tolist() == [1, 50, 90]
    assert cl.som([[-1, 0]], 1, winner="dot", init=[[1, 0]], rate=1, epochs=1).weights.tolist() == [[1, 0]]


def test_tables_calibration_and_best_of():
    table = pd.DataFrame(X, columns=list("abc"))
    result = cl.som(table, (2, 2), epochs=3)
    assert_array_equal(result.weights, cl.som(X, (2, 2), epochs=3).weights)
    assert_array_equal(result.predict(table[list("cab")]), result.labels)
    errors = [cl.som(X, (2, 2), epochs=3, seed=seed).quantization_error for seed in range(4)]
    assert cl.best_of(cl.som, X, shape=(2, 2), epochs=3, runs=4).quantization_error == min(errors)
    fixed = cl.som([0, 0, 0, 9, 9], 3, init=[0, 5, 9], epochs=0)
    assert fixed.calibrate(list("abbdc")).tolist() == ["b", None, "c"]


@pytest.mark.parametrize(
    "change, message",
    [
        ({"X": [[0, 1], [np.nan, 0], [2, 1]]}, "row 1, column 0"),
        ({"X": FOUR, "winner": "dot"}, "Row 1 is all zeros"),
        ({"shape": (2, 0)}, "shape = 0"),
        ({"shape": 2.5}, "shape = 2.5"),
        ({"shape": (2, 2, 2, 2)}, "two or three sides"),
        ({"shape": (10**6, 10**6)}, "at most 40,000"),
        ({"shape": 5, "grid": "hexagonal"}, "rows, columns"),
        *[
            ({name: "odd"}, f"{name} = 'odd'")
            for name in ["grid", "mode", "kernel", "winner", "init", "rate", "shuffle"]
        ],
        ({"rate": 1.5}, "overshoot"),
        ({"rate": lambda t: 0.5 - t / 10}, r"rate\(6\)"),
        ({"radius": (3, -1)}, "radius = -1"),
        ({"radius": (3, 2, 1)}, "3 values"),
        ({"epochs": -1}, "epochs = -1"),
        ({"mode": "batch", "rate": 0.5}, "has no rate"),
        ({"init": X[:3]}, "3 rows, but the map has 4"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        cl.som(**{"X": X, "shape": (2, 2)} | change)
