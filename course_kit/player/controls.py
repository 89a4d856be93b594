"""ipywidgets controls are described to the browser, which draws them in the player's own bar.

The widgets themselves are never displayed: a displayed widget is dead once its kernel is gone.
"""

import math
from typing import Any

import ipywidgets as widgets
from traitlets import HasTraits


def is_control(value: object) -> bool:
    return isinstance(value, HasTraits) and value.has_trait("value")


def describe_all(controls: dict[str, Any]) -> list[dict[str, Any]]:
    """The bar. A live value that is no widget, such as a sketch, has no place in it."""
    return [
        describe(name, control) for name, control in controls.items() if isinstance(control, widgets.Widget)
    ]


def describe(name: str, control: Any) -> dict[str, Any]:
    """How to draw a control. `value` is what the browser's input holds, and `text` stands beside it."""
    value = control.value
    shown = {"name": name, "label": getattr(control, "description", "") or name, "value": value}
    shown |= {"disabled": getattr(control, "disabled", False)}
    shown["text"] = f"{value:.4g}" if isinstance(value, float) else str(value)
    if isinstance(control, widgets.FloatLogSlider):
        shown["value"] = math.log(value, control.base)
    if isinstance(control, widgets.IntSlider | widgets.FloatSlider | widgets.FloatLogSlider):
        limits = {"min": control.min, "max": control.max, "step": control.step or "any"}
        return shown | limits | {"kind": "range", "continuous": control.continuous_update}
    if isinstance(getattr(control, "index", None), int):
        labels = list(control._options_labels)
        shown |= {"value": control.index, "text": labels[control.index]}
        if isinstance(control, widgets.SelectionSlider):
            return shown | {"kind": "range", "min": 0, "max": len(labels) - 1, "step": 1, "continuous": True}
        return shown | {"kind": "select", "options": labels}
    if isinstance(value, bool):
        return shown | {"kind": "checkbox"}
    if isinstance(value, int | float) and math.isfinite(value):
        return shown | {"kind": "number", "step": getattr(control, "step", None) or "any"}
    if isinstance(value, str):
        return shown | {"kind": "text"}
    return shown | {"kind": "text", "value": shown["text"], "disabled": True}  # follows the widget only


def operate(control: Any, value: Any) -> None:
    """Set a control from what the browser's input holds."""
    if isinstance(control, widgets.FloatLogSlider):
        control.value = control.base ** float(value)
    elif control.has_trait("index"):
        control.index = int(value)
    else:
        control.value = float(value) if isinstance(control.value, float) else type(control.value)(value)
