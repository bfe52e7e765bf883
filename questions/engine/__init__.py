"""Questions without Django: load one, draw its variants, mark an answer."""

from questions.engine.answers import check_formula, check_number
from questions.engine.answers.results import Marking, Reading, Result, Status
from questions.engine.asks import ASKS
from questions.engine.descent.optimizers import OPTIMIZERS, SETTINGS
from questions.engine.diagnosis.codes import mistake_label
from questions.engine.diagnosis.mistakes import MISTAKES
from questions.engine.errors import InputError, QuestionError
from questions.engine.loading import load_question, load_stored, problems_in
from questions.engine.plotting.playground import describe, explore
from questions.engine.plotting.plot import Plot
from questions.engine.question import Question
from questions.engine.sheets.sheet import Field, Sheet
from questions.engine.spec.yaml_text import dump_spec, read_spec, with_lines
from questions.engine.variants.regrading import regrade_obstacle
from questions.engine.variants.survey import Survey
from questions.engine.variants.variant import Variant

# Each grade records it. Raise it with any change that could alter a key or a verdict.
ENGINE_VERSION = "7"

__all__ = [
    "ASKS",
    "ENGINE_VERSION",
    "MISTAKES",
    "OPTIMIZERS",
    "SETTINGS",
    "Field",
    "InputError",
    "Marking",
    "Plot",
    "Question",
    "QuestionError",
    "Reading",
    "Result",
    "Sheet",
    "Status",
    "Survey",
    "Variant",
    "check_formula",
    "check_number",
    "describe",
    "dump_spec",
    "explore",
    "load_question",
    "load_stored",
    "mistake_label",
    "problems_in",
    "read_spec",
    "regrade_obstacle",
    "with_lines",
]
