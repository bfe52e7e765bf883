"""Several servers and workers behind nginx and PgBouncer."""

from tests.support.scaled_out import ScaledOut

from .crowd import Crowd


def test_each_process_is_replaced_in_turn_under_load_and_nothing_is_lost(distributed, postgres):
    with ScaledOut(distributed, postgres) as scaled:
        with Crowd(distributed) as crowd:
            scaled.replace_each(lambda: crowd.wait_for(30))
            assert crowd.send("GET", f"assignments/{crowd.assignment}/statistics/").ok
            distributed.run("backup", "pooled.zip")
        crowd.assert_nothing_lost()
    # nginx answers 502 for a request that a server had just taken as it stopped. The client sends it again.
    assert set(crowd.statuses) <= {202, 502}
    assert "Traceback" not in distributed.log.read_text()
