"""A figure takes a hundred times as long as the rest of its sheet, so a worker draws each variant's and stores it.

Nothing waits for that: a process that finds no figure from today's engine draws its own.
"""

import logging
import time
import zlib

from django.db import DatabaseError
from django.db.models import Q
from pydantic import TypeAdapter

from gradeserver.core.database.rows import select
from gradeserver.core.workers.leases import lease
from questions import engine
from questions.engine.sheets.sheet import Figure
from questions.models import QuestionVersion, StoredFigure

from .stored_keys import awaiting_engine, engine_build

SLICE_SECONDS = 0.5

logger = logging.getLogger(__name__)
_figure = TypeAdapter(Figure)


def stored_figure(version_id: int, variant_id: int) -> Figure | None:
    """None under a correction of the variant's own version, which may draw something else."""
    sql = """
        SELECT content FROM questions_storedfigure JOIN questions_variant variant ON variant.id = variant_id
        WHERE variant_id = %s AND version_id = %s AND drawn_with = %s
    """
    for (content,) in select(sql, variant_id, version_id, engine_build()):
        return _figure.validate_json(zlib.decompress(content))
    return None


def draw_next(*among: Q) -> bool:
    """Work for a slice on the newest version that today's engine hasn't drawn. Returns whether there was one."""
    build = engine_build()
    waiting = awaiting_engine("drawn_with").filter(*among)
    leased = lease(waiting.order_by("-pk"), count=1, seconds=15)
    for version in waiting.filter(pk__in=leased):
        try:
            is_done = _draw_some(version, build)
        except DatabaseError:
            raise
        except Exception:
            logger.exception("The engine failed to draw question version %s", version.pk)
            is_done = True
        waiting.filter(pk=version.pk).update(
            drawn_with=build if is_done else "", claims=0, claimed_until=None
        )
    return bool(leased)


def _draw_some(version: QuestionVersion, build: str) -> bool:
    """Returns whether none is left."""
    question = engine.load_stored(version.source)
    if not question.figure:
        return True
    left = dict(version.variants.exclude(figure__drawn_with=build).values_list("pk", "parameters"))
    end, drawn = time.thread_time() + SLICE_SECONDS, []
    for pk, variant in zip(left, question.solve(list(left.values())), strict=True):
        assert variant.sheet.figure
        content = zlib.compress(_figure.dump_json(variant.sheet.figure))
        drawn.append(StoredFigure(variant_id=pk, drawn_with=build, content=content))
        if time.thread_time() >= end:
            break
    StoredFigure.objects.bulk_create(
        drawn, update_conflicts=True, unique_fields=["variant"], update_fields=["drawn_with", "content"]
    )
    return len(drawn) == len(left)
