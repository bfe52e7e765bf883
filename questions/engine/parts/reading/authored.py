"""What an author adds to any part: the wrong answers that they expect, and a solution in their own words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.errors import QuestionError
from questions.engine.expressions import Expression, Name
from questions.engine.parts.part import Part, WrongAnswer
from questions.engine.parts.reading.context import Context, key_name
from questions.engine.sheets.templates import Slot, Template, read_template
from questions.engine.solutions.writer import SolutionWriter
from questions.engine.spec.checking.validation import unknown
from questions.engine.spec.parameters.array_values import Value
from questions.engine.spec.schema import WrongSpec

OWN_CODE = re.compile(r"[^\W_][\w-]*")


def with_authors_words(part: Part, earlier: list[Part]) -> Part:
    spec, context = part.source.spec, part.context
    if part.marker.is_usable:
        context = context.with_fields(part.answers)
    if spec.wrong:
        wrong = tuple(_wrong_answers(part, context))
        part = replace(part, wrong=wrong, texts=(*part.texts, *(each.say for each in wrong)))
    return _with_solution(part, context, earlier) if spec.solution else part


def _wrong_answers(part: Part, context: Context) -> Iterator[WrongAnswer]:
    entries, source = part.source.spec.wrong, part.source
    if not all(each.precision or each.formula for each in part.fields):
        advice = " Give each option its own `why`." if part.marker.kind in ("choice", "choices") else ""
        raise QuestionError(
            f"{source.key}.wrong",
            f"fits only a part that has one right number or formula in each box.{advice}",
        )
    for index, entry in enumerate(entries):
        key = f"{source.key}.wrong.{index}"
        if any(other.code == entry.code for other in entries[:index]):
            raise QuestionError(f"{key}.code", f"an earlier entry also has the code `{entry.code}`")
        if entry.answer is not None and not OWN_CODE.fullmatch(entry.code):
            raise QuestionError(f"{key}.code", "may hold only letters, digits, - and _, as in `forgot_x`")
        credit = context.fixed(context.value(entry.credit, f"{key}.credit"), f"{key}.credit")
        if credit is None or not 0 <= credit <= 1:
            raise QuestionError(f"{key}.credit", "must be a share of the marks from 0 to 1, such as 0.5")
        # The student reads `say` while the key is secret, so it isn't given this part's fields.
        say = part.context.template(entry.say, f"{key}.say")
        yield WrongAnswer(entry.code, _answers(part, context, entry, f"{key}.answer"), say, credit)


def _answers(
    part: Part, context: Context, entry: WrongSpec, key: str
) -> tuple[Mapping[str, Expression], ...]:
    def one(text: str, name: str, key: str) -> Expression:
        formula, field = context.formula(text, key), part.by_name[name]
        if field.formula:
            return context.resolved(formula, {})
        started = context.at_start(formula, key)
        return context.resolved(formula, {}) if field.value_of else started

    def read(text: str, name: str, key: str) -> Mapping[str, Expression]:
        """For a field, or for all those of an array."""
        names, model = part.arrays.get(name, (name,)), part.model
        if part.by_name[names[0]].shaped:
            return {name: model.as_one_number(context.with_answers(context.shaped(text, key)))}
        if name in part.by_name:
            return {name: one(text, name, key)}
        entries = context.entries(context.shaped(text, key))
        if len(entries) != len(names):
            raise QuestionError(key, f"must have the shape of `{name}`")
        started = (context.at_start(model.expanded(entry, key), key) for entry in entries)
        return dict(zip(names, started, strict=True))

    if not isinstance(entry.answer, dict):
        return tuple(read(entry.answer, name, key) for name in part.arrays) if entry.answer else ()
    boxes = {name.removeprefix(f"{part.name}."): name for name in (*part.arrays, *part.names)}
    found: dict[str, Expression] = {}
    for box, text in entry.answer.items():
        if (name := boxes.get(box, box)) not in boxes.values():
            raise QuestionError(f"{key}.{box}", unknown(box, boxes, "one of this part's answers"))
        found |= read(text, name, f"{key}.{box}")
    return (found,) if found else ()


def _with_solution(part: Part, context: Context, earlier: list[Part]) -> Part:
    owners = {name: each for each in (*earlier, part) for name in each.names}
    # A part named like one of the question's letters leaves that letter as it was.
    keys = {key_name(name): name for name in owners if name not in (*part.model.letters, *part.model.per_row)}

    def read(text: str, key: str) -> Value:
        kept = key_name(text.strip())
        return Value((), (Name(kept),)) if kept in keys else context.slot(text, key)

    def field_in(piece: str | Slot) -> str:
        """The field whose key a slot shows, unless that key is a plain number."""
        first = piece.value.entries[0] if isinstance(piece, Slot) and not piece.value.shape else None
        name = keys.get(first.name, "") if isinstance(first, Name) else ""
        return name if name and not owners[name].by_name[name].precision else ""

    def solution(_: Part, writer: SolutionWriter) -> Iterator[str]:
        pieces = (
            _key(owners[name], writer.variant, name, piece)
            if isinstance(piece, Slot) and (name := field_in(piece))
            else piece
            for piece in template.pieces
        )
        yield replace(template, pieces=tuple(pieces)).fill(writer.variant)

    template = read_template(part.source.spec.solution, f"{part.source.key}.solution", read)
    numbers = Template(template.key, tuple(piece for piece in template.pieces if not field_in(piece)))
    return replace(part, solution=solution, texts=(*part.texts, numbers))


def _key(part: Part, variant: BatchVariant, name: str, slot: Slot) -> str:
    key = part.marker.right_answer(part, variant, name)
    if options := part.marker.input(part, variant, name).options:
        return "; ".join(option.text for option in options if option.id in key.split(","))
    latex = part.marker.read(part, name, key.rpartition("\n")[2]).latex
    if not latex:
        return key
    if not slot.in_maths:
        return f"${latex}$"
    return (
        rf"{{\left({latex}\right)}}"
        if slot.follows_operator or slot.touches_number or slot.is_base
        else f"{{{latex}}}"
    )
