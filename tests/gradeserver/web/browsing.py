"""Reading and sending the student pages as a browser without scripts would."""

import html
import re

from django.utils.html import strip_tags


def url(item, page=""):
    return f"/questions/{item.pk}/{page}"


def words(response):
    """What a reader sees, on one line."""
    return " ".join(html.unescape(strip_tags(response.text.replace("</dt>", " "))).split())


def box_text(response, name):
    return html.unescape(re.search(rf'value="([^"]*)" id="field-{re.escape(name)}"', response.text)[1])


def hidden_fields(response):
    return dict(re.findall(r'<input type="hidden"[^>]* name="([^"]*)" value="([^"]*)"', response.text))


def send(client, item, answers, key=None):
    """Submit from a freshly opened page, or from the one whose key is given."""
    key = key or re.search(r'name="form-key" value="(\w+)"', client.get(url(item)).text)[1]
    return client.post(url(item), {**answers, "form-key": key}, follow=True)


def fill(page, answers):
    for name, text in answers.items():
        page.fill(f"[name='{name}']", text)
