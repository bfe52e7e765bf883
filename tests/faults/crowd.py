"""A class that keeps submitting over HTTP while something breaks, and remembers what it was promised."""

import json
import random
import threading
import time
import uuid
from collections import Counter

import requests

from questions.engine import read_spec
from tests.support import specs
from tests.support.services import eventually

STUDENTS, QUESTIONS = 6, 25

AUDIT = """
import json
from django.db.models import Count
from grading.models import Attempt, Submission
from grading.scoring.totals import total
from grading.scoring.loading import load_total_inputs
attempts = list(Attempt.objects.select_related("assignment", "member"))
sent = Submission.objects.filter(item__attempt__assignment=%s)
print(json.dumps({
    "grades": dict(sent.annotate(n=Count("grades")).values_list("pk", "n")),
    "stale": [work.attempt.pk for work in load_total_inputs(attempts) if total(work).points != work.attempt.points],
}))
"""


class Crowd:
    def __init__(self, site):
        self.site, self.headers = site, {"Authorization": f"Bearer {site.administrator_token()}"}
        self.acknowledged, self.last, self.statuses = {}, {}, Counter()
        self.stop = threading.Event()
        course = self.post("courses/", title="Sample", time_zone="UTC")["id"]
        question = self.post("questions/", spec=read_spec(specs.product()))["id"]
        eventually(lambda: self.get(f"questions/{question}/")["state"] == "ready")
        items = [{"question": question, "points": 1, "tries": 1000}] * QUESTIONS
        fields = {"course": course, "title": "Sample", "published": True, "counts": "last", "items": items}
        self.assignment = self.post("assignments/", **fields)["id"]
        self.items = {}
        for name in (f"sample-{n}" for n in range(STUDENTS)):
            self.post(f"courses/{course}/members/", username=name, role="student")
            self.items[name] = self.post(f"assignments/{self.assignment}/attempts/", student=name)["items"]

    def send(self, method, path, headers=None, **options):
        url = f"{self.site.url}/api/v1/{path}"
        return requests.request(method, url, headers=self.headers | (headers or {}), timeout=60, **options)

    def get(self, path):
        return self.send("GET", path).json()

    def post(self, path, **body):
        response = self.send("POST", path, json=body)
        assert response.ok, response.text
        return response.json()

    def __enter__(self):
        self.threads = [threading.Thread(target=self._keep_submitting, args=[name]) for name in self.items]
        for thread in self.threads:
            thread.start()
        self.wait_for(30)
        return self

    def __exit__(self, *error):
        try:
            if error[0] is None:
                self.wait_for(30)
        finally:
            self.stop.set()
            for thread in self.threads:
                thread.join()

    def wait_for(self, more):
        wanted = len(self.acknowledged) + more
        eventually(lambda: len(self.acknowledged) >= wanted)

    def _keep_submitting(self, name):
        choice = random.Random(name)
        while not self.stop.is_set():
            item, right = choice.choice(self.items[name]), choice.random() < 0.5
            value = int(item["parameters"]["a"]) * int(item["parameters"]["b"]) + (0 if right else 0.5)
            self.acknowledged[self.submit(item, str(value))] = right
            self.last[name, item["id"]] = right
            time.sleep(0.02)

    def submit(self, item, text):
        """Resend under one key until it is acknowledged, as a careful client does."""
        path, headers = f"attempt-items/{item['id']}/submissions/", {"Idempotency-Key": uuid.uuid4().hex}

        def send():
            try:
                response = self.send("POST", path, headers, json={"answers": {"p": text}})
            except requests.RequestException:
                return None
            self.statuses[response.status_code] += 1
            return response.json()["id"] if response.status_code == 202 else None

        return eventually(send, every=0.1)

    def is_graded(self, submission):
        return self.get(f"submissions/{submission}/")["state"] != "pending"

    def results(self):
        return self.get(f"assignments/{self.assignment}/results/")["results"]

    def assert_nothing_lost(self, stuck=()):
        eventually(
            lambda: sum(row["pending"] for row in self.results()) == len(stuck), seconds=120, every=0.2
        )
        audit = json.loads(self.site.python(AUDIT % self.assignment))
        assert audit["grades"] == dict.fromkeys(self.acknowledged, 1) | dict.fromkeys(stuck, 0)
        assert audit["stale"] == []
        earned = Counter(name for (name, _), right in self.last.items() if right)
        assert {row["student"]: row["points"] for row in self.results()} == {
            name: earned[name] for name in self.items
        }
