"""One matrix question, from its assignment to a regrade."""

import json

import numpy as np

from grading.regrades.actions import apply_regrade, preview_regrade
from questions.versions.publishing import add_version
from tests.support.school import work

SOURCE = """
slug: least-squares
title: Least squares
prompt: Fit the model.
parameters:
  X: {shape: [3, 2], from: -2, to: 3}
  y: {shape: [3], from: 1, to: 6}
weights: {w: [1, -1]}
loss: 1/2*norm(X*w - y)^2
optimizer: {name: gd, lr: 0.01}
parts:
  - {name: grad, ask: gradient}
  - {name: run, ask: trace, columns: [weights]}
  - {name: errors, ask: number, answer: "%s", prompt: Find each prediction less its target., points: 2}
"""


def test_a_matrix_question_is_described_answered_and_regraded(school, student):
    assignment = school.assignment(SOURCE % "X*w + y")
    [item] = student.post(f"assignments/{assignment.pk}/attempts/", status=201)["items"]
    run = item["parts"][1]
    assert run["table"]["rows"][1] == ["1", {"array": "run.1.w"}]
    assert [(each["name"], each["array"]["shape"], each["array"]["index"]) for each in run["fields"]] == [
        ("run.1.w.1", [2], [1]),
        ("run.1.w.2", [2], [2]),
    ]

    inputs, targets = (np.array(json.loads(item["parameters"][name])) for name in "Xy")
    start = np.array([1, -1])
    errors = inputs @ start - targets
    first, second = start - 0.01 * inputs.T @ errors
    answers = {"grad.w": "Σᵢ (wᵀxᵢ − yᵢ)xᵢ", "run.1.w.1": f"{first:.2f}", "run.1.w.2": f"{second:.2f}"}
    answers |= {f"errors.{row}": str(error) for row, error in enumerate(errors, 1)}
    address = f"submissions/{student.submit(item, answers)['id']}/"
    work()
    assert student.get(address)["score"] == 0.5

    question = assignment.items.get().version.question
    add_version(question, SOURCE % "X*w - y", None)
    regrade = preview_regrade(assignment, question)
    work()
    regrade.refresh_from_db()
    apply_regrade(school.teacher.user, regrade)
    work()
    assert student.get(address)["score"] == 1
