from django import template
from django.template.loader import render_to_string

from gradeserver.accounts.models import User
from gradeserver.operations.demo import EXPLANATION, MATRIX, SLIP, STUDENT, TEACHER, TOUR
from grading.models import AttemptItem

register = template.Library()


@register.simple_tag
def demo_tour(user: User) -> str:
    """Links to the sample student's work, for the demo's two accounts while that work is there."""
    if user.username not in (TEACHER, STUDENT):
        return ""
    items = AttemptItem.objects.filter(
        attempt__member__user__username=STUDENT,
        attempt__assignment__course__sample=True,
        attempt__assignment__external_id=TOUR.slug,
    ).select_related("item__version__question", "attempt__assignment")
    by_slug = {item.item.version.question.slug: item for item in items.order_by("-pk")}
    if not by_slug.keys() >= {MATRIX, SLIP, EXPLANATION}:
        return ""
    context = {
        "is_teacher": user.username == TEACHER,
        "matrix": by_slug[MATRIX],
        "slip": by_slug[SLIP],
        "explanation": by_slug[EXPLANATION],
        "attempt": by_slug[SLIP].attempt,
    }
    return render_to_string("operations/demo_tour.html", context)
