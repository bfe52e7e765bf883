from django.urls import reverse

from grading.assignments.extensions import grant_extension
from grading.attempts.problem_reports import report_problem
from grading.courses.people.members import change_member
from grading.models import Extension, Submission
from tests.gradeserver.api.calling import Api
from tests.support import specs
from tests.support.answering import answer


def test_a_dropped_student_leaves_every_work_list_until_restored(school, teacher):
    assignment, api = school.assignment(specs.EXPLAIN), Api.of(school.teacher)
    for member in (school.student, school.classmate):
        [item] = school.start(assignment, member)
        answer(item, {"why": "It is smooth."})
        report_problem(item, "A typo.")
        grant_extension(school.teacher.user, Extension(assignment=assignment, member=member, extra_tries=1))

    def counts():
        results = teacher.get("attempt_results", assignment).context
        notices = teacher.client.get(reverse("admin:index")).context["overview"].notices
        return [
            *(
                teacher.get(f"{name}_changelist").context["cl"].result_count
                for name in ("submission", "problemreport", "extension")
            ),
            *(results["started"], results["reports"], results["unsettled"]["to_mark"]),
            teacher.get("attempt_gradebook", school.course).context["unsettled"]["to_mark"],
            teacher.get("submission_change", Submission.objects.earliest("pk")).context["left"],
            *(int(notice.text.split()[0]) for notice in notices),
            *(len(api.get(path)["results"]) for path in ("problems/", "submissions/?awaiting_staff=true")),
        ]

    for dropped, expected in [(True, 1), (False, 2)]:
        school.classmate.dropped = dropped
        change_member(school.teacher.user, school.classmate)
        assert counts() == [expected] * 12
