from typing import Any

from django import template

from gradeserver.accounts.passwords.lockout import paused_accounts
from grading.models import Membership

register = template.Library()


@register.inclusion_tag("accounts/pauses.html", takes_context=True)
def sign_in_pauses(context: template.RequestContext, **which: Any) -> dict[str, Any]:
    """Tell a teacher which of their members, of those that `which` selects, wrong passwords are keeping out."""
    members = Membership.objects.for_teacher(context["user"]).filter(dropped=False, **which)
    paused = members.filter(user__folded_username__in=paused_accounts())
    return {"members": paused.select_related("user").by_name()}
