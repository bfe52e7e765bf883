"""Who is in a course."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from typing_extensions import TypedDict

from gradeserver.accounts.passwords.ownership import ADMINISTRATORS_ONLY, is_protected
from gradeserver.accounts.signing_in.links import replace_members_link
from gradeserver.api.base.endpoint import Endpoint, Listing
from gradeserver.api.base.fields import Body, Id, Reference, Resource, Username
from gradeserver.api.base.filters import Filters
from gradeserver.api.models import Scope
from gradeserver.core.assigning import assign
from gradeserver.core.views.public_urls import public_url
from grading.courses.people.erasure import erase_student
from grading.courses.people.members import change_member
from grading.courses.syncing import sync_member
from grading.models import Course, Membership, Role, Section
from grading.reports.student_data import student_data


class SectionIds(serializers.ListField):
    child = Reference(lambda caller: caller.taught(Section))

    def to_representation(self, data: Any) -> list[Any]:
        return super().to_representation(data.all())


class MemberSerializer(Resource[Membership]):
    course = Id(source="course_id", read_only=True)
    username = serializers.CharField(source="user.username", read_only=True)
    name = serializers.CharField(read_only=True, help_text="Given name, then family name.")
    role = serializers.ChoiceField(Role.values)
    sections = SectionIds(required=False, max_length=100)

    class Meta:
        model = Membership
        fields = [
            *("id", "course", "username", "name", "given_name", "family_name", "email", "student_id"),
            *("role", "sections", "time_factor", "dropped", "locked", "external_id"),
        ]


class NewMemberSerializer(MemberSerializer):
    username = serializers.CharField(
        max_length=150,
        required=False,
        help_text="The account is made if it is new. With an `external_id` it can be left out, and one is made up.",
    )
    confirmed = serializers.BooleanField(
        default=False, help_text="If only another teacher's course has this username, it is the same person."
    )

    class Meta(MemberSerializer.Meta):
        fields = [*MemberSerializer.Meta.fields, "confirmed"]


class EraseSerializer(Body):
    username = Username(help_text="The student's, to confirm.")


class Erased(TypedDict):
    """The account goes too, unless it has some other part in the site."""

    account_removed: bool


class SignInLink(TypedDict):
    """It lets its holder choose the account's password, once."""

    url: str


class StudentFilters(Filters):
    paths = {"member": "", "self": ""}
    searched = Membership.SEARCHED
    dropped = serializers.BooleanField(default=False, help_text="List those who were dropped instead.")


class MemberFilters(StudentFilters):
    username = Username(required=False, source="user__folded_username", help_text="The same as `student`.")
    role = serializers.ChoiceField(Role.values, required=False)


class MemberEndpoint(Endpoint):
    serializer_class = MemberSerializer

    def details(self, serializer: type[MemberSerializer]) -> dict[str, Any]:
        details = self.body(serializer)
        if details.get("role") == Role.TEACHER and self.caller.course_id:
            # A teacher would outlast the token's expiry, and have every scope.
            raise PermissionDenied("A token that is limited to a course can't make teachers.", "scope")
        return details


class Members(MemberEndpoint, Listing):
    """A course's students and staff."""

    filters = MemberFilters

    def get_queryset(self) -> QuerySet[Membership]:
        return self.to_view(Course).members.select_related("user").prefetch_related("sections")

    @extend_schema(request=NewMemberSerializer, responses={200: MemberSerializer, 201: MemberSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Add someone to a course. A known `external_id` or username updates them, undoes a drop, and replies 200."""
        course, details = self.to_change(Course), self.details(NewMemberSerializer)
        member, is_new = sync_member(self.caller.user, course, **details)
        return self.reply(member, 201 if is_new else 200)


class OneMember(MemberEndpoint):
    def get(self, request: Request, id: int) -> Response:
        """A member."""
        return self.reply(self.to_view(Membership))

    def patch(self, request: Request, id: int) -> Response:
        """Change a member. Set `dropped` to take them off the class list; their work is kept."""
        member = self.to_view(Membership)
        if set(request.data) != {"time_factor"}:  # an assistant may give extra time, and nothing else
            self.to_change(Membership)
        changes = self.details(MemberSerializer)
        sections = changes.pop("sections", None)
        return self.reply(change_member(self.caller.user, assign(member, changes), sections))


class MakeSignInLink(Endpoint):
    post_has_body = False

    @extend_schema(responses={201: SignInLink})
    def post(self, request: Request, id: int) -> Response:
        """Make a sign-in link to hand to a member. It replaces any that the caller made before."""
        teacher, member = self.caller.user, self.find(self.caller.taught(Membership).filter(dropped=False))
        self.caller.require_unlimited()  # it opens the account in all of the teacher's courses
        if is_protected(member.user) and not teacher.is_superuser:
            raise PermissionDenied(ADMINISTRATORS_ONLY)
        return Response(SignInLink(url=public_url(request, replace_members_link(teacher, member))), 201)


class StudentData(Endpoint):
    reads = (Scope.READ,)

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, id: int) -> Response:
        """All that a course holds about one student, to hand to them."""
        return Response(student_data(self.find(self.caller.staffed(Membership).filter(role=Role.STUDENT))))


class EraseStudent(Endpoint):
    @extend_schema(request=EraseSerializer, responses=Erased)
    def post(self, request: Request, id: int) -> Response:
        """Erase a student and all of their work in the course. It can't be undone."""
        member = self.to_change(Membership)
        if self.body(EraseSerializer)["username"] != member.user.folded_username:
            raise serializers.ValidationError(
                {"username": "That isn't their username, so nothing was erased."}
            )
        return Response(Erased(account_removed=erase_student(self.caller.user, member)))
