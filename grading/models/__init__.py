from .access import Role
from .assignments import Assignment, AssignmentItem, Extension, ItemGroup
from .audit import AuditRecord
from .courses import Course, Membership, Section
from .exports import Export
from .student_work.attempts import Attempt, AttemptItem, Draft, FeedCounter, Opened, ProblemReport
from .student_work.grades import Grade, Override, RepeatKey, Submission
from .student_work.regrades import Regrade, RegradeChange, RegradeDraft
from .student_work.slips import SlipRound

__all__ = [
    "Assignment",
    "AssignmentItem",
    "Attempt",
    "AttemptItem",
    "AuditRecord",
    "Course",
    "Draft",
    "Export",
    "Extension",
    "FeedCounter",
    "Grade",
    "ItemGroup",
    "Membership",
    "Opened",
    "Override",
    "ProblemReport",
    "Regrade",
    "RegradeChange",
    "RegradeDraft",
    "RepeatKey",
    "Role",
    "Section",
    "SlipRound",
    "Submission",
]
