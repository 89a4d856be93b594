"""The pictures of trees, and the checks of the exercise on answers as a student would write them."""

import numpy as np
import pytest
from ipywidgets import IntSlider
from scipy.spatial.distance import cdist

import course_lib as cl
from course_kit import play
from course_kit.player import wire
from course_kit.practice import check
from course_kit.scenes.dendrograms import Dendrogram, dendrogram

A_TO_E = [[0, 2, 6, 10, 9], [2, 0, 5, 9, 8], [6, 5, 0, 4, 5], [10, 9, 4, 0, 3], [9, 8, 5, 3, 0]]
LETTERS = {"metric": "precomputed", "names": "abcde"}


def captions(player):
    return " ".join(frame.caption for frame in player.film.frames).replace("\N{NO-BREAK SPACE}", " ")


def test_the_matrix_shrinks_and_the_captions_do_the_arithmetic():
    player = play(cl.agnes, A_TO_E, **LETTERS)
    assert [len(frame.marks["rows"].texts) for frame in player.film.frames] == [5, 5, 4, 4, 3, 3, 2, 2, 1, 2]
    assert player.film.frames[4].marks["entries"].texts[:3] == ["0", "5.5", "9"]
    assert "(1 × 5.5 + 2 × 9) / (1 + 2) = 7.83" in captions(player)
    assert "an inversion" in captions(play(cl.agnes, [[0, 0], [4, 0], [2, 3.6]], "centroid"))


def test_diana_tells_the_coefficient_after_each_split():
    told = captions(play(cl.diana, A_TO_E, **LETTERS))
    assert all(end in told for end in ("/ 2 = 0.95.", "/ 3 = 0.833.", "/ 4 = 0.575.", "/ 5 = 0.7."))


@pytest.mark.parametrize("method", [cl.agnes, cl.diana])
def test_dragging_the_cut_in_a_player(method):
    player = play(method, A_TO_E, **LETTERS)
    player.step = -1
    player.act("handle", 0, (0, 2.5))
    assert "gives 4 clusters" in player.frame.caption


def test_dragging_and_sliding_on_a_similarity_scale():
    k, tree = IntSlider(2, min=1, max=5), cl.diana(A_TO_E, metric="precomputed")
    player = dendrogram(tree, k=k, scale="similarity", names="abcde")
    assert "between 0 and 0.5." in player.frame.caption
    for level, told in [(0.6, "3 clusters"), (1.05, "5 clusters"), (-0.1, "one cluster")]:
        player.act("handle", 0, (0, level))
        assert told in player.frame.caption
    k.value = 4
    assert "4 clusters" in player.frame.caption


def test_long_names_turn_the_tree_on_its_side():
    player = dendrogram(cl.agnes([0, 1, 5, 20, 22, 40]), names=[f"a rather long name {i}" for i in range(6)])
    player.act("handle", 0, (3, 0))
    assert len(player.film.panels[0].yticks) == 6 and "4 clusters" in player.frame.caption


def test_every_cluster_takes_an_unbroken_stretch_of_leaves():
    tree = cl.agnes(cl.data.uniform(50)[0])
    order = Dendrogram(tree).along[:50].argsort()
    assert [np.count_nonzero(np.diff(tree.cut(k)[order])) for k in range(1, 51)] == list(range(50))


@pytest.mark.parametrize(
    "X", [[[3, 4]], [1, 2], [5, 5, 5], np.eye(9) * 1e40, np.arange(12.0) ** 2 + 1.7e9, np.arange(45) % 7]
)
@pytest.mark.parametrize("linkage", ["single", "average", "ward", None])
def test_odd_inputs_play(X, linkage):
    player = play(cl.agnes, X, linkage) if linkage else play(cl.diana, X)
    assert "nan" not in captions(player) and player.film.frames[-1].heading == "Cut"


def test_a_long_run_on_a_deep_tree_shows_less():
    film = play(cl.agnes, np.arange(1100.0) ** 2, "single").film
    assert len(film.frames) <= 600 and "top 1,000 of 1,099" in film.notes[0]
    assert len(wire.pack(film)) < 300_000


def test_a_dendrogram_names_what_is_wrong():
    with pytest.raises(ValueError, match="result of cl.agnes"):
        dendrogram([[0, 1, 2, 2]])
    with pytest.raises(ValueError, match="X has 2 rows, but the tree has 3"):
        dendrogram(cl.agnes([1, 2, 4]), [1, 2])


def looped(D, A, B, linkage):
    pairs = [D[a, b] for a in A for b in B]
    return (
        sum(pairs) / len(pairs) if linkage == "average" else {"single": min, "complete": max}[linkage](pairs)
    )


def with_lists(X, linkage, least=1):
    D, clusters = cdist(X, X), [[i] for i in range(len(X))]
    yield cl.Step("start", labels=list(range(len(X))))
    while len(clusters) > least:
        _, A, B = min((looped(D, A, B, linkage), A, B) for A in clusters for B in clusters if A != B)
        clusters = [C for C in clusters if C not in (A, B)] + [A + B]
        yield cl.Step("merge", labels=[[i in C for C in clusters].index(True) + 1 for i in range(len(X))])


def as_handed_out(D):
    first = D.sum(axis=1).argmax()
    rest = np.delete(np.arange(len(D)), first)
    excess = D[rest][:, rest].mean(axis=1) - D[rest, first]
    return sorted([first, rest[excess.argmax()]]) if excess.max() > 0 else [first]


def test_right_answers_in_other_forms():
    check("hierarchical/distance", looped)
    check("hierarchical/whole", with_lists)
    check("hierarchical/split_by_hand", {"splinter": {"T", "S"}, "l_values": (1.75, 0.67), "dc": 1.2})
    check("hierarchical/split_by_hand", {"splinter": "{t, s}", "l_values": [2 / 3, 7 / 4], "dc": 29 / 24})


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("distance", lambda D, A, B, linkage: looped(D, A + B, A + B, linkage), "pairs within a cluster"),
        (
            "distance",
            lambda D, A, B, linkage: getattr(
                D[A, B], {"single": "min", "complete": "max"}.get(linkage, "mean")
            )(),
            "first of A",
        ),
        ("whole", lambda X, linkage: with_lists(X, linkage, least=2), "one merge early"),
        ("whole", lambda X, linkage: with_lists(X, "single"), "always use single"),
        ("whole", lambda X, linkage: cl.agnes.generator(X, linkage), "hands the work"),
        ("mend", as_handed_out, "never grows beyond two"),
    ],
)
def test_wrong_answers_are_named(name, answer, message):
    with pytest.raises(AssertionError, match=message):
        check(f"hierarchical/{name}", answer)


def test_the_broken_function_is_right_on_a_to_e():
    assert as_handed_out(np.array(A_TO_E)) == [0, 1]
