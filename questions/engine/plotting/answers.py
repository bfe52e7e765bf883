"""The plot that goes with a student's answers."""

from dataclasses import replace

import numpy as np

from questions.engine.arithmetic.batch import as_points
from questions.engine.descent.hessian import is_quadratic
from questions.engine.descent.loop import Path
from questions.engine.limits import MAX_WEIGHTS
from questions.engine.parts.lowest_point import lowest_point
from questions.engine.parts.part import Response, Secret
from questions.engine.plotting.drawing import LossSurface
from questions.engine.plotting.paths import own_path, true_path
from questions.engine.plotting.plot import Plot


def plot_answers(response: Response, reveal: bool) -> Plot | None:
    parts, variant = response.parts, response.variant
    runs = [part for part in parts if part.method and part.model.starts and not part.in_letters]
    model = runs[0].model if runs else parts[0].model
    if model.loss is None or not runs or model.lacks_values(model.loss):
        return None
    secrets = Secret.NONE
    for part in parts if not reveal else ():
        secrets |= part.secrets | (Secret.SHAPE if part.context.hides_loss else Secret.NONE)
    if Secret.SHAPE in secrets:
        return None

    # One picture holds one run: the first that the student has traced, along with other parts on the same run.
    drawn = next((part for part in runs if own_path(part, response)), runs[0])
    true: Path = {}
    own: Path = {}
    for part in runs:
        if part is drawn or (
            part.method == drawn.method
            and part.model.starts == drawn.model.starts
            and part.descent.method.has_rate
        ):
            own |= own_path(part, response)
            true |= true_path(part, variant) if reveal else {}
    surface = LossSurface(model.loss, model.weights, variant.alone)
    true_steps, own_steps = surface.steps(true), surface.steps(own)
    if not true_steps and not own_steps:
        return None
    landmark = None
    if reveal and len(model.weights) <= MAX_WEIGHTS and is_quadratic(model.gradients):
        [point] = as_points(lowest_point(drawn.descent, variant.alone))
        landmark = tuple(point.tolist()) if np.isfinite(point).all() else None
    plot = surface.fitted(true_steps, own_steps, landmark)
    if Secret.HEIGHTS in secrets:
        # A height can't be read off a picture as closely as it is asked for, but it can from a list of the steps.
        return replace(plot, student_path=tuple(replace(step, loss=None) for step in own_steps))
    return plot
