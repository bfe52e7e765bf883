"""A launch through Django's test client, step by step as a browser makes it."""

from urllib.parse import parse_qsl, urlsplit

from django.test import Client

from gradeserver.lti.models import Registration
from tests.support import answering, specs
from tests.support.school import PASSWORD, work

# With few variants, since making a full pool takes longer than the test does.
UPDATE = (
    specs.UPDATE.replace("to: 3,", "to: 0.5,")
    .replace("to: 6", "to: 2")
    .replace("from: 1, to: 9", "from: 7, to: 8")
)


def product(answer="a*b"):
    return specs.product(answer).replace("to: 40", "to: 4")


def register(lms, name="Sample LMS"):
    return Registration.objects.create(
        name=name,
        issuer=lms.issuer,
        client_id=lms.client_id,
        deployments=f"other\r\n{lms.deployment_id}",
        login_url=f"{lms.url}/authorize",
        token_url=f"{lms.url}/token",
        keys_url=f"{lms.url}/keys",
    )


def answer(item, answers):
    """One sweep grades it, and the next sends the grade."""
    answering.answer(item, answers)
    work()


class Visitor(Client):
    def __init__(self, lms, person):
        super().__init__()
        self.lms, self.person = lms, person

    def begin(self, activity=None):
        """The form that the LMS has the browser post."""
        url = self.lms.login_url(self.person, activity)
        while not url.startswith(self.lms.url):
            url = self.get(url)["Location"]
        return self.lms.answer(dict(parse_qsl(urlsplit(url).query)))

    def finish(self, form):
        self.page = self.post("/lti/launch/", form, follow=True)
        return self

    def launch(self, activity=None):
        return self.finish(self.begin(activity))

    def send(self, **form):
        self.page = self.post(self.path, form, follow=True)
        return self

    def sign_in(self, username, password=PASSWORD):
        return self.send(sign_in="", username=username, password=password)

    def link_course(self, activity, username, course):
        """The set-up page's two steps, without drawing it: its list of time zones is slow."""
        page = self.post("/lti/launch/", self.begin(activity))["Location"]
        self.post(page, {"sign_in": "", "username": username, "password": PASSWORD})
        assert self.post(page, {"link": "", "course": course.pk}).status_code == 302

    @property
    def path(self):
        return self.page.request["PATH_INFO"]

    @property
    def text(self):
        return self.page.text

    @property
    def user(self):
        """Whom the session is signed in as now, if anyone."""
        user = self.get("/").wsgi_request.user
        return user if user.is_authenticated else None
