"""Steps and results print as a few readable lines, however large their arrays."""

import textwrap
from typing import Any

import numpy as np


class Summary:
    """Base of steps and results, which are declared `@dataclass(repr=False)`.

    It lists the fields, except those declared `field(repr=False)`, then the properties named in `also`.
    """

    also: tuple[str, ...] = ()

    def __repr__(self) -> str:
        fields = getattr(self, "__dataclass_fields__", {}).values()
        hidden = {field.name for field in fields if not field.repr}
        names = [name for name in dict.fromkeys([*vars(self), *self.also]) if name not in hidden]
        width = max(map(len, names), default=0) + 4
        lines = [type(self).__name__]
        for name in names:
            value = textwrap.indent(brief(getattr(self, name)), " " * width)[width:]
            lines.append(f"  {name}".ljust(width) + value)
        if not getattr(self, "converged", True):
            lines.append("  The run stopped at max_iter before it had settled. Raise max_iter to go on.")
        return "\n".join(lines)


class Step(Summary):
    """A step for a generator of your own: a phase, and whatever state you name.

    >>> Step("assign", labels=np.array([0, 0, 1]))
    Step
      phase   assign
      labels  [0 0 1]
    """

    def __init__(self, phase: str, **state: Any) -> None:
        self.phase = phase
        vars(self).update(state)


def brief(value: object) -> str:
    """A value in a few lines at most."""
    if isinstance(value, np.ndarray):
        text = np.array2string(value, precision=4, threshold=30)
        return text + (f"  ({' x '.join(map(str, value.shape))})" if "..." in text else "")
    return f"{value:.6g}" if isinstance(value, float) else str(value)
