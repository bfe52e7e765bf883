"""Who may use each route, when its address names a course's records and one student's work.

The four visitors are `anonymous`, a `classmate` of that student, an `outsider` who teaches another course, and the
course's `assistant`. A new route fails the test until it is listed here.
"""

from dataclasses import dataclass

NOBODY = frozenset()
ASSISTANT = frozenset({"assistant"})
OUTSIDER = frozenset({"outsider"})
MEMBERS = ASSISTANT | {"classmate"}
ANY_STAFF = ASSISTANT | OUTSIDER
SIGNED_IN = MEMBERS | OUTSIDER
EVERYONE = SIGNED_IN | {"anonymous"}


@dataclass(frozen=True)
class Audience:
    """Who is let in at all, and who of them may do more than read.

    The `owner` must be let in, or a wrong address would pass for a guarded one.
    """

    enters: frozenset
    acts: frozenset
    owner: str | None


def routes(names, enters, acts=None, owner="teacher", prefix=""):
    audience = Audience(enters, enters if acts is None else acts, owner)
    return {prefix + name: audience for name in names.split()}


def api(names, *who, **owner):
    return routes(names, *who, **owner, prefix="api:")


def admin(names, *who, **owner):
    return routes(names, *who, **owner, prefix="admin:")


def model(
    name, *, listed=ANY_STAFF, adds=None, views=ASSISTANT, changes=NOBODY, deleted=False, owner="teacher"
):
    """The six routes that Django's admin gives every model."""
    return {
        **admin(f"{name}_changelist", listed, owner=owner),
        **admin(f"{name}_add", adds or NOBODY, owner=None if adds is None else owner),
        **admin(f"{name}_change", views, changes, owner=owner),
        **routes(f"admin/{name.replace('_', '/')}/<path:object_id>/", views, owner=owner),
        **admin(f"{name}_delete", NOBODY, owner=owner if deleted else None),
        **admin(f"{name}_history", NOBODY, owner=None),
    }


API = {
    **api("schema question_schema docs", EVERYONE),
    **api("unknown", NOBODY, owner=None),
    **api("Courses Assignments Attempts Submissions Problems Feed Banks Questions Sets", SIGNED_IN),
    **api("Tokens OneToken Webhooks OneWebhook", NOBODY, owner="administrator"),
    **api("PreviewFile Images", OUTSIDER),
    **api("ImportIntoBank BankZip BankForMoodle", NOBODY),
    **api("OneImage", NOBODY, owner=None),  # by a guessed name; test_images.py has real ones
    **api("OneCourse OneAssignment", MEMBERS, NOBODY),
    **api("StartAttempt Launches OwnStanding Topics", MEMBERS),
    **api(
        "Submit SaveDraft ReadAnswers ReportProblem HandIn Practise FreshNumbers Retake",
        NOBODY,
        owner="student",
    ),
    **api(
        "OneAttempt OneAttemptItem ItemSolution ItemPlot OneSubmission Points",
        ASSISTANT,
        NOBODY,
        owner="student",
    ),
    **api("Members OneMember StudentData Sections Items Groups AuditTrail", ASSISTANT, NOBODY),
    **api(
        "Results Statistics ClassStatistics Gradebook Regrades OneRegrade RegradeChanges", ASSISTANT, NOBODY
    ),
    **api("Extensions OneExtension Overrides Excuse Reopen MarkField RetrySubmission OneProblem", ASSISTANT),
    **api("Exports OneExport ExportFile", ASSISTANT),
    **api("CopyCourse CourseJoinLink Roster OneSection MakeSignInLink EraseStudent", NOBODY),
    **api("AssignSet OneItem CorrectItem GiveFeedback OneGroup", NOBODY),
    **api("ApplyRegrade DiscardRegrade UndoRegrade", NOBODY),
    **api("OneBank ShareBank UnshareBank OneQuestion Versions PreviewQuestion CopyQuestion", NOBODY),
}

