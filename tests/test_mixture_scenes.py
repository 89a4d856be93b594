import numpy as np
import pytest
from numpy.testing import assert_allclose

import course_lib as cl
from course_kit import play
from course_kit.player import blend, wire
from course_kit.scenes.mixture import compare_mixtures

SIX, GUESS = [1, 2, 3, 7, 8, 9], ([0.5, 0.5], [3, 7], [4, 4])


def test_the_captions_show_the_arithmetic():
    frames = play(cl.em, SIX, 2, init=GUESS).film.frames
    assert "0.0997 / (0.0997 + 0.0135) = 0.88" in frames[1].caption
    assert "rises from −14.69" in frames[2].caption and frames[2].table.rows[0] == [0, "0.50", "2.3", "2.39"]
    assert "converged" in frames[-1].caption


def test_the_bars_and_the_curves_are_densities():
    player = play(cl.em, cl.data.faithful()[["wait"]], 2)
    marks = player.film.frames[-1].marks
    sides = np.ptp(marks["bars"].paths, axis=1)
    assert (sides[:, 0] / 0.94) @ sides[:, 1] == pytest.approx(1)  # bars leave a small gap
    xs, ys = marks["sum"].paths[0].T
    assert np.trapezoid(ys, xs) == pytest.approx(1, abs=0.01)
    assert player.film.panels[0].xlabel == "wait"


@pytest.mark.parametrize("scales", [(1, 1), (1e-9, 1e9)])
def test_ellipses_lie_two_deviations_out_and_points_are_blended(scales):
    X = cl.data.faithful() * np.array(scales)
    result, marks = cl.em(X, 2), play(cl.em, X, 2).film.frames[-1].marks
    for rim, center, S in zip(marks["two deviations"].paths, result.centers, result.covariances):
        offsets, S = (rim - center) / scales, S / np.outer(scales, scales)
        assert_allclose(np.sum(offsets @ np.linalg.inv(S) * offsets, axis=1), 4)
    assert_allclose(marks["points"].color, blend(result.memberships))


@pytest.mark.parametrize(("X", "moved"), [(SIX, [5]), (cl.data.faithful(), [5, 60])])
def test_dragging_a_center_starts_again_from_there(X, moved):
    player = play(cl.em, X, 2)
    player.step = -1
    player.act("centers", 1, (5, 60))
    assert (player.error, player.step) == ("", 0)
    assert_allclose(player.frame.marks["centers"].xy[1][: len(moved)], moved)


@pytest.mark.parametrize(
    ("X", "k", "options"),
    [
        ([5], 1, {}),
        ([5] * 20, 1, {}),
        ([0, 1] * 20, 2, {}),
        ([[1, 2]], 1, {}),
        ([[0, 0.1], [2, 0.1], [4, 0.1], [9, 0.1]], 2, {}),
        ([1, 2, 4, 11, 13], 3, {"init": ([1 / 3] * 3, [2, 12, 50], [1, 1, 1])}),
        ([*range(30), 1e12], 2, {}),
        (cl.data.uniform(12_000, 1)[0] + 1.7e9, 3, {"max_iter": 2}),
        (cl.data.uniform(12_000, 5)[0], 3, {"max_iter": 2, "columns": [1, 3]}),
        (cl.data.uniform(200, 1)[0], 25, {"max_iter": 2}),
        (cl.data.uniform(200, 7)[0], 25, {"max_iter": 0}),
    ],
)
def test_any_valid_run_can_be_drawn(X, k, options):
    film = play(cl.em, X, k, **options).film
    assert wire.pack(film) and np.isfinite(film.panels[0].window).all()
    assert all(frame.caption and "nan" not in frame.caption for frame in film.frames)


def test_fits_side_by_side():
    X = cl.data.stripes(60)[0]
    film = compare_mixtures(X, {shape: cl.em(X, 3, covariance=shape) for shape in ("full", "spherical")}).film
    assert [panel.title for panel in film.panels] == ["full", "spherical"]
    assert {mark.panel for mark in film.frames[0].marks.values()} == {0, 1}
