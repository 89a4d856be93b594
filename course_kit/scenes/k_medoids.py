"""PAM: a trial swap with each point marked by its case, beside the table of all swaps or its own sum."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from course_kit.player import Action, Film, Frame, Key, Lines, Mark, Points, Table, Text
from course_kit.player.palette import SHAPES
from course_kit.scenes.listing import source_at
from course_kit.scenes.planes import Plane
from course_kit.scenes.recording import Run, scene
from course_kit.scenes.swap_table import SwapSheet, short_name, signed
from course_kit.scenes.words import count, listed, number
from course_lib.algorithms.k_medoids import ROUNDING, PamStep, assign, four_cases

Swap = tuple[int, int]  # the row that goes out, and the row that comes in

FEW, MOST_LINKS, MOST_TOLD = 16, 300, 40  # points that are all labeled; linked; given a frame each
CASES = [
    Key("case 1: falls back", 5, "square"),
    Key("case 2: follows", 7, "diamond"),
    Key("case 3: stays", -1, "circle"),
    Key("case 4: is won over", 2, "wedge"),
]
CASE_COLORS = np.array([key.color for key in CASES])
CASE_SHAPES = np.array([list(SHAPES).index(key.shape) for key in CASES])


@dataclass
class Trial:
    """One swap, tried but not made."""

    step: PamStep
    out: int
    new: int

    def __post_init__(self) -> None:
        D, medoids = self.step.D, self.step.medoids
        self.cases, self.terms = four_cases(D, medoids, self.out, self.new)
        self.before = medoids[self.step.labels]  # each point's medoid
        self.after = np.where(self.cases == 3, self.before, self.new)
        if len(others := medoids[medoids != self.out]):
            self.after = np.where(self.cases == 1, others[D[:, others].argmin(axis=1)], self.after)

    @cached_property
    def total(self) -> float:
        total = float(self.terms.sum())
        return total if abs(total) > ROUNDING * self.step.cost else 0

    @property
    def verdict(self) -> str:
        if not self.total:
            return "The cost would stay the same."
        return f"The cost would {'rise' if self.total > 0 else 'fall'} to {number(self.step.cost + self.total)}."


@scene(PamStep, "swaps")
def swaps(run: Run, swap: Swap | None = None) -> Film:
    """`swap` names a medoid and a candidate to show in place of the best swap, wherever they are such."""
    plane, frames = run.plane(width=530, height=310), []
    sheet = SwapSheet(plane, run.result.labels, len(run.result.medoids))
    swap = checked(swap, plane)
    for step in run.steps:
        if step.phase == "compare" and (trial := chosen(step, swap)):
            choose = chooser(trial)
            marks = trial_marks(plane, trial, choose) | sheet.of_swaps(step, (trial.out, trial.new))
            text = compared(plane, trial)
        else:
            marks, text = cluster_marks(plane, step), caption(plane, step)
            if step.phase == "build":
                marks |= sheet.of_build(step)
            elif step.phase == "swap":
                marks |= sheet.of_swaps(step, None)
        if step is run.steps[-1]:
            text += " " + ending(run)
        frames.append(Frame(marks, text, step.phase.capitalize(), step.cost))
    return plane.film(frames, sheet.panel, objective="Cost", legend=CASES)


@scene(PamStep, "cases")
def cases(run: Run, swap: Swap | None = None) -> Film:
    """One swap of the first round, by default the best, worked out point by point."""
    plane = run.plane(height=340)
    step = next(step for step in run.steps if step.phase == "compare")
    swap = checked(swap, plane)
    trial = chosen(step, swap)
    if trial is None or swap not in (None, (trial.out, trial.new)):
        raise ValueError(
            f"swap = {swap} cannot be tried. Name one of the medoids, rows {step.medoids.tolist()}, "
            "and then a row that is no medoid."
        )
    n, choose = len(plane.xy), chooser(trial)
    told = np.linspace(0, n - 1, min(n, MOST_TOLD)).round().astype(int).tolist()
    if n > MOST_TOLD:
        plane.notes.append(f"Stopping at {MOST_TOLD} of {n:,} points; the total is for all of them.")
    lines = [
        [short_name(plane, p), trial.cases[p], subtraction(trial, p), signed(trial.terms[p])] for p in told
    ]
    header, code = ["point", "case", "after − now", "term"], four_cases.__code__
    source = source_at(code, max(line or 0 for *_, line in code.co_lines()), code.co_filename)
    question = f"Should {plane.name(trial.out)} hand over to {plane.name(trial.new)}? We ask each point in turn."
    opening = trial_marks(plane, trial, choose, asked=0)
    frames = [Frame(opening, question, "A trial swap", table=Table(header, []))]
    for i, p in enumerate(told):
        marks = trial_marks(plane, trial, choose, asked=p + 1)
        table = Table(header, lines[: i + 1], [i])
        frames.append(Frame(marks, reasoning(plane, trial, p), f"Case {trial.cases[p]}", table=table))
    total = Table(header, [*lines, ["total", "", "", signed(trial.total)]], [len(lines)])
    text = f"The cost is {number(step.cost)}, and the terms add up to {signed(trial.total)}. {trial.verdict}"
    frames.append(Frame(frames[-1].marks, text, "Total", table=total))
    return plane.film([replace(frame, source=source) for frame in frames], legend=CASES)


def checked(swap: Any, plane: Plane) -> Swap | None:
    """The swap as two row numbers. Rows may also be given by name."""
    if swap is None:
        return None
    names = plane.names or []
    rows = [names.index(row) if row in names else row for row in np.array(swap, dtype=object, ndmin=1)]
    if len(rows) != 2 or not all(row in range(len(plane.xy)) for row in rows):
        raise ValueError(f"swap = {swap!r} will not do. Give two rows: the medoid, then the candidate.")
    return int(rows[0]), int(rows[1])


def chosen(step: PamStep, swap: Swap | None) -> Trial | None:
    """The swap asked for if it is one in this round, or else the best. None if every row is a medoid."""
    for pair in (swap, step.best):
        if pair and pair[0] in step.medoids and pair[1] not in step.medoids:
            return Trial(step, *pair)
    return None


def chooser(trial: Trial) -> Callable[[np.ndarray], Action]:
    """Makes the action for a mark that shows some rows: a medoid goes out, any other row comes in."""

    def change(row: int) -> dict[str, Swap]:
        return {"swap": (row, trial.new) if row in trial.step.medoids else (trial.out, row)}

    hint = "Click a medoid and a candidate to try that swap."
    return lambda rows: Action(lambda i, _: change(int(rows[i])), hint, "click", lasting=False)


def links(plane: Plane, rows: np.ndarray, medoid_of: np.ndarray, gap: float = 0) -> np.ndarray:
    """Paths from rows to their medoids that stop `gap` pixels short. On a line of points they are arches."""
    starts, ends = plane.xy[rows], plane.xy[medoid_of[rows]]
    pixels = np.linalg.norm((ends - starts) / plane.panel.window[1] * plane.panel.box[2:], axis=1)
    reach = 1 - gap / np.maximum(pixels, 1.5 * gap + 1)
    along = reach[:, None] * np.linspace(0, 1, 15 if plane.on_a_line else 2)
    paths = starts[:, None] + along[..., None] * (ends - starts)[:, None]
    if plane.on_a_line:
        paths[..., 1] = 4.4 * along * (1 - along) * np.sqrt(pixels / plane.panel.box[2])[:, None]
    return paths


def linked(plane: Plane, mask: np.ndarray) -> np.ndarray:
    """Those of the drawn rows that the mask picks, thinned if they are too many for lines."""
    rows = plane.drawn[mask[plane.drawn]]
    return rows[:: len(rows) // MOST_LINKS + 1]


def ring_size(plane: Plane) -> float:
    return max(9, plane.size + 6)


def names_of(plane: Plane, rows: np.ndarray) -> Text:
    """Names for all the points if they are few, and otherwise for the rows that matter, if those are."""
    rows = np.arange(len(plane.xy)) if len(plane.xy) <= FEW else rows[: len(rows) * (len(rows) <= FEW)]
    texts = [short_name(plane, row, 26) for row in rows]
    return Text(plane.xy[rows], texts, offset=(0, ring_size(plane) + 11), bold=True, halo=True, glide=False)


def cluster_marks(plane: Plane, step: PamStep) -> dict[str, Mark]:
    medoid_of, k = step.medoids[step.labels], len(step.medoids)
    rows, few = linked(plane, step.labels >= 0), len(plane.xy) <= 40
    paths, alpha = links(plane, rows, medoid_of), 0.7 if few else 0.25
    return {
        "links": Lines(paths, 1.5 if few else 1, color=step.labels[rows], alpha=alpha),
        "points": plane.points(step.labels),
        "medoids": Points(plane.xy[step.medoids], ring_size(plane), "circle", "badge", color=np.arange(k)),
        "cores": Points(plane.xy[step.medoids], max(4, plane.size - 1), color=np.arange(k)),
        "names": names_of(plane, step.medoids),
    }


def trial_marks(
    plane: Plane, trial: Trial, choose: Callable[[np.ndarray], Action], asked: int | None = None
) -> dict[str, Mark]:
    """Dashed lines to the medoids as they are, and arrows for the moves. Only `asked` points have a case."""
    n, medoids, ring = len(plane.xy), trial.step.medoids, ring_size(plane)
    everyone, few = np.arange(n), n <= FEW
    known = everyone < (n if asked is None else asked)
    case = np.where(known, trial.cases, 3) - 1
    movers = linked(plane, known & (trial.after != trial.before) & (trial.after != everyone))
    old = links(plane, linked(plane, everyone >= 0), trial.before)
    new = links(plane, movers, trial.after, ring + 4)
    look: dict[str, Any] = {"color": CASE_COLORS[case[movers]], "arrow": few, "alpha": 0.9 if few else 0.4}
    sizes = plane.size * (1 if few else 0.8 + 0.8 * known * np.abs(trial.terms) / (np.abs(trial.terms).max() or 1))
    pair = plane.xy[[trial.out, trial.new]]
    marks: dict[str, Mark] = {
        "links": Lines(old, 1.2 if few else 1, dashed=few, color="muted", alpha=0.9 if few else 0.25),
        "moves": Lines(new, 2 if few else 1, glide=False, **look),
        "points": plane.points(
            CASE_COLORS[case], shape=CASE_SHAPES[case], size=sizes, color_means=None, action=choose(plane.drawn)
        ),
        "medoids": Points(plane.xy[medoids], ring, style="ring", action=choose(medoids)),
        "candidate": Points(pair[1], ring + 3, "diamond", "ring", glide=False),
        "names": names_of(plane, np.append(medoids, trial.new)),
    }
    names: Any = marks["names"]
    roles = {short_name(plane, trial.out, 26): " (out)", short_name(plane, trial.new, 26): " (in)"}
    marks["names"] = replace(names, texts=[text + roles.get(text, "") for text in names.texts])
    if few:
        terms = [f"case {trial.cases[p]}: {signed(trial.terms[p])}" for p in everyone[known]]
        marks["terms"] = Text(plane.xy[known], terms, 13, offset=(0, -ring - 10), halo=True, glide=False)
    return marks


def caption(plane: Plane, step: PamStep) -> str:
    cost, newest, k = number(step.cost), plane.name(step.medoids[-1]), len(step.medoids)
    if step.table is None:
        return (
            f"The run starts from {listed(map(plane.name, step.medoids.tolist()))}. Each point joins the "
            f"nearest medoid, and the distances add up to {cost}."
        )
    if step.best is None:
        if k == 1:
            return f"The first medoid is {newest}: its distances to all points have the lowest sum, {cost}."
        before, served = assign(step.D, step.medoids[:-1])[1].sum(), int(np.sum(step.labels == k - 1))
        return (
            f"With the earlier {'medoid' if k == 2 else 'medoids'} held still, {newest} is the best to add. "
            f"It takes over {count(served, 'point')}, and the cost falls from {number(before)} to {cost}."
        )
    if step.phase == "compare":
        return "Every point is a medoid, so there is nothing to swap."
    out, new = step.best
    change = step.table[step.medoids == new, new][0]
    return (
        f"The best swap is made: {plane.name(out)} hands over to {plane.name(new)}, and the cost falls from "
        f"{number(step.cost - change)} to {cost}. That changes the table, so we must compare again."
    )


def compared(plane: Plane, trial: Trial) -> str:
    step, pair = trial.step, f"{plane.name(trial.out)} out, {plane.name(trial.new)} in"
    options = len(step.medoids) * (len(step.D) - len(step.medoids))
    opening = f"You are trying {pair}."
    if (trial.out, trial.new) == step.best:
        opening = f"The best of {count(options, 'swap')} is {pair}."
    moving = [(case, trial.terms[trial.cases == case]) for case in (1, 2, 4) if case in trial.cases]
    sums = [f"{signed(terms.sum())} (case {case}, {count(len(terms), 'point')})" for case, terms in moving]
    return f"{opening} Its terms, {listed(sums)}, make {signed(trial.total)}. {trial.verdict}"


def ending(run: Run) -> str:
    made, last = count(run.result.iterations, "swap"), run.steps[-1]
    if not run.result.converged:
        return f"The run stops here, at max_iter, after {made}: it has not converged."
    if last.table.min() < -ROUNDING * last.cost:
        return f"No swap saves more than tol, so the run ends after {made}."
    return f"No swap helps: PAM has converged, after {made}."


def subtraction(trial: Trial, p: int) -> str:
    D = trial.step.D
    return f"{number(D[p, trial.after[p]], 3)} − {number(D[p, trial.before[p]], 3)}"


def reasoning(plane: Plane, trial: Trial, p: int) -> str:
    name, new, before, after = map(plane.name, (p, trial.new, trial.before[p], trial.after[p]))
    name = name if plane.names else name.capitalize()
    loses = "is a medoid no more" if p == trial.out else f"loses its medoid, {before}"
    story = {
        1: f"{name} {loses}. The newcomer is no nearer than {after}, so it falls back on {after}.",
        2: f"{name} {loses}. Its nearest is now the newcomer, {'itself' if p == trial.new else new}.",
        3: f"{name} still has {'itself' if p == trial.before[p] else before}, and {new} is no nearer.",
        4: f"{name} could stay with {before}, but the newcomer, {'itself' if p == trial.new else new}, is nearer.",
    }
    return f"{story[trial.cases[p]]} Its term is {subtraction(trial, p)} = {signed(trial.terms[p])}."
