"""Every button of every form that the URL table leads to: a double click, Back, a stale tab, a lapsed sign-in."""

from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from datetime import timedelta

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.test import Client
from django.urls import resolve
from django.utils import timezone

from gradeserver.accounts.sessions import BACKEND
from grading.courses.editing import set_join_link
from questions.models import Bank
from questions.sets import Entry, QuestionSet
from questions.versions.banks import create_bank
from questions.versions.publishing import add_question
from tests.gradeserver.api.receiver import Receiver
from tests.support import specs
from tests.support.answering import answer
from tests.support.school import make_user, work

from .addresses import all_records, all_routes
from .audiences import AUDIENCES
from .filling import confirm, forms_on, sign_in

# What to type where any word won't do, by the name of the form's view.
SAMPLES = {
    "admin:questions_bank_change": {"username": "outsider"},
    "admin:grading_attempt_erase": {"username": "student"},
    "admin:grading_attempt_override": {"points": "3"},
    "admin:grading_submission_change": {"why-percent": "50"},
    "admin:grading_extension_add": {"extra_tries": "2"},
    "admin:questions_question_add": {"slug": "new-slug"},
    "admin:api_token_add": {"read_results": "on"},
    "admin:api_webhook_change": {"url": "https://hooks.example/{word}"},
    "hand_over": {"username": "outsider"},
    "admin:accounts_user_hand_over": {"username": "outsider"},
    "slip_round": {"next.w": "1"},
    "join": {"username": "newcomer", "given_name": "{word}"},
}
# These make nothing twice by themselves, as their own tests show.
REPEATABLE = {"start", "question", "admin:grading_assignment_print"}
SIGNING = {"login", "logout", "admin:logout"}
# A small export is only a download, and lifting a lockout deletes rows that `stored` leaves out.
# Practising a slip finds the round that is already waiting.
IDLE = {"admin:grading_attempt_export", "admin:axes_accessattempt_changelist", "slips"}


def stored():
    """Every row of the site, but for its sessions and its record of forms."""
    ours = [
        each for each in apps.get_models(True) if each._meta.app_label not in ("sessions", "axes", "forms")
    ]
    with connection.cursor() as cursor:
        rows = {}
        for table in (each._meta.db_table for each in ours):
            cursor.execute(f'SELECT * FROM "{table}" ORDER BY 1')
            rows[table] = cursor.fetchall()
    return rows


def sizes(rows):
    return {table: len(each) for table, each in rows.items()}


@contextmanager
def taken_back(client):
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    client.cookies = cookies


@dataclass
class Walk:
    """One button of one form."""

    client: Client
    username: str | None
    form: object
    button: object

    @property
    def view(self):
        return resolve(self.form.action.partition("?")[0]).view_name

    def send(self, word, form=None):
        form = form or self.form
        return form.send(self.client, form.filled(word, SAMPLES.get(self.view, ())), self.button)

    def opened_again(self):
        forms = [
            each for each in forms_on(self.client.get(self.form.page)) if each.action == self.form.action
        ]
        names = self.form.values.keys()
        return max(forms, key=lambda each: len(each.values.keys() & names), default=None)

    @property
    def takes_words(self):
        return self.form.filled("first", SAMPLES.get(self.view, ())) != self.form.filled(
            "second", SAMPLES.get(self.view, ())
        )

    def double_click(self):
        cookies = deepcopy(self.client.cookies)
        first, after = self.send("first"), stored()
        signed_in = self.client.session.get("_auth_user_id")
        self.client.cookies = cookies  # the browser drops the first reply
        second = self.send("first")
        assert stored() == after
        assert (second.status_code, second.get("Location")) == (first.status_code, first.get("Location"))
        assert self.client.session.get("_auth_user_id") == signed_in

    def back(self):
        if not self.takes_words:
            return
        self.send("first")
        after, second = stored(), self.send("second")
        assert stored() == after
        assert second.status_code in (403, 404, 409)
        assert self.form.boxes("password") or "second" in second.text

    def stale_tab(self):
        """Another tab saves first. If that changed what the form shows, this one must ask before it saves."""
        if not self.takes_words or self.form.boxes("password"):
            return
        self.send("newer", self.opened_again())
        after, now = stored(), self.opened_again()
        if now is None or "newer" not in str(now.values):
            return
        refusal = self.send("older")
        assert stored() == after
        assert refusal.status_code == 409
        assert "newer" in refusal.text
        assert "older" in refusal.text
        confirm(refusal)
        assert stored() != after

    def lapsed_sign_in(self):
        if self.username is None:
            return
        with taken_back(self.client):
            self.send("first")
            expected = stored()
        Session.objects.all().delete()
        before, reply = stored(), self.send("first")
        assert stored() == before
        assert "login" in reply.url
        if self.form.boxes("password"):  # which is never kept
            return
        waiting = self.client.get(sign_in(self.client, self.username, reply.url).url)
        before = stored()
        confirm(waiting)
        assert stored() != before
        assert sizes(stored()) == sizes(expected)


