"""Prometheus metrics. They are read from the database, so any one process reports the whole site."""

from collections.abc import Iterator

import numpy as np
from django.conf import settings
from django.db.models import Count, Min, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from gradeserver.api.webhooks import sending
from gradeserver.lti.grades import queueing
from grading.models import Grade, Submission

RECENT_GRADES = 1000


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.GRADESERVER_METRICS_TOKEN
    scraper = token and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}")
    if not (scraper or request.user.is_superuser):
        raise Http404
    return HttpResponse(generate_latest(SiteMetrics()), content_type=CONTENT_TYPE_LATEST)


class SiteMetrics(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        queue = Submission.objects.filter(state=Submission.State.PENDING).aggregate(
            depth=Count("pk"), faults=Count("pk", filter=~Q(fault="")), oldest=Min("arrived_at")
        )
        age = (timezone.now() - queue["oldest"]).total_seconds() if queue["oldest"] else 0
        yield GaugeMetricFamily("gradeserver_queue_depth", "Submissions waiting for a grade", queue["depth"])
        yield GaugeMetricFamily("gradeserver_oldest_waiting_seconds", "Age of the oldest of them", age)
        yield GaugeMetricFamily(
            "gradeserver_engine_faults", "Those that the engine failed on", queue["faults"]
        )
        yield _grading_time()
        failed = GaugeMetricFamily(
            "gradeserver_failed_deliveries", "Totals that can't be sent", labels=["to"]
        )
        failed.add_metric(["lti"], queueing.count_failing())
        failed.add_metric(["webhook"], sending.count_failing())
        yield failed


def _grading_time() -> GaugeMetricFamily:
    family = GaugeMetricFamily(
        "gradeserver_grading_seconds", f"Arrival to grade, over the last {RECENT_GRADES}", labels=["quantile"]
    )
    recent = Grade.objects.filter(kind=Grade.Kind.FIRST, submission__collected=False).order_by("-pk")
    times = recent.values_list("created_at", "submission__arrived_at")[:RECENT_GRADES]
    seconds = [(graded - arrived).total_seconds() for graded, arrived in times]
    for quantile in (0.5, 0.95):
        family.add_metric([str(quantile)], float(np.quantile(seconds or [0], quantile)))
    return family
