"""Draw a question's figure for one variant."""

from collections.abc import Sequence
from dataclasses import replace

from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.descent.loop import Path, path_of
from questions.engine.expressions.printing.unicode import name_to_unicode
from questions.engine.parts.display.figure import FigurePlan
from questions.engine.plotting.drawing import LossSurface
from questions.engine.plotting.figures.framing import cropped, curve_range, history_range, weight_ranges
from questions.engine.plotting.figures.labels import place_labels
from questions.engine.plotting.figures.text_alternative import FigureContent, summary, text_alternative
from questions.engine.plotting.layout import DrawnRun, Frame, draw, stretches, track_of
from questions.engine.plotting.plot import Line, Plot, Point, Step
from questions.engine.plotting.svg import figure_svg
from questions.engine.sheets.sheet import Figure

TICKS = 9  # at most, on an axis. Values are read against them


def draw_figure(figure: FigurePlan, variant: BatchVariant) -> Figure:
    content = _content(figure, variant)
    plot = content.plot
    frame = Frame(plot.x_range, plot.y_range, places=0)
    is_numbered = len(figure.runs) == 1 and plot.kind != "history"
    tracks = [_track(frame, letter, steps, is_numbered) for letter, steps in content.runs.items()]
    in_frame = plot if content.levels else replace(plot, lines=_in_frame(frame, plot.lines))
    drawing = replace(draw(in_frame, most_ticks=TICKS), tracks=[replace(each, numbers=()) for each in tracks])
    svg = figure_svg(drawing, summary(content), *place_labels(frame, content, tracks))
    return Figure(svg, *text_alternative(content))


def _track(frame: Frame, letter: str, steps: Sequence[Step], is_numbered: bool) -> DrawnRun:
    track = track_of(frame, "run", letter, steps)
    outline = frame.outline(_in_frame(frame, stretches(steps)))
    return replace(track, outline=outline, ball=None, numbers=track.numbers if is_numbered else ())


def _in_frame(frame: Frame, lines: Sequence[Sequence[Point]]) -> tuple[Line, ...]:
    return tuple(piece for line in lines for piece in cropped(line, frame.x_range, frame.y_range))


def _content(figure: FigurePlan, variant: BatchVariant) -> FigureContent:
    model = figure.model
    surface = LossSurface(figure.loss, model.weights, variant.alone.rough)
    runs = {letter: surface.steps(path) for letter, path in _paths(figure, variant).items()}
    names = tuple(map(name_to_unicode, model.weights))
    if figure.name == "loss_by_step":
        runs = {letter: tuple(map(_by_number, steps)) for letter, steps in runs.items()}
        ranges = (0.0, float(figure.steps.of(variant.alone)[0])), history_range(list(runs.values()))
        return FigureContent(
            Plot("history", names, ("updates", "loss"), *ranges, (), (), ()), surface, runs, {}
        )
    x_range, *rest = weight_ranges(figure, surface, list(runs.values()))
    start = next((steps[0].loss for steps in runs.values() if steps), None)
    levels = surface.even_contours(x_range, rest[0], start) if rest else {}
    lines = tuple(line for each in levels.values() for line in each) if rest else surface.curve(x_range)
    y_range = rest[0] if rest else curve_range(lines, list(runs.values()), x_range)
    plot = replace(surface, weights=names).plot((x_range, y_range), lines, ())
    return FigureContent(plot, surface, runs, levels)


def _paths(figure: FigurePlan, variant: BatchVariant) -> dict[str, Path]:
    """By letter, so that nothing in the picture follows the author's names or order. Without a run, the start."""
    batch, starts = variant.alone, figure.model.starts.values()
    if not figure.runs:
        return {"": {0: tuple(float(batch.evaluate(each)[0]) for each in starts)}} if starts else {}
    steps, letters = int(figure.steps.of(batch)[0]), figure.letters(batch, 0)
    return {letter: path_of(figure.descent(name), batch, steps) for name, letter in letters.items()}


def _by_number(step: Step) -> Step:
    return replace(step, point=None if step.loss is None else (step.number, step.loss))
