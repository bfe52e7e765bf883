from pathlib import Path

import pytest

from questions.engine.answers import check_formula, check_number, formula_reading
from questions.engine.expressions import Scope

VERDICTS = {"+": "correct", "-": "incorrect", "?": "invalid"}


def read_cases(pattern):
    for path in sorted(Path(__file__).with_name("cases").glob(pattern)):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("= "):
                reference, variables, columns, *_ = f"{line[2:]};;".split(";")
            elif line[:1] in VERDICTS:
                yield (
                    reference.strip(),
                    tuple(variables.split()),
                    tuple(columns.split()),
                    line[2:],
                    VERDICTS[line[0]],
                )


CASES = list(read_cases("*.txt"))


@pytest.mark.sampled(4)
@pytest.mark.parametrize(("reference", "variables", "columns", "answer", "verdict"), CASES)
def test_an_answer_gets_its_verdict(reference, variables, columns, answer, verdict):
    result = check_formula(answer, reference, variables, columns=columns)
    assert result.status == verdict, result.message


def test_the_preview_refuses_just_what_the_marker_refuses():
    for _, variables, columns, answer, verdict in CASES:
        reading = formula_reading(answer, Scope(variables, columns))
        assert bool(reading.problem) == (verdict == "invalid") != bool(reading.latex), answer


def test_the_preview_shows_a_formula_that_gets_the_same_verdict():
    for reference, variables, columns, answer, verdict in CASES:
        if latex := formula_reading(answer, Scope(variables, columns)).latex:
            assert check_formula(latex, reference, variables, columns=columns).status == verdict, (
                answer,
                latex,
            )


def test_a_number_among_words_gets_its_verdict():
    cases = list(read_cases("numbers/*.txt"))
    assert cases
    for reference, _, _, answer, verdict in cases:
        assert check_number(answer, reference).status == verdict, answer
