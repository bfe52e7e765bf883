"""The two ways to write a question, as a form or as its file. Each turns what was typed into the file's text."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.text import capfirst

from questions import engine
from questions.versions.rewriting import rewrite

from . import layout
from .boxes import UNREAD, Box, LinesError, quoted
from .drafts import Draft
from .wording import in_form_words

BLANK_FILE = "parts:\n  - {name: a, ask: update}\n"


class FileEditor(forms.Form):
    source = forms.CharField(
        label="Question file",
        strip=False,
        widget=forms.Textarea({"rows": 28, "spellcheck": "false", "wrap": "off", "class": "code"}),
    )
    use_required_attribute = False
    template_name = "admin/questions/file_editor.html"

    def __init__(self, source: str, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"source": source})
        self.text = source
        self.faulty_lines: list[int] = []

    def file(self) -> str:
        return self.text

    preview_file = file

    def after(self, button: str) -> Editor:
        return FormEditor(self.text) if button == "form" else self

    def blame(self, error: engine.QuestionError) -> None:
        for line, fault in engine.with_lines(self.text, error.faults):
            # Without a line it starts with a key, which keeps its case.
            self.add_error("source", capfirst(quoted(fault)) if line else quoted(fault))
            self.faulty_lines += [line] if line else []


@dataclass(frozen=True)
class Group:
    """Boxes that are shown together: a part, an option or an optimizer."""

    path: str
    main: list[forms.BoundField]
    rest: list[forms.BoundField] = field(default_factory=list)
    lists: dict[str, list[Group]] = field(default_factory=dict)  # by path
    wrong: list[Group] = field(default_factory=list)  # a part's expected wrong answers

    @property
    def uses_rest(self) -> bool:
        named = f"{self.path}.name"
        return bool(self.wrong) or any(
            each.errors or (each.value() and each.name != named) for each in self.rest
        )


class FormEditor(forms.Form):
    """Each box is named by its path in the file, which is also how the engine names a fault.

    Only a box that was changed is written back, so the form loses nothing of the file that it began with.
    """

    use_required_attribute = False
    template_name = "admin/questions/form_editor.html"
    faulty_lines = ()

    def __init__(self, source: str, data: QueryDict | None = None) -> None:
        """Raises `QuestionError` for a file that can't be laid out."""
        super().__init__(data, label_suffix="")
        self.source, self.edited = source, Draft(engine.read_spec(source))
        self.boxes: dict[str, Box] = {}
        self.lists = {"parts"}
        self.about, self.numbers = self._add(layout.about()), self._add(layout.numbers())
        self.model = Group("", self._add(layout.model()), self._add(layout.rarer()))
        settings = self._optimizer("optimizer", "Not stated (plain descent)")
        rare_keys = ["weight_decay", "batches"] + ([] if "optimizer.rule" in self.boxes else ["state"])
        rare = [each for each in settings if each.name.removeprefix("optimizer.") in rare_keys]
        self.optimizer = [each for each in settings if each not in rare]
        self.model.rest.extend(rare)
        self.model.rest.extend(self._add(layout.figure()))
        self.parts = [self._part(path) for path in self.edited.rows("parts")]
        self.filing = self._add(layout.filing())

    def _add(self, boxes: layout.Boxes, under: str = "") -> list[forms.BoundField]:
        named = {f"{under}.{key}".lstrip("."): box for key, box in boxes.items()}
        for path, box in named.items():
            self.fields[path] = self.boxes[path] = box
            self.initial[path] = box.shown(self.edited.get(path))
        return [self[path] for path in named]

    def _optimizer(self, path: str, unnamed: str) -> list[forms.BoundField]:
        return self._add(self.edited.optimizer_boxes(path, unnamed), path)

    def _part(self, path: str) -> Group:
        ask = self.edited.ask(path)
        main, rest = (self._add(boxes, path) for boxes in layout.part(ask, self.edited.lines(path)))
        lists = {
            f"{path}.{key}": [
                Group(row, self._add(layout.row(kind), row)) for row in self.edited.rows(f"{path}.{key}")
            ]
            for key, found in layout.settings(ask).items()
            if (kind := layout.row_model(found))
        }
        wrong = [
            Group(row, self._add(layout.wrong_answer(), row)) for row in self.edited.rows(f"{path}.wrong")
        ]
        self.lists |= {*lists, f"{path}.wrong"}
        rest += self._optimizer(f"{path}.optimizer", "As for the question")
        return Group(path, main, rest, lists, wrong)

    @property
    def has_model(self) -> bool:
        """False for a question of words alone, whose author would only scroll past these boxes."""
        boxes = [*self.numbers, *self.model.main, *self.model.rest, *self.optimizer]
        return not self.edited.get("prompt") or any(box.value() or box.errors for box in boxes)

    def clean(self) -> dict[str, Any]:
        for path, typed in list(self.cleaned_data.items()):
            if typed != self.initial[path]:
                try:
                    self.edited.set(path, self.boxes[path].value(typed, self.edited.get(path)))
                except ValidationError as error:
                    self.add_error(path, error)
                    self.edited.set(path, error.rest if isinstance(error, LinesError) else UNREAD)
        if self.errors:  # the engine won't be asked for a preview, but the other boxes may have faults too
            self._blame_each(engine.problems_in(self.preview_file()))
        return self.cleaned_data

    def after(self, button: str) -> Editor:
        """The editor to show after a button such as `remove parts.0.options 2`, or a change of ask."""
        match button.split():
            case ["file"]:
                return FileEditor(self.file())
            case [verb, path, index] if path in self.lists and index in map(str, range(100)):
                self.edited.rearrange(verb, path, int(index))
        return FormEditor(rewrite(self.source, self.edited.spec))

    def file(self) -> str:
        return rewrite(self.source, self.edited.finished())

    def preview_file(self) -> str:
        """The words can wait: the sums can be previewed without them."""
        return engine.dump_spec(
            {"slug": "untitled", "title": "Untitled", "prompt": "…"} | self.edited.finished()
        )

    def blame(self, error: engine.QuestionError) -> None:
        self._blame_each(error.faults)

    def _blame_each(self, faults: Iterable[engine.QuestionError]) -> None:
        """Put each fault beside the box that holds its key, or failing that the nearest."""
        for fault in faults:
            is_made_from_title = fault.key == "slug" and not self.edited.get("slug")
            if not is_made_from_title and self.edited.get(fault.key) != UNREAD:
                self.add_error(*in_form_words(fault, self.boxes))


Editor = FileEditor | FormEditor
