"""Read a form's values from a page's HTML. That covers every form alike, whatever view or template made it."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass, field
from typing import Any

from gradeserver.forms.sent import OWN_FIELDS

FORM = re.compile(r"<form\b[^<]*(?:<(?!/form>)[^<]*)*</form>")  # users' text is escaped, so it can't match
NOT_VALUES = ("password", "file", "submit", "button")


@dataclass
class Field:
    label: str
    is_hidden: bool
    is_tick: bool
    values: list[str] = field(default_factory=list)
    choices: dict[str, str] = field(default_factory=dict)  # the words for each value

    def in_words(self, values: list[str]) -> str:
        return ", ".join(self.choices.get(value, value) for value in tidied(values))


@dataclass(frozen=True)
class DrawnForm:
    fields: dict[str, Field]
    # By label, the text of each element with `data-current`: what the form replaces, where no box shows it.
    current: dict[str, str]

    @property
    def hash(self) -> str:
        values = sorted((name, tidied(each.values)) for name, each in self.fields.items())
        state = [[each for each in values if each[1]], self.current]
        return hashlib.sha256(repr(state).encode()).hexdigest()[:32]


def tidied(values: list[str]) -> list[str]:
    return [text for value in values if (text := value.replace("\r\n", "\n").strip())]


def read_form(html: str) -> DrawnForm:
    import lxml.html  # late, as only teachers' pages need it

    form: Any = lxml.html.fromstring(html)
    labels = {label.get("for"): _words(label) for label in form.iter("label")}
    fields: dict[str, Field] = {}
    for box in form.iter("input", "select", "textarea"):
        name, kind = box.get("name"), box.get("type")
        if not name or name in OWN_FIELDS or kind in NOT_VALUES:
            continue
        label = labels.get(box.get("id", "")) or next(map(_words, box.iterancestors("label")), name)
        found = fields.setdefault(name, Field(label, kind == "hidden", kind in ("checkbox", "radio")))
        if box.tag == "select":
            found.choices = {each.get("value", ""): _words(each) for each in box.iter("option")}
            found.values += box.xpath(".//option[@selected]/@value")
        elif found.is_tick:
            value = box.get("value", "on")
            found.choices[value] = "Ticked" if value == "on" else label
            found.values += [value] if box.checked else []
            if len(found.choices) == 2:
                found.label = box.xpath("string(ancestor::fieldset[1]/legend)") or name
        else:
            found.values.append(box.value or "")
    current = {each.get("data-current"): each.text_content() for each in form.xpath(".//*[@data-current]")}
    return DrawnForm(fields, {label: text.strip() for label, text in current.items()})


def _words(element: Any) -> str:
    """A label's own text, without that of a dropdown inside it."""
    texts = [element.text or "", *(each.tail or "" for each in element)]
    return " ".join((" ".join(texts).strip() or element.text_content()).split())
