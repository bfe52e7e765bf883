from celery import shared_task

from . import handshake, passback, turns


@shared_task(lane="outgoing")
def call_lms() -> bool:
    return passback.follow_results() | turns.take_turn()


@shared_task(lane="bulk")
def prune_launches() -> bool:
    return handshake.prune()
