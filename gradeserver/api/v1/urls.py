from django.urls import path, register_converter
from django.urls.converters import IntConverter

from ..fields import ID_PATTERN
from . import assignments, attempts, courses, items, members, questions, regrades, results, submissions


class IdConverter(IntConverter):
    regex = ID_PATTERN


register_converter(IdConverter, "id")

# The busiest come first, since a request is tried against each in turn.
CALLS = {
    "submissions/<id:id>/": submissions.OneSubmission,
    "attempt-items/<id:id>/submissions/": submissions.Submit,
    "assignments/<id:id>/attempts/": attempts.StartAttempt,
    "submissions/": submissions.Submissions,
    "attempts/": attempts.Attempts,
    "attempts/<id:id>/": attempts.OneAttempt,
    "attempts/<id:id>/hand-in/": attempts.HandIn,
    "attempts/<id:id>/items/": attempts.Practise,
    "assignments/": assignments.Assignments,
    "assignments/<id:id>/": assignments.OneAssignment,
    "assignments/<id:id>/standing/": attempts.OwnStanding,
    "assignments/<id:id>/results/": results.Results,
    "assignments/<id:id>/items/": items.Items,
    "assignments/<id:id>/groups/": items.Groups,
    "assignments/<id:id>/regrades/": regrades.Regrades,
    "assignment-items/<id:id>/": items.OneItem,
    "groups/<id:id>/": items.OneGroup,
    "results/changes/": results.Feed,
    "regrades/<id:id>/": regrades.OneRegrade,
    "regrades/<id:id>/changes/": regrades.RegradeChanges,
    "regrades/<id:id>/apply/": regrades.ApplyRegrade,
    "regrades/<id:id>/undo/": regrades.UndoRegrade,
    "courses/": courses.Courses,
    "courses/<id:id>/": courses.OneCourse,
    "courses/<id:id>/members/": members.Members,
    "members/<id:id>/": members.OneMember,
    "questions/": questions.Questions,
    "questions/<id:id>/": questions.OneQuestion,
    "questions/<id:id>/versions/": questions.Versions,
}

urlpatterns = [path(route, view.as_view(), name=view.__name__) for route, view in CALLS.items()]
