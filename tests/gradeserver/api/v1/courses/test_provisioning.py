import pytest

from tests.gradeserver.api.calling import Api
from tests.support.school import make_user

TOKEN = {"name": "App", "scopes": ["manage", "read_results"]}
WEBHOOK = {"url": "https://app.example.com/marks"}


@pytest.fixture
def administrator(db):
    return Api.of(make_user("administrator", is_superuser=True))


def test_an_administrator_makes_and_revokes_a_token_that_reaches_one_course(school, administrator):
    tokens = f"courses/{school.course.pk}/tokens/"
    made = administrator.post(tokens, TOKEN, 201)
    app = Api(made.pop("token"))
    assert administrator.list(tokens) == [made]
    assert [each["title"] for each in app.list("courses/")] == ["Machine learning"]
    assert app.post(f"assignments/{school.assignment().pk}/launches/", {}, 403)["code"] == "scope"
    administrator.delete(f"tokens/{made['id']}/")
    app.get("courses/", 401)


def test_no_other_token_makes_tokens_or_webhooks(school, administrator, teacher):
    course = f"courses/{school.course.pk}/"
    for api in (teacher, Api(administrator.post(f"{course}tokens/", TOKEN)["token"])):
        api.post(f"{course}tokens/", TOKEN, 403)
        api.post(f"{course}webhooks/", WEBHOOK, 403)


def test_a_webhook_is_made_once_under_the_same_rules_as_in_the_admin(school, administrator):
    hooks = f"courses/{school.course.pk}/webhooks/"
    made = administrator.post(hooks, WEBHOOK, 201)
    assert made["secret"].startswith("whsec_")
    assert administrator.post(hooks, WEBHOOK, 200) == made
    for url in ("http://app.example.com/", "https://127.0.0.1/"):
        assert "url" in administrator.post(hooks, {"url": url}, 400)["fields"]
        administrator.patch(f"webhooks/{made['id']}/", {"url": url}, 400)
    for number in range(5):
        administrator.post(hooks, {"url": f"{WEBHOOK['url']}/{number}"}, 201 if number < 4 else 400)
    administrator.delete(f"webhooks/{made['id']}/")
    assert len(administrator.list(hooks)) == 4
