from gradeserver.core.workers.turns import USUAL_SECONDS, Job, Turns


def test_a_slice_takes_the_jobs_that_should_begin_in_it_with_courses_in_turn():
    jobs = [Job(pk, "large" if pk < 50 else "small", owner=pk) for pk in range(51)]
    assert [job.pk for job in Turns().first_for(2.5 * USUAL_SECONDS, jobs)] == [0, 50, 1]
    assert [job.pk for job in Turns().first_for(0, jobs)] == [0]
