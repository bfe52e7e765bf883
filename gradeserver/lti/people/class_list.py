"""Look for a newcomer from the LMS among the members that a course already has."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Lower

from gradeserver.lti.models import Access, LmsCourse, Participant
from grading.courses.people.identity import bare
from grading.models import Membership, Role
from grading.models.courses import DETAILS


def _clues(given_name: str, family_name: str, email: str, student_id: str) -> list[tuple[str, str]]:
    """The best first. A name counts in any order, since lists split names differently."""
    name = " ".join(sorted(filter(None, map(bare, f"{given_name} {family_name}".split()))))
    clues = [("id", student_id), ("email", email), ("name", name)]
    return [(kind, text.casefold()) for kind, text in clues if text]


def details_of(person: Participant | Membership) -> list[str]:
    return [getattr(person, name) for name in DETAILS]


def contradict(listed: Sequence[str], launched: Sequence[str]) -> bool:
    """Whether two sets of `DETAILS` are of two people. Emails decide, since a name is the easier to edit."""
    one, other = dict(_clues(*listed)), dict(_clues(*launched))
    if "email" in one and "email" in other:
        return one["email"] != other["email"]
    # One list may leave out a middle name.
    shorter, longer = sorted((set(each.get("name", "").split()) for each in (one, other)), key=len)
    return not shorter <= longer


class ClassList:
    """The course's members, by what could tell that one of them is a newcomer from the LMS."""

    def __init__(self, lms_course: LmsCourse, people: Sequence[Participant]) -> None:
        subs, ids = [each.sub for each in people], [each.student_id for each in people]
        # Canvas's SIS ID is the school's. In Moodle, students can edit their ID number, name and email.
        self.trusts_ids = lms_course.is_canvas
        self.claimed_ids = Counter(each.casefold() for each in ids if each)
        held = Access.objects.filter(registration=lms_course.registration_id, sub__in=subs)
        matched = Participant.objects.matched().filter(lms_course__registration=lms_course.registration_id)
        # Most of a class is someone else already, and a launch waits while this is read.
        members = lms_course.course.members.alias(lower_id=Lower("student_id")).filter(
            ~Exists(matched.filter(member=OuterRef("pk")))
            | Exists(matched.filter(member=OuterRef("pk"), sub__in=subs))
            | Q(user__in=held.values("user"))
            | Q(student_id__in=[each for each in ids if each])
            | Q(lower_id__in=self.claimed_ids)
        )

        self.accounts: dict[int, int] = {}
        self.details: dict[int, list[str]] = {}
        self.roles: dict[int, str] = {}
        self.entries: dict[tuple[bool, tuple[str, str]], list[int]] = defaultdict(list)
        rows = members.order_by("dropped", "pk").values_list("pk", "user", "user__username", "role", *DETAILS)
        for pk, user, username, role, *details in rows:
            self.accounts[user], self.details[pk], self.roles[pk] = pk, details, role
            for clue in {*_clues(*details), ("email", username.casefold())}:
                self.entries[role == Role.STUDENT, clue].append(pk)

        placed = list(matched.filter(member__in=members))
        self.taken = {each.member_id for each in placed}
        self.taken_here = {each.member_id for each in placed if each.lms_course_id == lms_course.pk}
        self.left = self.taken - {each.member_id for each in placed if each.active}
        # The member whose account a person already uses. A locked one needs more than that.
        usable = held.filter(user__in=lms_course.course.members.filter(locked=False).values("user"))
        self.known = {each.sub: self.accounts[each.user_id] for each in usable.order_by("pk")}
        self.known |= {each.sub: each.member_id for each in placed}

    def recognise(self, participant: Participant) -> bool:
        """Match by the LMS's own id, or by a student ID that no student can edit and nothing contradicts."""
        student_id = participant.student_id.casefold()
        by_id = self.trusts_ids and participant.role == Role.STUDENT
        same_id = self.entries.get((True, ("id", student_id)), []) if by_id else []
        if (member := self.known.get(participant.sub)) is None or member in self.taken_here:
            if len(same_id) != 1 or self.claimed_ids[student_id] != 1 or same_id[0] in self.taken:
                return False
            member = same_id[0]
            if contradict(self.details[member], details_of(participant)):
                return False
        participant.member_id, participant.confirmed = member, True
        participant.follow_role(self.roles[member])
        self.taken.add(member)
        self.taken_here.add(member)
        return True

    def suggest(self, participant: Participant) -> bool:
        """Find a likely member, for a teacher to confirm."""
        is_student = participant.role == Role.STUDENT
        for clue in _clues(*details_of(participant)):
            entries = self.entries.get((is_student, clue), [])
            if clue[0] == "email":  # Moodle's lists can't tell assistants from students
                entries = entries + self.entries.get((not is_student, clue), [])
            free = [member for member in entries if member not in self.taken]
            # A student ID that is taken may have been taken by the wrong person.
            if likely := free or (entries if clue[0] == "id" else []):
                participant.member_id = likely[0]
                return True
        return False
