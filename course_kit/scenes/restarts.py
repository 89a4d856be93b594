"""best_of: each run beside the best so far."""

from dataclasses import replace

from course_kit.player import Film, Frame, Mark
from course_kit.scenes.plain import clustering_marks, read
from course_kit.scenes.recording import Run, scene
from course_kit.scenes.words import number
from course_lib.selection import RestartStep


@scene(RestartStep, "runs")
def runs(run: Run) -> Film:
    plane, frames = run.plane(title="This run", width=420, height=300), []
    name = run.steps[0].objective.replace("sse", "SSE").replace("_", " ")
    for step in run.steps:
        marks: dict[str, Mark] = {}
        for panel, result in enumerate([step.result, step.best]):
            drawn = clustering_marks(plane, read(result, "labels"), read(result, "centers"), panel)
            marks |= {key: replace(mark, glide=False) for key, mark in drawn.items()}
        if step.seed != step.best_seed and number(step.score) == number(step.best_score):
            verdict = f"That is no better than seed {step.best_seed}, which we keep."
        elif step.seed != step.best_seed:
            verdict = (
                f"That does not beat the {number(step.best_score)} of seed {step.best_seed}, "
                "so it is dropped."
            )
        else:
            verdict = (
                "It is the one to beat."
                if step is run.steps[0]
                else "That is the best so far, so we keep it."
            )
        caption = f"This run ends with {name} {number(step.score)}. {verdict}"
        frames.append(Frame(marks, caption, f"Seed {step.seed}", step.best_score))
    return plane.film(frames, replace(plane.panel, title="The best so far"), objective=f"Best {name}")
