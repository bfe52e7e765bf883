"""The demo's tour, followed as its teacher and as its student."""

from bs4 import BeautifulSoup

from gradeserver.accounts.models import User
from gradeserver.operations.demo import STUDENT, TEACHER, set_up_demo
from grading.models import Course
from questions.exchange.importing import install_shipped_bank
from questions.versions.variants import preparing


def tour(client, username, home):
    client.force_login(User.objects.get(username=username))
    return [link["href"] for link in BeautifulSoup(client.get(home).text, "lxml").select(".tour a")]


def test_the_tour_leads_each_sample_account_to_four_things_and_nobody_else(client, db, monkeypatch):
    monkeypatch.setattr(preparing, "POOL_SIZE", 20)
    install_shipped_bank()
    set_up_demo()

    matrix, slip, slips, waiting = (client.get(each).text for each in tour(client, TEACHER, "/admin/"))
    assert "1/2*norm(X*w - y)^2" in matrix
    assert "Got a sign the wrong way round" in slip
    assert "Follows from their earlier value" in slip
    assert "students got a sign the wrong way round" in slips
    assert "jumps over the minimum" in waiting
    assert "3 left to mark" in waiting

    matrix, slip, slips, waiting = (client.get(each).text for each in tour(client, STUDENT, "/"))
    assert "bmatrix" in matrix
    assert "Got a sign the wrong way round" in slip
    assert "Carried forward" in slip
    assert "Got a sign the wrong way round" in slips
    assert "still to mark" in waiting

    assert tour(client, "sample-01", "/") == []
    Course.objects.update(sample=False)
    assert tour(client, STUDENT, "/") == tour(client, TEACHER, "/admin/") == []
