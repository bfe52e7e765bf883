"""`Attempt.is_owned_by` and `owned_by` are one rule, asked of a row in hand and of the database."""

from itertools import product

from gradeserver.api.access.caller import Caller
from gradeserver.api.models import Scope, Token
from grading.attempts.queries import item_with_attempt
from grading.models import Assignment, Attempt, Membership, Role

EITHER = (False, True)


def test_a_loaded_attempt_is_owned_exactly_when_the_queryset_holds_it(school):
    [item] = school.start(school.assignment(school.question()))
    course, answers = school.course.pk, []
    for role, dropped, locked, published in product(Role.values, EITHER, EITHER, EITHER):
        Membership.objects.filter(pk=school.student.pk).update(role=role, dropped=dropped, locked=locked)
        Assignment.objects.update(published=published)
        attempt = item_with_attempt(item.pk).attempt
        for member, reach in product([school.student, school.teacher], [None, [], [course], [course + 1]]):
            member.user.only_courses = reach
            answers.append(attempt.is_owned_by(member.user))
            assert answers[-1] == Attempt.objects.owned_by(member.user).exists()
    assert sum(answers) == 5 * 2  # published in three roles and unpublished in two, within two reaches


def test_a_token_s_course_and_scopes_narrow_a_loaded_attempt_as_they_do_a_list(school):
    [item] = school.start(school.assignment(school.question()))
    attempt, user = item_with_attempt(item.pk).attempt, school.student.user
    for course, scopes in product([None, school.course.pk, school.course.pk + 1], [{Scope.ACT}, set(Scope)]):
        caller = Caller(user, course, frozenset(scopes), Token(user=user))
        assert caller.may_do(attempt) == caller.work_to_do(Attempt).exists()
        assert caller.may_read(attempt) == caller.work_to_read(Attempt).exists()
