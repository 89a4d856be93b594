"""EM: bell curves over a histogram, or ellipses over points that are colored by their responsibilities."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from course_kit.player import (
    Action,
    Areas,
    Film,
    Frame,
    Lines,
    Mark,
    Player,
    Points,
    blend,
    boxes,
    ellipses,
    segments,
)
from course_kit.scenes.mixture_captions import FEW, told
from course_kit.scenes.pictures import panel_size
from course_kit.scenes.planes import Plane, badges
from course_kit.scenes.recording import Run, scene
from course_kit.scenes.words import number
from course_lib import inputs
from course_lib.algorithms.mixture import EMResult, EMStep, Mixture, log_joint


@scene(EMStep, "mixture")
def mixture(run: Run) -> Film:
    plane = run.plane(include=run.steps[0].centers)
    if plane.on_a_line:
        pictures = curves_over_a_line(run, plane)
    else:
        spans = np.ptp(plane.xy, axis=0)
        if run.arguments["covariance"] != "spherical" and spans.max() > 2 * spans.min():
            plane.panel = replace(
                plane.panel, equal=False
            )  # ellipses do not mind the units, so fill the page
        pictures = [
            ellipses_over_points(step, plane) | plane.centers(step.centers, restart_from(step, plane))
            for step in run.steps
        ]
    frames = [told(marks, step, run, plane) for marks, step in zip(pictures, run.steps)]
    return plane.film(frames, objective="Log-likelihood")


def compare_mixtures(X: inputs.Data, fits: Mapping[str, EMResult], **looks: Any) -> Player:
    """Like `compare`, for results of `cl.em`: with ellipses, and points colored by responsibility."""
    width, height = panel_size(len(fits))
    marks: dict[str, Mark] = {}
    panels = []
    for panel, (title, fit) in enumerate(fits.items()):
        layout: dict[str, Any] = {"title": title, "width": width, "height": height, **looks}
        plane = Plane(X[title] if isinstance(X, dict) else X, **layout)
        plane.size *= (width / 500) ** 0.5
        for name, mark in ellipses_over_points(fit, plane).items():
            if isinstance(mark, Points) and isinstance(X, dict):
                mark = replace(mark, rows=None)
            marks[f"{name} {panel}"] = replace(mark, panel=panel)
        panels.append(plane.panel)
    film = Film(panels, [Frame(marks)], values=plane.values, notes=plane.notes)
    return Player(lambda: film)


def ellipses_over_points(fit: EMStep | EMResult, plane: Plane) -> dict[str, Mark]:
    """Each component at one and at two standard deviations, as its shadow falls on the page."""
    centers, shadows = plane.project(fit.centers), plane.axes.T @ fit.covariances @ plane.axes
    # Traced in the panel's own units, since the two columns may differ in scale by any factor.
    span, colors = plane.panel.window[1], np.arange(len(centers))
    rim = ellipses(np.zeros_like(centers), shadows / span / span[:, None]) * span
    marks: dict[str, Mark] = {
        "two deviations": Areas(centers[:, None] + 2 * rim, width=2, color=colors, alpha=0.08),
        "one deviation": Areas(centers[:, None] + rim, width=1, color=colors, alpha=0.12),
        "points": blended(fit, plane),
    }
    if fit.at_floor.any() and plane.faithful:
        marks["at the floor"] = Points(centers[fit.at_floor], 17, "circle", "ring", color="bad", glide=False)
    return marks | plane.labels()


def blended(fit: EMStep | EMResult, plane: Plane) -> Points:
    """Color gives a point's responsibilities, and shape its most likely component."""
    if isinstance(fit, EMStep) and fit.phase == "start":
        return plane.points()
    R = fit.memberships[plane.drawn]
    return replace(plane.points(), color=blend(R), shape=R.argmax(axis=1))


