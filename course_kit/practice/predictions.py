"""A question that the student answers before seeing what happens. It needs no kernel and never waits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from course_kit.player import Player

TEMPLATE = Path(__file__).with_name("prediction.html")


@dataclass(frozen=True)
class Prediction:
    question: str
    options: Sequence[str]
    answer: int
    why: str
    outcome: Player | None

    def __repr__(self) -> str:
        return "\n".join([f"Predict: {self.question}", *(f"  - {option}" for option in self.options)])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        parts = {
            "question": inline(self.question),
            "options": "".join(
                f'<label style="display: block"><input type="radio" name="guess" value="{i}"> '
                f"{inline(text)}</label>"
                for i, text in enumerate(self.options)
            ),
            "answer": str(self.answer),
            "right": inline(self.options[self.answer]),
            "why": inline(self.why),
            "outcome": self.outcome._repr_mimebundle_()["text/html"] if self.outcome else "",
        }
        html = re.sub(r"\{\{(\w+)\}\}", lambda slot: parts[slot[1]], TEMPLATE.read_text(encoding="utf-8"))
        return {"text/html": html, "text/plain": repr(self)}


def ask(
    question: str, options: Sequence[str], *, answer: int, why: str, outcome: Player | None = None
) -> Prediction:
    """Show a question. The right option (counted from 0), the reason and the outcome appear on committing."""
    if answer not in range(len(options)):
        raise ValueError(f"answer = {answer!r} names no option. Give a number from 0 to {len(options) - 1}.")
    if not isinstance(outcome, Player | None):
        raise ValueError(f"outcome is a {type(outcome).__name__}. Give a player, from play, show or curves.")
    return Prediction(question, options, answer, why, outcome)


def inline(text: str) -> str:
    """Plain text as HTML, with `code` set as code."""
    return re.sub(r"`(.+?)`", r"<code>\1</code>", escape(text))
