"""Check each stored version once under each new engine, and prepare a regrade wherever its keys have moved."""

import logging
from collections import defaultdict

from django.db import DatabaseError, transaction

from gradeserver.core.workers.leases import lease
from grading.models import Assignment, AssignmentItem
from questions.models import QuestionVersion
from questions.versions.publishing import with_fresh_keys
from questions.versions.variants.stored_keys import Findings, awaiting_engine, engine_build, examine

from .actions import prepare_regrade

logger = logging.getLogger(__name__)


def check_next() -> bool:
    """Check one version, the newest first. Returns whether there was one."""
    unchecked = awaiting_engine("checked_with")
    leased = lease(unchecked.order_by("-pk"), count=1, seconds=15)
    for version in unchecked.filter(pk__in=leased):
        found = _findings(version)
        with transaction.atomic():
            is_first = unchecked.filter(pk=version.pk).update(
                checked_with=engine_build(),
                problems=found.problems,
                keys_differ=found.keys_differ,
                claims=0,
                claimed_until=None,
            )
            if is_first and found.keys_differ:
                _prepare_regrades(version)
    return bool(leased)


def _findings(version: QuestionVersion) -> Findings:
    try:
        return examine(version)
    except DatabaseError:
        raise
    except Exception:
        logger.exception("The engine failed on question version %s", version.pk)
        return Findings(["The engine failed to check it; the server's log says where."], keys_differ=False)


def _prepare_regrades(version: QuestionVersion) -> None:
    pinned: dict[Assignment, dict[int, int]] = defaultdict(dict)
    for item in AssignmentItem.objects.filter(version=version).select_related("assignment"):
        pinned[item.assignment][item.pk] = version.pk
    if pinned or version.question.newest_id == version.pk:
        fresh = with_fresh_keys(version)
        for assignment, items in pinned.items():
            prepare_regrade(assignment, items, fresh)
