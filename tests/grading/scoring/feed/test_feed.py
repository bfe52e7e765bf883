from grading.models import Attempt
from grading.scoring.feed.following import changed_since, restart_feed


def test_after_a_restore_no_cursor_revision_or_id_from_the_lost_time_hides_a_total(school):
    assignment = school.assignment()
    school.start(assignment)
    Attempt.objects.update(points=4)
    [kept] = changed_since(0, Attempt.objects.all())
    lost_changes = 100_000

    restart_feed()
    school.start(assignment, school.classmate)

    told, new = changed_since(kept.sequence + lost_changes, Attempt.objects.all())
    assert (told, told.points) == (kept, 4)
    assert told.revision > kept.revision + lost_changes
    assert new.pk > kept.pk + lost_changes
