"""A teacher says what an activity opens: through deep linking, or on first opening one that was added by hand."""

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from pylti1p3.deep_link import DeepLink
from pylti1p3.deep_link_resource import DeepLinkResource

from gradeserver.core.errors import RefusedError
from gradeserver.core.views.forms import posted
from gradeserver.frames.framing import allow_framing, frame_origins
from gradeserver.lti.grades.columns import column_for, title_for
from gradeserver.lti.launches import linking
from gradeserver.lti.launches.handshake import AGAIN
from gradeserver.lti.launches.messages import Launch
from gradeserver.lti.registration.registering import Addresses
from grading.assignments.publishing import assign_set
from grading.models import Assignment, Course, Membership
from questions.sets import ready_made_sets

from ..calls import library_registration
from ..models import LmsCourse
from .visit import Visit, explains_refusals, page_of


class ChoiceForm(forms.Form):
    choice = forms.ChoiceField(
        error_messages=dict.fromkeys(["required", "invalid_choice"], "Choose one of the things listed here.")
    )
    publish = forms.BooleanField(required=False)

    def __init__(self, course: Course, data: QueryDict | None) -> None:
        super().__init__(data)
        self.assignments = {str(each.pk): each for each in course.assignments.order_by("-pk")}
        self.sets = {f"set:{slug}": each for slug, each in ready_made_sets().items()}
        offered = [*self.assignments, *self.sets, linking.ALL_ASSIGNMENTS]
        self.fields["choice"].choices = [(each, each) for each in offered]  # type: ignore[attr-defined]

    def save(self, teacher: Membership) -> Assignment | None:
        choice = self.cleaned_data["choice"]
        if choice in self.sets:
            return assign_set(
                teacher.user, teacher.course, self.sets[choice], published=self.cleaned_data["publish"]
            )
        return self.assignments.get(choice)


@explains_refusals
def choose(request: HttpRequest, key: str) -> HttpResponse:
    launch = Visit.waiting(request, key).launch
    lms_course = linking.lms_course_of(launch)
    teachers = Membership.objects.teaching().filter(user=request.user.pk or 0)
    if lms_course is None or (teacher := teachers.filter(course=lms_course.course_id).first()) is None:
        raise RefusedError("expired", f"This page has expired. {AGAIN}")
    form = ChoiceForm(lms_course.course, posted(request))
    if form.is_valid():
        try:
            assignment = form.save(teacher)
        except (ValidationError, RefusedError) as error:
            form.add_error("choice", " ".join(getattr(error, "messages", [str(error)])))
        else:
            if launch.deep_link_url:
                return _return_to_lms(request, launch, lms_course, assignment)
            return redirect(page_of(linking.tie(lms_course, launch, assignment)))
    return render(request, "lti/choose.html", {"form": form, "course": lms_course.course})


def _return_to_lms(
    request: HttpRequest, launch: Launch, lms_course: LmsCourse, assignment: Assignment | None
) -> HttpResponse:
    # The choice travels as a custom parameter, which only the LMS's teachers can set. A student can edit an address.
    resource = DeepLinkResource().set_url(Addresses.of(request).launch)
    resource.set_title(title_for(assignment.title if assignment else lms_course.course.title))
    resource.set_custom_params({"assignment": str(assignment.pk) if assignment else linking.ALL_ASSIGNMENTS})
    if assignment and (column := column_for(lms_course, assignment)):
        resource.set_lineitem(column)
        linking.expect_link(lms_course, assignment)
    reply = DeepLink(
        library_registration(lms_course.registration), launch.deployment_id, {"data": launch.deep_link_data}
    )
    claims = {name: value for name, value in reply.get_message_jwt([resource]).items() if value is not None}
    context = {"url": launch.deep_link_url, "token": reply.encode_jwt(claims), "title": resource.get_title()}  # type: ignore[no-untyped-call]
    origins = sorted({*frame_origins(request), *launch.origins})
    return allow_framing(render(request, "lti/return.html", context), origins, **{"form-action": origins})
