"""Write a `Drawing` as SVG. It is complete without a style sheet, and a page's own styles take precedence."""

from collections.abc import Iterator, Sequence
from html import escape

from questions.engine.plotting.layout import HEIGHT, WIDTH, Drawing, DrawnRun, Mark

LEFT, TOP, WHOLE_WIDTH, WHOLE_HEIGHT = -58, -14, 452, 320
LEGEND_HEIGHT, LEGEND_ENTRY = 26, 84
INK, EDGE, PAPER = "#1e2429", "#70757a", "#fff"
# Each run has its own dashes as well as its own colour, for grey paper and for the colour-blind.
PENS = (("#1d5f8a", "none"), ("#b8500a", "8 6"), ("#1b6b3f", "1 5"), ("#7d3c98", "12 5 1 5"), ("#444", "4 4"))
HALO = f'stroke="{PAPER}" stroke-width="4" stroke-linejoin="round" paint-order="stroke"'


def plot_svg(drawing: Drawing, label: str) -> str:
    """For feedback and the playground, whose pages add a legend and the colours."""
    return _svg(label, WHOLE_HEIGHT, [*_axes(drawing), *_paths(drawing), *_steps(drawing)])


def figure_svg(
    drawing: Drawing, label: str, notes: Sequence[Mark], letters: Sequence[Mark], numbers: Sequence[Mark]
) -> str:
    """For a question, on its own white ground. `notes` label the picture, `letters` its tracks and `numbers` steps."""
    height = WHOLE_HEIGHT + (LEGEND_HEIGHT if letters else 0)
    pieces = [
        f'<rect x="{LEFT}" y="{TOP}" width="{WHOLE_WIDTH}" height="{height}" rx="6" fill="{PAPER}"/>',
        *_axes(drawing),
        *_grid(drawing),
        *_paths(drawing),
        *(_text(note, f'dy="4" font-size="13" {HALO}') for note in notes),
        *_steps(drawing),
        *(_text(number, f'dy="5" font-weight="700" fill="{PENS[0][0]}" {HALO}') for number in numbers),
    ]
    for index, (track, letter) in enumerate(zip(drawing.tracks, letters, strict=False)):
        x, y = WIDTH / 2 + LEGEND_ENTRY * (index - len(letters) / 2) - 10, TOP + height - 14
        bold = f'font-weight="700" fill="{PENS[index][0]}"'
        pieces += [
            _text(letter, f'dy="6" font-size="18" {bold} {HALO}'),
            _line(track, index, f"M{x:g},{y}h44"),
            _text(Mark(x + 56, y, letter.text), f'dy="5" {bold}'),
        ]
    return _svg(label, height, pieces)


def _svg(label: str, height: int, pieces: Sequence[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{LEFT} {TOP} {WHOLE_WIDTH} {height}" role="img" '
        f'aria-label="{escape(label)}" fill="{INK}" font-family="system-ui, sans-serif" font-size="15" '
        f'stroke-linecap="round" stroke-linejoin="round">{"".join(pieces)}</svg>'
    )


def _text(mark: Mark, attributes: str, anchor: str = "middle") -> str:
    return (
        f'<text x="{mark.x:g}" y="{mark.y:g}" text-anchor="{anchor}" {attributes}>{escape(mark.text)}</text>'
    )


def _axes(drawing: Drawing) -> Iterator[str]:
    yield f'<rect class="ground" width="{WIDTH}" height="{HEIGHT}" fill="none" stroke="{EDGE}"/>'
    ticks = [f"M{tick.x:g},{HEIGHT}v5" for tick in drawing.x_ticks]
    ticks += [f"M0,{tick.y:g}h-5" for tick in drawing.y_ticks]
    yield f'<path class="tick" d="{"".join(ticks)}" stroke="{EDGE}"/>'
    yield from (_text(tick, 'dy="20"') for tick in drawing.x_ticks)
    yield from (_text(tick, 'dx="-8" dy="4"', "end") for tick in drawing.y_ticks)
    across, up = drawing.plot.labels
    yield _text(Mark(WIDTH / 2, HEIGHT + 41, across), 'class="axis"')
    yield _text(Mark(-HEIGHT / 2, -45, up), 'class="axis" transform="rotate(-90)"')


def _grid(drawing: Drawing) -> Iterator[str]:
    lines = [f"M{tick.x:g},0v{HEIGHT}" for tick in drawing.x_ticks]
    lines += [f"M0,{tick.y:g}h{WIDTH}" for tick in drawing.y_ticks]
    yield f'<path d="{"".join(lines)}" stroke="{EDGE}" opacity="0.25"/>'


def _paths(drawing: Drawing) -> Iterator[str]:
    kind = drawing.plot.kind
    yield f'<svg width="{WIDTH}" height="{HEIGHT}">'  # this cuts off whatever leaves the frame
    yield (
        f'<path class="landscape {kind}" d="{drawing.landscape}" fill="none" stroke="{EDGE}" '
        f'stroke-width="{2 if kind == "curve" else 1}"/>'
    )
    yield from (_line(track, index, track.outline) for index, track in enumerate(drawing.tracks))
    yield "</svg>"


def _line(track: DrawnRun, index: int, outline: str) -> str:
    colour, dashes = PENS[index if track.kind == "run" else 0]
    return (
        f'<path class="track {track.kind}" d="{outline}" fill="none" stroke="{colour}" stroke-width="2" '
        f'stroke-dasharray="{dashes}"/>'
    )


def _steps(drawing: Drawing) -> Iterator[str]:
    for track, (colour, _) in zip(drawing.tracks, PENS, strict=False):
        yield f'<g class="{track.kind}" fill="{colour}">'
        yield f'<path class="dots" d="{track.dots}" stroke="{colour}" stroke-width="6"/>'
        if track.ball:
            yield '<circle cx="{:g}" cy="{:g}" r="7"/>'.format(*track.ball)
        if track is drawing.tracks[-1]:
            yield from (_text(each, 'class="number" dy="-12" font-weight="700"') for each in track.numbers)
        yield "</g>"
