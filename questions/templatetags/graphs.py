"""Lay out a computation graph from top to bottom, so that it fits a phone and a printed page."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from django import template
from django.utils.text import Truncator

from questions.engine import Variant
from questions.engine.parts.display.network import computation_graph
from questions.engine.sheets.computation_graph import ComputationGraph, GraphNode

WIDTH, GAP = 360, 34
LEAF_X, LEAF_WIDTH, LEAF_HEIGHT = 1, 104, 26
STEP_X, STEP_WIDTH, STEP_HEIGHT = 136, 186, 32
LINE = 15  # added to a box's height for a second line of text
LONGEST = {"step": 27, "weight": 17, "input": 17}  # characters

register = template.Library()


@dataclass(frozen=True, slots=True)
class Box:
    node: GraphNode
    lines: tuple[str, ...]
    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self) -> int:
        return self.x + self.width // 2

    @property
    def middle(self) -> int:
        return self.y + self.height // 2

    @property
    def texts(self) -> list[tuple[int, str]]:
        top = self.middle - LINE * (len(self.lines) - 1) // 2
        return [(top + LINE * place, line) for place, line in enumerate(self.lines)]


def _slope(node: GraphNode) -> str:
    return " ".join(filter(None, (f"∂L/∂{node.name}", node.gradient)))


def _box(node: GraphNode, y: int) -> Box:
    size = f"{node.size} entries" if node.size and "×" not in node.size else node.size
    if node.kind == "step":
        lines = [f"{node.name} = {node.formula}", node.value or size]
        x, width, height = STEP_X, STEP_WIDTH, STEP_HEIGHT
    else:
        name = (
            f"{node.name} {node.value}" if node.value else f"{node.name} ({node.size})" if size else node.name
        )
        lines = [name, _slope(node) if node.gradient else ""]
        x, width, height = LEAF_X, LEAF_WIDTH, LEAF_HEIGHT
    shown = tuple(Truncator(line).chars(LONGEST[node.kind]) for line in lines if line)
    return Box(node, shown, x, y, width, height + LINE * (len(shown) - 1))


def _boxes(graph: ComputationGraph) -> Iterator[Box]:
    """Each step has a row of its own, with the weights and inputs that it is first to use at its left."""
    top = bottom = 1
    for node in graph.nodes:
        box = _box(node, bottom)
        if node.kind == "step":
            box = _box(node, max(top, (top + bottom - 6 - box.height) // 2))
            top = bottom = max(bottom + 8, box.y + box.height + GAP)
        else:
            bottom += box.height + 6
        yield box


def _arrow(source: Box, target: Box, is_next: bool) -> tuple[str, str]:
    """The paths of its line and of its tip."""
    if source.node.kind != "step":
        bend = (source.x + source.width + target.x) // 2
        start = f"M{source.x + source.width},{source.middle}"
        end = f"{target.x},{target.middle}"
        return f"{start} C{bend},{source.middle} {bend - 8},{target.middle} {end}", f"M{end} l-7,-3 v6 z"
    if is_next:
        return (
            f"M{STEP_X + 30},{source.y + source.height} V{target.y}",
            f"M{STEP_X + 30},{target.y} l-3,-7 h6 z",
        )
    start, end = (f"{STEP_X + STEP_WIDTH},{box.middle}" for box in (source, target))
    return f"M{start} C{WIDTH + 6},{source.middle} {WIDTH + 6},{target.middle} {end}", f"M{end} l7,-3 v6 z"


@register.inclusion_tag("questions/computation_graph.html")
def draw_graph(graph: ComputationGraph) -> dict[str, Any]:
    boxes = {box.node.name: box for box in _boxes(graph)}
    steps = [box for box in boxes.values() if box.node.kind == "step"]
    below = {upper.node.name: lower for upper, lower in pairwise(steps)}
    edges = [(boxes[name], box) for box in steps for name in box.node.inputs]
    # A step that doesn't feed the next one has its gradient beside it, with no arrow.
    slopes = [
        (
            upper.y + upper.height,
            lower.y,
            (upper.y + upper.height + lower.y) // 2,
            _slope(upper.node),
            (upper, lower) in edges,
        )
        for upper, lower in pairwise(steps)
    ]
    return {
        "description": graph.description,
        "width": WIDTH,
        "height": max(box.y + box.height for box in boxes.values()) + 1,
        "boxes": boxes.values(),
        "arrows": [_arrow(source, target, below.get(source.node.name) is target) for source, target in edges],
        "slopes": slopes,
        "slope_x": STEP_X + 52,
    }


@register.filter
def graphs(variant: Variant) -> list[ComputationGraph]:
    """For a printed key, which has no worked solution."""
    found = (computation_graph(part, variant.in_batch) for part in variant.question.parts)
    return list(filter(None, found))[:1]
