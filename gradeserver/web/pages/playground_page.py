"""The playground's losses and controls. Only these losses can be run, so it can't do anyone's homework."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from django import forms
from django.http import QueryDict

from questions import engine
from questions.engine.plotting.layout import Drawing, draw
from questions.engine.plotting.plot import Plot
from questions.engine.sheets.sheet import Given

MOST_STEPS = 60
STEPS_TO_TELL = 200  # whether a run comes back
MOST_OPTIMIZERS = 4
USUAL_STEPS = 12
USUAL_MOMENTUM = 0.7
MOMENTUM = {"momentum": "beta", "nesterov": "beta", "adam": "beta1", "adamw": "beta1"}
# What the engine leaves to be stated, and the decay without which AdamW would only be Adam again.
SETTINGS: Mapping[str, Mapping[str, Any]] = {
    "adam": {"bias_correction": True},
    "adamw": {"bias_correction": True, "weight_decay": "0.1"},
}


@dataclass(frozen=True)
class Preset:
    title: str
    advice: str
    loss: str
    latex: str
    start: Mapping[str, float]
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    rate: float
    highest_rate: float


PRESETS = {
    "bowl": Preset(
        "A bowl",
        "Raise the rate until the ball overshoots, and then until it climbs out.",
        "0.85*(w - 1.3)^2 + 0.45",
        "L(w) = 0.85(w - 1.3)^2 + 0.45",
        {"w": -2.2},
        (-3.5, 6),
        (-1, 20),
        rate=0.2,
        highest_rate=1.4,
    ),
    "ravine": Preset(
        "A ravine",
        "A rate that suits the steep direction crawls along the shallow one. Does momentum help?",
        "0.035*w1^2 + 2.35*w2^2",
        "L(w_1, w_2) = 0.035w_1^2 + 2.35w_2^2",
        {"w1": -4.2, "w2": 1.6},
        (-5, 5),
        (-3, 3),
        rate=0.38,
        highest_rate=0.6,
    ),
    "wells": Preset(
        "Two wells",
        "The start decides which well the ball falls into. Can you get it over the hump?",
        "0.23*w^4 - 1.15*w^2 + 0.37*w + 2.3",
        "L(w) = 0.23w^4 - 1.15w^2 + 0.37w + 2.3",
        {"w": 2.6},
        (-3, 3),
        (-0.5, 10),
        rate=0.04,
        highest_rate=0.6,
    ),
    "valley": Preset(
        "A curved valley",
        "Reaching the valley is quick. Following it round the bend is the hard part.",
        "0.35*(1 - w1)^2 + 1.15*(w2 - w1^2)^2",
        "L(w_1, w_2) = 0.35(1 - w_1)^2 + 1.15(w_2 - w_1^2)^2",
        {"w1": -1.5, "w2": -0.2},
        (-2, 2),
        (-1, 3),
        rate=0.06,
        highest_rate=0.4,
    ),
}


@dataclass(frozen=True, slots=True)
class Run:
    name: str
    drawing: Drawing
    rule: tuple[Given, ...]
    diverged: bool


def _slider(label: str, low: float, high: float, step: float) -> forms.FloatField:
    widget = forms.NumberInput({"type": "range", "step": step})
    return forms.FloatField(label=label, min_value=low, max_value=high, widget=widget)


class Controls(forms.Form):
    """What the address leaves out takes the preset's value."""

    optimizer = forms.MultipleChoiceField(
        label=f"Optimizers (up to {MOST_OPTIMIZERS})",
        choices=[(name, optimizer.title) for name, optimizer in engine.OPTIMIZERS.items()],
        widget=forms.CheckboxSelectMultiple({"data-most": MOST_OPTIMIZERS}),
    )

    def __init__(self, preset: Preset, query: QueryDict) -> None:
        usual = {"rate": preset.rate, "beta": USUAL_MOMENTUM, "steps": USUAL_STEPS, **preset.start}
        super().__init__({**usual, **query.dict(), "optimizer": query.getlist("optimizer", ["gd"])})
        self.preset = preset
        self.fields["rate"] = _slider("Learning rate", 0.005, preset.highest_rate, 0.005)
        self.fields["beta"] = _slider("Momentum, β", 0, 0.95, 0.05)
        for weight, bounds in zip(preset.start, (preset.x_range, preset.y_range), strict=False):
            self.fields[weight] = _slider(f"Start of {weight}", *bounds, 0.05)
        self.fields["steps"] = forms.IntegerField(
            label="Steps", min_value=0, max_value=MOST_STEPS, widget=forms.NumberInput({"type": "range"})
        )

    def clean_optimizer(self) -> list[str]:
        names = list(dict.fromkeys(self.cleaned_data["optimizer"]))
        if len(names) > MOST_OPTIMIZERS:
            raise forms.ValidationError(f"Choose at most {MOST_OPTIMIZERS}.")
        return names

    def runs(self) -> list[Run]:
        preset, chosen = self.preset, self.cleaned_data
        start = {weight: chosen[weight] for weight in preset.start}
        rate, beta = f"{chosen['rate']:.6f}", f"{chosen['beta']:.6f}"
        runs = []
        for name in chosen["optimizer"]:
            optimizer = _optimizer(name, rate, beta)
            explore = partial(
                engine.explore, preset.loss, start, optimizer, x_range=preset.x_range, y_range=preset.y_range
            )
            plot = explore(chosen["steps"])
            diverged = _has_diverged(plot, chosen["steps"], explore)
            rule = _rule(preset.loss, tuple(start), name, rate, beta)
            runs.append(Run(name, draw(plot, engine.OPTIMIZERS[name].title), rule, diverged))
        return runs


def _has_diverged(plot: Plot, steps: int, explore: Callable[[int], Plot]) -> bool:
    """Its loss is above where it began, and it goes on to leave the picture for good. An overshoot comes back."""
    if len(plot.true_path) <= steps:  # its numbers overflowed
        return True
    first, last = plot.true_path[0].loss, plot.true_path[-1].loss
    if first is None or last is None or last <= first:
        return False
    later = explore(STEPS_TO_TELL).true_path
    if len(later) <= STEPS_TO_TELL:
        return True
    ranges = zip(later[-1].weights, (plot.x_range, plot.y_range), strict=False)
    is_outside = any(not low <= weight <= high for weight, (low, high) in ranges)
    return is_outside and (later[-1].loss or 0) > last


def _optimizer(name: str, rate: str, beta: str) -> dict[str, Any]:
    momentum = {MOMENTUM[name]: beta} if name in MOMENTUM else {}
    return {"name": name, "lr": rate, **momentum, **SETTINGS.get(name, {})}


@lru_cache(1024)
def _rule(loss: str, weights: tuple[str, ...], name: str, rate: str, beta: str) -> tuple[Given, ...]:
    return engine.describe(loss, weights, _optimizer(name, rate, beta))
