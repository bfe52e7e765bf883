from django.urls import path, register_converter
from django.urls.converters import IntConverter

from gradeserver.api.base.fields import ID_PATTERN

from .assignments import adjustments, assignments, items, regrades, sets
from .attempts import attempt_items, attempts, launches, problems, submissions
from .courses import courses, members, provisioning, roster, sections
from .questions import bank_files, banks, images, previews, questions
from .reports import exports, reports, results, topics


class IdConverter(IntConverter):
    regex = ID_PATTERN


register_converter(IdConverter, "id")

# The busiest come first, since a request is tried against each in turn.
CALLS = {
    "submissions/<id:id>/": submissions.OneSubmission,
    "attempt-items/<id:id>/submissions/": submissions.Submit,
    "assignments/<id:id>/attempts/": attempts.StartAttempt,
    "submissions/": submissions.Submissions,
    "submissions/<id:id>/marks/": adjustments.MarkField,
    "submissions/<id:id>/retry/": adjustments.RetrySubmission,
    "attempt-items/<id:id>/": attempt_items.OneAttemptItem,
    "attempt-items/<id:id>/draft/": attempt_items.SaveDraft,
    "attempt-items/<id:id>/readings/": attempt_items.ReadAnswers,
    "attempt-items/<id:id>/solution/": attempt_items.ItemSolution,
    "attempt-items/<id:id>/fresh-numbers/": attempt_items.FreshNumbers,
    "attempt-items/<id:id>/plot/": attempt_items.ItemPlot,
    "attempt-items/<id:id>/problems/": problems.ReportProblem,
    "attempts/": attempts.Attempts,
    "attempts/<id:id>/": attempts.OneAttempt,
    "attempts/<id:id>/points/": reports.Points,
    "attempts/<id:id>/hand-in/": attempts.HandIn,
    "attempts/<id:id>/retake/": attempts.Retake,
    "attempts/<id:id>/reopen/": adjustments.Reopen,
    "attempts/<id:id>/items/": attempts.Practise,
    "assignments/": assignments.Assignments,
    "assignments/<id:id>/": assignments.OneAssignment,
    "assignments/<id:id>/standing/": attempts.OwnStanding,
    "assignments/<id:id>/launches/": launches.Launches,
    "assignments/<id:id>/results/": results.Results,
    "assignments/<id:id>/statistics/": reports.Statistics,
    "assignments/<id:id>/items/": items.Items,
    "assignments/<id:id>/groups/": items.Groups,
    "assignments/<id:id>/extensions/": adjustments.Extensions,
    "assignments/<id:id>/overrides/": adjustments.Overrides,
    "assignments/<id:id>/excuse/": adjustments.Excuse,
    "assignments/<id:id>/regrades/": regrades.Regrades,
    "assignment-items/<id:id>/": items.OneItem,
    "assignment-items/<id:id>/correction/": items.CorrectItem,
    "groups/<id:id>/": items.OneGroup,
    "extensions/<id:id>/": adjustments.OneExtension,
    "results/changes/": results.Feed,
    "assignment-items/<id:id>/mistakes/": regrades.GiveFeedback,
    "regrades/<id:id>/": regrades.OneRegrade,
    "regrades/<id:id>/changes/": regrades.RegradeChanges,
    "regrades/<id:id>/apply/": regrades.ApplyRegrade,
    "regrades/<id:id>/discard/": regrades.DiscardRegrade,
    "regrades/<id:id>/undo/": regrades.UndoRegrade,
    "problems/": problems.Problems,
    "problems/<id:id>/": problems.OneProblem,
    "courses/": courses.Courses,
    "courses/<id:id>/": courses.OneCourse,
    "courses/<id:id>/copy/": courses.CopyCourse,
    "courses/<id:id>/join-link/": courses.CourseJoinLink,
    "courses/<id:id>/members/": members.Members,
    "courses/<id:id>/roster/": roster.Roster,
    "courses/<id:id>/sections/": sections.Sections,
    "courses/<id:id>/assign-set/": sets.AssignSet,
    "courses/<id:id>/gradebook/": reports.Gradebook,
    "courses/<id:id>/topics/": topics.Topics,
    "courses/<id:id>/statistics/": reports.ClassStatistics,
    "courses/<id:id>/audit/": reports.AuditTrail,
    "courses/<id:id>/exports/": exports.Exports,
    "courses/<id:id>/tokens/": provisioning.Tokens,
    "courses/<id:id>/webhooks/": provisioning.Webhooks,
    "tokens/<id:id>/": provisioning.OneToken,
    "webhooks/<id:id>/": provisioning.OneWebhook,
    "exports/<id:id>/": exports.OneExport,
    "exports/<id:id>/file/": exports.ExportFile,
    "members/<id:id>/": members.OneMember,
    "members/<id:id>/sign-in-link/": members.MakeSignInLink,
    "members/<id:id>/data/": members.StudentData,
    "members/<id:id>/erase/": members.EraseStudent,
    "sections/<id:id>/": sections.OneSection,
    "banks/": banks.Banks,
    "banks/<id:id>/": banks.OneBank,
    "banks/<id:id>/share/": banks.ShareBank,
    "banks/<id:id>/unshare/": banks.UnshareBank,
    "banks/<id:id>/import/": bank_files.ImportIntoBank,
    "banks/<id:id>/zip/": bank_files.BankZip,
    "banks/<id:id>/moodle/": bank_files.BankForMoodle,
    "images/": images.Images,
    "images/<str:name>/": images.OneImage,
    "questions/": questions.Questions,
    "previews/": previews.PreviewFile,
    "questions/<id:id>/": questions.OneQuestion,
    "questions/<id:id>/versions/": questions.Versions,
    "questions/<id:id>/preview/": previews.PreviewQuestion,
    "questions/<id:id>/copy/": questions.CopyQuestion,
    "sets/": sets.Sets,
}

urlpatterns = [path(route, view.as_view(), name=view.__name__) for route, view in CALLS.items()]