def curves_over_a_line(run: Run, plane: Plane) -> list[dict[str, Mark]]:
    """The marks of every step. It also gives the plane a density axis, with the points along its foot."""
    x, (left, right) = plane.xy[:, 0], plane.panel.xlim
    if len(x) <= FEW:  # room for the tails
        left, right = left - 0.15 * (right - left), right + 0.15 * (right - left)
    edges = bin_edges(x, left, right)
    bins = (edges.searchsorted(x, side="right") - 1).clip(0, len(edges) - 2)
    area = len(x) * np.diff(edges)
    tallest = (np.bincount(bins, minlength=len(area)) / area).max()
    peak = max(heights(step.centers, step).sum(axis=1).max() for step in (run.steps[0], run.steps[-1]))
    top = 1.15 * (min(peak, 10 / (right - left)) if len(x) <= FEW else np.clip(peak, tallest, 2 * tallest))
    plane.panel = replace(
        plane.panel,
        xlim=(left, right),
        ylim=(-0.2 * top, top),
        ylabel="density",
        yticks=ticks(top),
        height=370,
    )
    plane.xy[:, 1] = plane.shown[:, 1] = -0.14 * top

    pictures = []
    for step in run.steps:
        k, marks = len(step.weights), dict[str, Mark]()
        colors = np.arange(k)
        if len(x) <= FEW and step.phase == "expect":
            reach = heights(x, step).clip(max=2 * top)
            tips = np.column_stack([np.repeat(x, k), reach.ravel()])
            stems = segments(plane.xy, np.column_stack([x, reach.max(axis=1)]))
            marks["stems"] = Lines(stems, width=1, dashed=True, color="muted")
            marks["heights"] = Points(tips, 4, "circle", color=np.tile(colors, len(x)), color_means=None)
        elif len(x) > FEW:  # each bar is divided as its points are
            parts = np.array([np.bincount(bins, r, len(area)) for r in step.memberships.T]) / area
            tops, bar_colors = parts.cumsum(axis=0), np.repeat(colors, len(area))
            bars = boxes(edges[:-1], edges[1:] - 0.06 * np.diff(edges), tops - parts, tops)
            marks["bars"] = Areas(bars, color="muted" if step.phase == "start" else bar_colors, alpha=0.35)
        marks |= bells(step, left, right, top) | {"points": blended(step, plane)}
        feet = np.column_stack([step.centers, np.full(k, -0.045 * top)])
        pictures.append(marks | badges(feet, replace(restart_from(step, plane), gesture="drag-x")))
    return pictures


def bells(mixture: Mixture, left: float, right: float, top: float) -> dict[str, Mark]:
    """Each component's weighted curve, and their sum. Samples crowd round each center, to catch a spike."""
    near = mixture.centers + np.sqrt(mixture.covariances[:, 0]) * np.linspace(-4, 4, 41)
    xs = np.sort(np.append(np.linspace(left, right, 100), near[:8].clip(left, right)))
    ys = heights(xs, mixture)
    paths = np.stack(np.broadcast_arrays(xs, np.vstack([ys.sum(axis=1), ys.T]).clip(max=2 * top)), axis=2)
    return {
        "curves": Lines(paths[1:], width=3, color=np.arange(ys.shape[1])),
        "sum": Lines(paths[:1], width=1.5, dashed=True),
    }


def heights(xs: np.ndarray, mixture: Mixture) -> np.ndarray:
    return np.exp(log_joint(xs.reshape(-1, 1), mixture))


def bin_edges(x: np.ndarray, left: float, right: float) -> np.ndarray:
    """Bins of equal width. Rounded data gets a whole number of its steps in each, to avoid a comb."""
    width = (np.ptp(x) or right - left) / np.clip(1.5 * np.sqrt(len(x)), 6, 40)
    grain = np.diff(np.unique(x)).min(initial=width)
    width = grain * np.round(width / grain) if grain > width / 100 else width
    return x.min() - grain / 2 + width * np.arange(int((np.ptp(x) + grain / 2) / width) + 2)


def ticks(top: float) -> tuple[tuple[float, str], ...]:
    """From 0 upward, since the strip below holds the points and is no density."""
    return tuple(
        (y, number(y, 3)) for y in MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, top) if y <= top
    )


def restart_from(step: EMStep, plane: Plane) -> Action:
    return plane.restart_from(step.centers, lambda centers: (step.weights, centers, step.covariances))
