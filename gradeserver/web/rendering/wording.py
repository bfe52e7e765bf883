"""Times, shares and numbers as a student reads them."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

from django.utils.formats import date_format
from django.utils.safestring import SafeString

from questions.engine.plotting.layout import Drawing, figures
from questions.engine.plotting.plot import Step
from questions.engine.plotting.svg import plot_svg


def moment(time: datetime, zone: ZoneInfo) -> str:
    return date_format(time.astimezone(zone), "DEADLINE_FORMAT")


def exact_moment(time: datetime, zone: ZoneInfo) -> str:
    return date_format(time.astimezone(zone), "RECEIPT_FORMAT")


def duration(length: timedelta) -> str:
    hours, rest = divmod(round(length.total_seconds()), 3600)
    counts = {"hour": hours, "minute": rest // 60, "second": rest % 60}
    return " ".join(f"{count} {unit}{'s' * (count != 1)}" for unit, count in counts.items() if count)


def percent(share: Fraction) -> str:
    """Only all is 100%, and only nothing is 0%."""
    return f"{share * 100 if share in (0, 1) else min(max(round(share * 100), 1), 99)}%"


def svg(drawing: Drawing) -> SafeString:
    subject = "Contours of the loss" if drawing.plot.kind == "contours" else "The loss"
    label = f"{subject}, with each step marked. The table gives the same steps as numbers."
    return SafeString(plot_svg(drawing, label))


def has_losses(steps: Sequence[Step]) -> bool:
    """A loss that the question still asks for is withheld."""
    return any(step.loss is not None for step in steps)


def step_rows(steps: Sequence[Step]) -> SafeString:
    """A plot's table. It holds only numbers, and the playground redraws hundreds of them as a slider moves."""
    with_loss = has_losses(steps)
    rows = (
        f'<tr><th scope="row">{step.number:d}</th>'
        + "".join(f"<td>{figures(value)}</td>" for value in step.weights)
        + (f"<td>{figures(step.loss)}</td>" if with_loss else "")
        + "</tr>"
        for step in steps
    )
    return SafeString("".join(rows))


def topic_name(slug: str) -> str:
    return slug[:1].upper() + slug[1:].replace("-", " ")