PAGES = {
    **routes("image", NOBODY, owner=None),
    **routes("login logout password_reset healthz readyz", EVERYONE),
    **routes("metrics", NOBODY, owner="administrator"),
    **routes("home playground password_change pending", SIGNED_IN, owner="student"),
    **routes(
        "assignment start assignment_status hand_in practise retake course slips", MEMBERS, owner="student"
    ),
    **routes("held_form", NOBODY, owner=None),  # its own tests come with one
    **routes("restart", MEMBERS, ASSISTANT),
    **routes("question draft paste report fresh_numbers slip_round", NOBODY, owner="student"),
    **routes("course_links member_link", NOBODY),
    **routes("lti:jwks lti:canvas lti:login lti:launch", EVERYONE),
    # These need a secret code, or a membership that is locked. Their own tests come with one.
    **routes("welcome join launch unlock lti:register lti:set_up lti:join lti:choose", NOBODY, owner=None),
}

ADMIN = {
    **admin("index app_list login logout password_change password_change_done jsi18n", ANY_STAFF),
    **admin("autocomplete view_on_site", NOBODY, owner=None),
    **routes("admin/(?P<url>.*)$", NOBODY, owner=None),
    **model("questions_bank", adds=OUTSIDER, views=NOBODY, deleted=True),
    **model("questions_question", adds=OUTSIDER, views=NOBODY, deleted=True),
    **admin("questions_bank_upload questions_question_found", ANY_STAFF),
    **admin("questions_question_preview questions_question_image grading_assignment_sets", OUTSIDER),
    **admin("questions_bank_download questions_bank_moodle", NOBODY),
    **routes("sample versions version download", NOBODY, prefix="admin:questions_question_"),
    **model("grading_course", adds=OUTSIDER, deleted=True),
    **admin("grading_course_archive", NOBODY),
    **model("grading_section", adds=OUTSIDER),
    **model("grading_membership", adds=OUTSIDER, changes=ASSISTANT),
    **admin(
        "grading_course_import grading_course_join_link grading_membership_drop grading_section_remove",
        NOBODY,
    ),
    **model("grading_assignment", adds=OUTSIDER, deleted=True),
    **admin("grading_assignment_sample grading_assignment_print", ASSISTANT),
    **model("grading_attempt", changes=ASSISTANT),
    **routes("gradebook mistakes export results statistics", ASSISTANT, prefix="admin:grading_attempt_"),
    **routes("student data work override dealt", ASSISTANT, prefix="admin:grading_attempt_"),
    **admin(
        "grading_attempt_copy grading_attempt_erase grading_regrade_begin grading_regrade_mistake", NOBODY
    ),
    **model("grading_extension", adds=ANY_STAFF, changes=ASSISTANT),
    **model("grading_submission", changes=ASSISTANT),
    **model("grading_problemreport", changes=ASSISTANT),
    **model("grading_export", changes=ASSISTANT),
    **admin("grading_export_download", ASSISTANT),
    **model("grading_regrade"),
    **model("grading_auditrecord"),
    **model("api_token", adds=OUTSIDER, views=NOBODY),
    **model("api_webhook", adds=OUTSIDER, views=NOBODY, deleted=True),
    **model("api_delivery", views=NOBODY),
    **admin("api_token_revoke api_delivery_resend", NOBODY),
    **routes("hand_over", ANY_STAFF),
    **model("lti_lmscourse"),
    **admin("lti_lmscourse_grades lti_lmscourse_people", ASSISTANT, NOBODY),
    **admin("lti_lmscourse_person", NOBODY),
    **model("lti_registration", listed=NOBODY, adds=NOBODY, views=NOBODY, owner="administrator"),
    **model("accounts_user", listed=NOBODY, views=NOBODY, owner="administrator"),
    **model("axes_accessattempt", listed=NOBODY, views=NOBODY, owner="administrator"),
    **admin("accounts_user_invite accounts_user_link accounts_user_hand_over", NOBODY, owner="administrator"),
    **admin("lti_registration_connect lti_registration_keys", NOBODY, owner="administrator"),
}

AUDIENCES = API | PAGES | ADMIN