def pages(school, records):
    """Each route as the person whom it is for, then the pages that need a query, a code or another record."""
    for route in all_routes():
        if not route.name.startswith("api:") and (owner := AUDIENCES[route.name].owner):
            yield owner, route.address(records)
    school.course.refresh_from_db()
    [essay] = school.start(school.assignment(specs.EXPLAIN))
    unmarked = answer(essay, {"why": "It overshoots."})
    draft = school.assignment(records["question"], published=False)
    exam = school.assignment(specs.CHOICE, mode="exam", closes_at=timezone.now() + timedelta(days=1))
    work()
    yield None, f"/join/{school.course.join_code}/"
    yield "outsider", f"/join/{school.course.join_code}/"
    yield "student", f"/assignments/{exam.pk}/"
    yield "teacher", f"/admin/grading/submission/{unmarked.pk}/change/"
    yield "teacher", f"/admin/grading/assignment/{draft.pk}/change/"
    yield "teacher", f"/admin/grading/extension/add/?assignment={draft.pk}&member={school.student.pk}"
    yield "teacher", "/admin/questions/question/add/?example"
    unused = school.question(specs.CHOICE.replace("slug: ", "slug: unused-"))
    yield "teacher", f"/admin/questions/question/{unused.pk}/versions/"
    spare = create_bank("Spare", school.teacher.user)
    yield "teacher", f"/admin/questions/bank/{spare.pk}/change/"


@pytest.fixture
def walks(school, monkeypatch):
    # The shipped bank takes long to load, so one question stands in for it.
    bank = Bank.objects.create(name="Shipped", shipped=True)
    sample = QuestionSet(
        "set", "A set", "", "homework", (Entry(add_question(bank, specs.UPDATE, None).slug),)
    )
    monkeypatch.setattr("grading.admin.assignments.admin.ready_made_sets", lambda: {sample.slug: sample})
    set_join_link(school.teacher.user, school.course, on=True)
    users = {name: getattr(school, name).user for name in ("teacher", "student", "outsider")}
    users |= {"administrator": make_user("administrator", is_superuser=True), None: None}
    clients = {name: Client(enforce_csrf_checks=True) for name in users}
    with Receiver() as outside:
        found = []
        for name, address in list(pages(school, all_records(school, outside.url))):
            if name and not clients[name].cookies:
                clients[name].force_login(users[name], BACKEND)
            forms = forms_on(clients[name].get(address))
            if address.endswith("/import/"):  # the form that acts is on the preview
                forms += forms_on(forms[-1].send(clients[name], forms[-1].filled("newcomer")))
            for form in forms:
                found += [Walk(clients[name], name, form, button) for button in form.buttons]
        yield [each for each in found if each.view not in SIGNING]


def test_every_form_survives_a_double_click_back_a_stale_tab_and_a_lapsed_sign_in(walks):
    faults, acted, before = [], set(), stored()
    for walk in walks:
        assert "form-id" in walk.form.values
        with taken_back(walk.client):
            reply = walk.send("first")
            assert "has changed since you opened it" not in reply.text, walk.form.page
            if stored() == before:
                continue
        acted.add(walk.view)
        repeats = [] if walk.view in REPEATABLE else [walk.double_click, walk.back, walk.stale_tab]
        for mishap in [*repeats, walk.lapsed_sign_in]:
            with taken_back(walk.client):
                try:
                    mishap()
                except AssertionError as error:
                    faults.append(f"{walk.form.page} “{walk.button.text}”, {mishap.__name__}: {error}"[:400])
    faults += [
        f"{view} changed nothing. Give it SAMPLES." for view in {each.view for each in walks} - acted - IDLE
    ]
    assert not faults, "\n".join(faults)
