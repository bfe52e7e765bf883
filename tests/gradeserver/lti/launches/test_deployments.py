"""A deployment ID must match a whole line of its registration's list."""

import pytest

from tests.gradeserver.lti.platform import LTI
from tests.gradeserver.lti.visitor import Visitor

from .test_launch import altered


@pytest.mark.parametrize(
    ("deployment", "known"), [("12", True), ("345", True), ("1", False), ("45", False), ("123", False)]
)
def test_part_of_a_registered_deployment_id_is_not_one(lms, deployment, known):
    lms.registration.deployments = "12\r\n 345 "
    lms.registration.save()
    teacher = Visitor(lms, lms.add("t1", "Instructor"))
    teacher.finish(altered(teacher.begin(lms.add_activity()), {f"{LTI}deployment_id": deployment}))
    assert (teacher.page.status_code == 200, "isn&#x27;t registered" in teacher.text) == (known, not known)
