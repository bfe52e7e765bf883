"""Plain queries are planned once on a connection straight to PostgreSQL, and never behind a pooler."""

from tests.support.proxies import pgbouncer

SCRIPT = """
from django.db import DataError, connection
from gradeserver.core.database.rows import select

def quotient(top, bottom):
    try:
        return select("SELECT CAST(%s AS integer) / %s, %s", top, bottom, "it's 5%")
    except DataError:
        return "refused"

print(quotient(6, 0), quotient(6, 2), quotient(8, 2))
connection.close()
print(quotient(9, 3), quotient(9, 9))
print(select("SELECT generic_plans + custom_plans FROM pg_prepared_statements WHERE parameter_types <> '{}'"))
"""
ANSWERS = ["""refused [(3, "it's 5%")] [(4, "it's 5%")]""", """[(3, "it's 5%")] [(1, "it's 5%")]"""]


def test_a_query_is_prepared_once_for_each_connection_even_after_it_has_failed(distributed):
    assert distributed.python(SCRIPT).splitlines() == [*ANSWERS, "[(2,)]"]


def test_behind_a_pooler_the_answers_are_the_same_and_nothing_is_prepared(distributed, postgres):
    with pgbouncer(postgres) as (_, pooled):
        distributed.env["DATABASE_URL"] = pooled
        assert distributed.python(SCRIPT).splitlines() == [*ANSWERS, "[]"]


GROWING = """
from django.db import connection, transaction
from gradeserver.core.database import prepared
from gradeserver.core.database.rows import select

def whole_scans():
    with transaction.atomic():
        counter = "SELECT seq_scan FROM pg_stat_xact_user_tables"
        [(before,)] = select(counter)
        assert select("SELECT id FROM sample WHERE id = %s", 1) == [(1,)]
        return select(counter)[0][0] - before

cursor, prepared.PLAN_SECONDS = connection.cursor(), 1000
cursor.execute("CREATE TABLE sample (id int PRIMARY KEY) WITH (autovacuum_enabled = off)")
cursor.execute("INSERT INTO sample VALUES (1); ANALYZE sample")
small = [whole_scans() for _ in range(10)][-1]
cursor.execute("INSERT INTO sample SELECT generate_series(2, 20000)")
grown, prepared.PLAN_SECONDS = whole_scans(), 0
print(small, grown, whole_scans())
"""


def test_a_plan_made_for_a_small_table_is_soon_made_again(distributed):
    assert distributed.python(GROWING) == "1 1 0"


LISTS = """
from gradeserver.core.database.rows import select

for size in range(1, 11):
    assert len(select("SELECT n FROM generate_series(1, 20) n WHERE n IN %s", range(1, size + 1))) == size
print(select("SELECT generic_plans, custom_plans FROM pg_prepared_statements WHERE parameter_types <> '{}'"))
"""


def test_a_query_that_takes_a_list_is_not_planned_again_for_each_list(distributed):
    assert distributed.python(LISTS) == "[(10, 0)]"
