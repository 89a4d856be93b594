import numpy as np
import pytest
from scipy.spatial.distance import cdist

import course_lib as cl
from course_kit import play
from course_kit.player import wire

VILLAGES = np.array([[0, 0], [8, 0], [6, 8], [5, 0], [8, 3], [-1, 1], [2, 6]])


def villages(**options):
    return play(cl.pam, VILLAGES, 2, init=[0, 1], names="ABCDEFG", **options)


def test_the_worked_swap_point_by_point():
    frames = villages(view="cases", swap=("B", "C")).film.frames
    assert [frame.heading for frame in frames[1:-1]] == [f"Case {case}" for case in "3121234"]
    assert [row[-1] for row in frames[-1].table.rows] == [
        "0",
        "+8",
        "−8.25",
        "+2",
        "+2.39",
        "0",
        "−1.85",
        "+2.29",
    ]
    assert "falls back on A" in frames[4].caption and "rise to 24.27" in frames[-1].caption


def test_clicking_picks_the_swap():
    player = villages()
    player.step = 1
    assert "best of 10 swaps is B out, E in" in player.frame.caption
    player.act("points", 2)
    assert "trying B out, C in" in player.frame.caption and "+2.29 in all" in player.frame.caption
    assert list(player.frame.marks["cases"].texts) == [3, 1, 2, 1, 2, 3, 4]
    player.act("medoids", 0)
    assert "trying A out, C in" in player.frame.caption
    player.act("entries", 8)
    assert "trying B out, F in" in player.frame.caption and "+15.3" in player.frame.marks["numbers"].texts
    assert "converged, after 2 swaps" in player.film.frames[-1].caption


@pytest.mark.parametrize("swap", [(2, 3), (0, 1), ("B", "Z"), (0, 9), 1])
def test_a_swap_that_is_none_is_refused(swap):
    with pytest.raises(ValueError, match="swap = "):
        villages(view="cases", swap=swap)


@pytest.mark.parametrize(
    ("options", "words"), [({"max_iter": 0}, "not converged"), ({"tol": 0.5}, "than tol")]
)
def test_the_last_caption_says_why_the_run_ended(options, words):
    assert words in villages(**options).film.frames[-1].caption


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("view", ["swaps", "cases"])
@pytest.mark.parametrize(
    ("X", "k", "options"),
    [
        ([1, 2, 4, 11, 13], 2, {}),
        ([3, 3], 1, {}),
        ([2, 2, 7, 7], 2, {"init": [0, 1]}),
        (VILLAGES, 1, {"init": [2]}),
        (VILLAGES, 6, {}),
        (cdist(VILLAGES, VILLAGES), 3, {"metric": "precomputed"}),
        (cl.data.zoo(), 4, {"metric": "gower"}),
        (cl.data.uniform(60, 5)[0], 20, {"init": "random"}),
        (cl.data.blobs(1200)[0], 3, {}),
    ],
)
def test_any_input_plays(X, k, options, view):
    film = play(cl.pam, X, k, view=view, **options).film
    assert wire.pack(film, effort=1)
    assert all(
        frame.caption and "nan" not in frame.caption and "∞" not in frame.caption for frame in film.frames
    )


@pytest.mark.parametrize("view", ["swaps", "cases"])
@pytest.mark.parametrize("X", [[5], [1, 5, 9]])
def test_nothing_to_swap(X, view):
    assert "nothing to swap" in play(cl.pam, X, len(X), view=view).film.frames[-1].caption
